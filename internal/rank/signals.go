package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/segment"
	"github.com/lode/lode/internal/text"
)

// A Signal is one reason for a result's score, which is the sum of them all.
type Signal int

// The signals. docs/search.md says what each is worth.
const (
	Words Signal = iota
	Meaning
	WholeFile
	Name
	FileName
	Defines
	Sideline
	Package
	Repeat
	Signals // their number
)

func (s Signal) String() string {
	return [Signals]string{"words", "meaning", "file", "name", "filename", "defines", "sideline", "package", "repeat"}[s]
}

var weights = [Signals]float32{Words: 1, Meaning: 0.4, WholeFile: 1, Name: 0.2, FileName: 0.5, Defines: 0.6, Sideline: -0.4, Package: -0.2, Repeat: -0.3}

func (s *search) weight(signal Signal) float32 {
	if s.Without[signal] {
		return 0
	}
	return weights[signal]
}

// measure sets all of a hit's signals but Repeat.
func (s *search) measure(c *candidate) Hit {
	span := c.part.Span(c.chunk)
	h := Hit{Node: corpus.Node{File: c.file, Def: span.Def}, Start: span.Start, End: span.End}
	v := &h.Signals
	v[Meaning] = s.cosine(c)
	if s.Mode != Semantic {
		file := c.part.Path(c.local)
		def := c.part.Def(c.part.File(c.local).FirstDef + span.Def)
		v[Words], v[WholeFile] = c.words, c.wholeFile
		v[FileName] = s.overlap(strings.TrimSuffix(path.Base(file), path.Ext(file)))
		if span.Def > 0 && span.Start <= def.Line && def.Line <= span.End {
			name, owner := c.part.Name(def)
			v[Name] = s.overlap(string(name))
			v[Defines] = s.defines(def, string(name), file+" "+string(owner))
		}
	}
	if c.sideline {
		v[Sideline] = 1
	}
	if c.file.Corpus != 0 && !slices.Contains(s.Favoured, c.file.Corpus) {
		v[Package] = 1
	}
	for i := range v {
		v[i] *= s.weight(Signal(i))
		h.Score += v[i]
	}
	return h
}

// overlap is the share of the query that a name holds, lowered by the share of the name that the query lacks.
func (s *search) overlap(name string) float32 {
	var share, found, parts float32
	for _, w := range text.Words(name) {
		for _, part := range w.Parts {
			stem := text.Stem(part)
			parts++
			if i := slices.IndexFunc(s.terms, func(t term) bool { return t.stem == stem }); i >= 0 {
				share, found = share+s.terms[i].weight, found+1
			}
		}
	}
	return min(share, 1) * (1 + found/max(parts, 1)) / 2
}

// defines says how surely a definition is one that the query names.
func (s *search) defines(def *segment.Def, name, context string) (best float32) {
	for _, sym := range s.symbols {
		if !strings.EqualFold(sym.name, name) || def.Kind == facts.Text {
			continue
		}
		value := float32(1)
		if sym.name != name {
			value /= 2
		}
		if def.Is(facts.Local) || def.Kind == facts.Variable {
			value *= 0.7
		}
		if len(sym.qualifiers) > 0 && !slices.Contains(text.Terms(context), text.TermOf(sym.qualifiers[len(sym.qualifiers)-1])) {
			value *= 0.7
		}
		if !s.onlySymbol {
			value *= 0.3
		}
		best = max(best, value)
	}
	return best
}
