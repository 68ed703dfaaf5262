// Package render lays out text answers. It keeps what users wrote from acting
// on a terminal, and cuts an answer to a budget while naming what it left out.
package render

import (
	"fmt"
	"strings"

	"github.com/lode/lode/internal/text/format"
)

// A Page is a text answer: items, most important first, and then notes.
// Everything written to it is made Safe. The zero Page is ready for use.
type Page struct {
	items []item
	notes []string
	// namesAll is set by NameAllLeftOut.
	namesAll bool
}

// An item is the unit that a budget keeps or leaves out.
type item struct {
	label string
	lines []line
}

type line struct {
	text    string
	heading bool
	tokens  float64
}

func newLine(text string, heading bool) line { return line{text, heading, format.LineTokens(text)} }

// Item starts the next unit of the answer. The label, such as "a/b.py:12",
// stands for it when a budget leaves it out.
func (p *Page) Item(label string) { p.items = append(p.items, item{label: format.Safe(label)}) }

// NameAllLeftOut lets the labels of what a budget leaves out take up to half of it,
// for an answer in which knowing what there is matters more than the next few lines.
func (p *Page) NameAllLeftOut() { p.namesAll = true }

// Row adds an item of one line.
func (p *Page) Row(label, layout string, args ...any) {
	p.Item(label)
	p.Line(layout, args...)
}

// Line adds one line to the current item.
func (p *Page) Line(layout string, args ...any) { p.add(fmt.Sprintf(layout, args...), false) }

// Heading is Line, but stands out on a terminal.
func (p *Page) Heading(layout string, args ...any) { p.add(fmt.Sprintf(layout, args...), true) }

// Blank adds an empty line to the current item, unless it would open the page.
func (p *Page) Blank() {
	if len(p.items) > 1 || len(p.items) == 1 && len(p.items[0].lines) > 0 {
		p.add("", false)
	}
}

// Text adds each line of text to the current item, after prefix.
func (p *Page) Text(prefix, text string) {
	for _, l := range format.Split(text) {
		p.add(prefix+l, false)
	}
}

// Note adds a closing line that no budget removes. Notes say what the items do
// not: that the answer is empty, partial or guessed, and what to do next.
func (p *Page) Note(layout string, args ...any) {
	p.notes = append(p.notes, format.Safe(fmt.Sprintf(layout, args...)))
}

func (p *Page) add(text string, heading bool) {
	if len(p.items) == 0 {
		p.Item("")
	}
	it := &p.items[len(p.items)-1]
	it.lines = append(it.lines, newLine(format.Safe(strings.TrimRight(text, " \t")), heading))
}

// Style says how a Page is printed.
type Style struct {
	// Budget is the most tokens to spend; 0 or less is no limit.
	Budget int
	Colour bool
}

// Render returns the page's text.
func (p *Page) Render(s Style) string {
	lines, cut := p.fit(s.Budget)
	var b strings.Builder
	put := func(text, colour string) {
		if s.Colour && colour != "" {
			text = colour + text + "\x1b[0m"
		}
		b.WriteString(text)
		b.WriteByte('\n')
	}
	for _, l := range lines {
		if l.heading {
			put(l.text, "\x1b[1;35m")
		} else {
			put(l.text, "")
		}
	}
	if cut != "" {
		put(cut, "\x1b[33m")
	}
	for _, n := range p.notes {
		put(n, "\x1b[33m")
	}
	return b.String()
}
