package occurrence

import (
	"strings"
	"unicode"

	"github.com/lode/lode/internal/analysis/lang/comments"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/query/textscan"
)

const (
	// A line of more than maxText bytes is cut to start at most leadingText bytes before the name.
	maxText     = 300
	leadingText = 60
)

// words are the names that one search is for.
type words struct {
	pattern *textscan.Pattern
	// plain has the names that are one ASCII identifier each. Others, such as Ruby's empty?, are tried on every match.
	plain  map[string]bool
	others []string
}

func newWords(names []string) words {
	w := words{pattern: textscan.Words(names...), plain: map[string]bool{}}
	for _, name := range lists.Unique(names) {
		if textscan.IsIdentifier(name) {
			w.plain[name] = true
		} else if name != "" {
			w.others = append(w.others, name)
		}
	}
	return w
}

// describe gives a Line for each of the words on some matching lines of a file's text.
func (w words) describe(path string, text []byte, matches []textscan.Line) []Line {
	if len(matches) == 0 {
		return nil
	}
	last := matches[len(matches)-1]
	kinds := comments.ScanTo(path, text, last.Offset+len(last.Text))
	lines := make([]Line, 0, len(matches))
	for _, match := range matches {
		kindAt := func(offset int) comments.Kind { return kinds.At(match.Offset + offset) }
		for _, hits := range lists.GroupBy(w.hitsIn(match.Text), func(h hit) string { return h.name }) {
			lines = append(lines, newLine(path, match, hits, kindAt))
		}
	}
	return lines
}

// newLine sums up the hits of one name in a line.
func newLine(path string, match textscan.Line, hits []hit, kindAt func(offset int) comments.Kind) Line {
	line := Line{
		Path: path, Number: match.Number, Name: hits[0].name, Kind: comments.Doc,
		Text: around(match.Text, hits[0].offset),
	}
	countedPaths := map[string]bool{}
	for _, h := range hits {
		kind := kindAt(h.offset)
		line.Kind = min(line.Kind, kind)
		if kind.IsProse() {
			continue
		}
		line.Accessed = line.Accessed || h.isAccess(match.Text)
		dotted := h.path(match.Text)
		if dotted == "" || !countedPaths[dotted] {
			line.Count++
		}
		countedPaths[dotted] = true
	}
	return line
}

// A hit is one place in a line where a name stands.
type hit struct {
	name   string
	offset int
}

func (w words) hitsIn(line string) []hit {
	var hits []hit
	for offset, identifier := range textscan.Identifiers([]byte(line)) {
		if w.plain[string(identifier)] {
			hits = append(hits, hit{string(identifier), offset})
		}
	}
	for _, name := range w.others {
		if !strings.Contains(line, name) {
			continue
		}
		for offset := range textscan.WordOffsets(line, name) {
			hits = append(hits, hit{name, offset})
		}
	}
	return hits
}

// path returns the dotted path that ends with the name, or "" if it starts with a call or an index. Only paths
// can be compared: a bare name may be a key at one place in a line and a variable at another.
func (h hit) path(line string) string {
	inPath := func(r rune) bool { return r == '.' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	start := len(strings.TrimRightFunc(line[:h.offset], inPath))
	if start == h.offset || line[start] == '.' {
		return ""
	}
	return line[start:h.offset] + h.name
}

func (h hit) isAccess(line string) bool {
	before, after := line[:h.offset], line[h.offset+len(h.name):]
	isMember := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") || strings.HasSuffix(before, ":")
	return isMember || strings.HasPrefix(after, "(")
}

// around returns a line without its indentation or, if it is long, the part of it around an offset.
func around(line string, offset int) string {
	if len(line) <= maxText {
		return strings.TrimSpace(line)
	}
	start := max(offset-leadingText, 0)
	end := min(start+maxText, len(line))
	part := strings.ToValidUTF8(strings.TrimSpace(line[start:end]), "")
	if start > 0 {
		part = "…" + part
	}
	if end < len(line) {
		part += "…"
	}
	return strings.Clone(part)
}
