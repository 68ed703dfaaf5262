package impact

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/base/lazy"
)

// A version is a file at one time. facts is nil if it did not exist then, or has none.
type version struct {
	path  string
	lang  *lang.Language
	text  string
	lines []string
	facts *facts.File
}

func newVersion(path string, l *lang.Language, src []byte, f *facts.File) version {
	text := string(src)
	return version{path: path, lang: l, text: text, lines: strings.Split(text, "\n"), facts: f}
}

func (v version) isCode() bool { return v.lang != nil && !v.lang.Prose && v.lang.Extract != nil }

func (v version) defs() []facts.Def {
	if v.facts == nil {
		return nil
	}
	return v.facts.Defs
}

// missingFrom lists the definitions of v that a later version lacks, single overloads included.
func (v version) missingFrom(later version) []int32 {
	was := signaturesOf(v.defs())
	is := signaturesOf(later.defs())
	var missing []int32
	for i, d := range v.defs() {
		name := d.Qualified()
		fewer := len(is[name]) < len(was[name]) && !slices.Contains(is[name], d.Signature)
		lostOverload := fewer && d.Kind.IsCallable() && !v.onlyDeclares(&d)
		// In Java a field and a method may share a name.
		lostField := fewer && d.Kind == facts.Variable && !later.definesVariable(&d)
		// What is nested in a function matters only while that function remains to use it.
		matters := !d.Is(facts.Local) || hasOwnText(&d) && is[d.Owner] != nil
		if matters && (is[name] == nil || lostOverload || lostField) {
			missing = append(missing, int32(i))
		}
	}
	return missing
}

func (v version) definesVariable(d *facts.Def) bool {
	return slices.ContainsFunc(v.defs(), func(other facts.Def) bool {
		return other.Kind == facts.Variable && other.Name == d.Name && other.Owner == d.Owner
	})
}

// onlyDeclares reports whether d is a prototype or a signature of something that has a body in the file.
func (v version) onlyDeclares(d *facts.Def) bool {
	return d.Is(facts.Declaration) && slices.ContainsFunc(v.defs(), func(other facts.Def) bool {
		return !other.Is(facts.Declaration) && other.Name == d.Name && other.Owner == d.Owner
	})
}

var conflictMarker = lazy.Regexp(`(?m)^(<{7}|>{7}) `)

// mayHide reports whether v may still have an earlier definition, which the parser did not reach.
func (v version) mayHide(earlier version, def int32) bool {
	switch {
	case v.facts == nil:
		return false
	case conflictMarker().MatchString(v.text):
		return true
	case !v.facts.Partial:
		return false
	case !earlier.facts.Partial:
		return true
	}
	// Some files never parse whole, such as C with unusual macros. There the text decides.
	header := earlier.linesBetween(earlier.facts.Defs[def].Line, earlier.facts.Defs[def].Line)
	return len(header) > 0 && strings.Contains(v.text, strings.TrimSpace(header[0]))
}

// linesBetween returns those of the lines from first to last that exist.
func (v version) linesBetween(first, last int32) []string {
	end := min(int(last), len(v.lines))
	start := min(int(max(first, 1))-1, end)
	return v.lines[start:end]
}

// definitionTexts gives each qualified name the lines of its definitions, less blank
// ones and those of the definitions inside them. A name that exists has a non-nil entry.
type definitionTexts map[string][]string

// topLevel is the qualified name of the module itself.
const topLevel = ""

// hasOwnText reports whether a definition's text is its own, and not part of its parent's.
func hasOwnText(d *facts.Def) bool { return d.Kind != facts.Variable || !d.Is(facts.Local) }

func (v version) ownText() definitionTexts {
	defs := v.defs()
	children := make([][]*facts.Def, len(defs))
	for i := range defs {
		if d := &defs[i]; i > 0 && hasOwnText(d) {
			children[d.Parent] = append(children[d.Parent], d)
		}
	}
	texts := definitionTexts{}
	for i := range defs {
		name := defs[i].Qualified()
		const separator = "" // between overloads, and so that no entry is nil
		texts[name] = append(texts[name], separator)
		texts[name] = append(texts[name], ownLines(v.lines, &defs[i], children[i])...)
	}
	return texts
}

// ownLines returns the lines of d that are not blank, and not those of its children.
func ownLines(lines []string, d *facts.Def, children []*facts.Def) []string {
	isModule := d.Parent < 0
	var own []string
	for line := max(d.Start, 1); line <= d.End && int(line) <= len(lines); line++ {
		for len(children) > 0 && children[0].End < line {
			children = children[1:]
		}
		inChild := len(children) > 0 && children[0].Start <= line
		isHeader := !isModule && line == d.Line
		text := strings.TrimRight(lines[line-1], " \t")
		if text != "" && (isHeader || !inChild) {
			own = append(own, text)
		}
	}
	return own
}
