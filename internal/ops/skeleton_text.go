package ops

import (
	"fmt"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/render"
)

// An outline aims at 15% of its file. Below smallOutline bytes there is too little to save.
const (
	outlinePercent = 15
	smallOutline   = 1000
	bytesPerLine   = 32
)

// A detail is how much an outline says about each definition.
type detail struct {
	documented func(lode.Symbol) bool
	width      int
	// omits is what the heading admits to.
	omits string
}

// skeletonsText writes outlines, each in the most detail that fits its file.
func skeletonsText(p *render.Page, files []lode.Skeleton) {
	details := []detail{
		{func(lode.Symbol) bool { return true }, signatureWidth, ""},
		{func(s lode.Symbol) bool { return s.Exported && s.Kind != "variable" }, signatureWidth, "; some docs omitted"},
		{func(lode.Symbol) bool { return false }, signatureWidth / 2, "; docs omitted"},
	}
	for _, f := range files {
		room := max(smallOutline, f.Lines*bytesPerLine*outlinePercent/100)
		var heading string
		var rows []string
		for _, d := range details {
			heading, rows = outline(f, d)
			if len(heading)+len(strings.Join(rows, "\n"))+2 <= room {
				break
			}
		}
		p.Item(f.Path)
		p.Heading("%s", heading)
		for i, row := range rows {
			// A lone file is cut between definitions, several between files.
			if len(files) == 1 && i > 0 {
				p.Item(f.Symbols[i].Name)
			}
			p.Line("%s", row)
		}
	}
}

func outline(f lode.Skeleton, d detail) (heading string, rows []string) {
	about, omits := render.Count(f.Lines, "line"), ""
	switch {
	case f.Note != "":
		about += "; " + f.Note
	case len(f.Symbols) == 0:
		about += "; no definitions"
	}
	for _, s := range f.Symbols {
		row := fmt.Sprintf("%d %s%s", s.Line, strings.Repeat(" ", s.Depth), signature(s, d.width))
		if d.documented(s) {
			row += comment(s.Docstring, docWidth)
		} else if s.Docstring != "" {
			omits = d.omits
		}
		rows = append(rows, row)
	}
	return fmt.Sprintf("%s (%s%s)", f.Path, about, omits), rows
}
