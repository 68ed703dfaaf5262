package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/segment"
	"github.com/lode/lode/internal/text"
)

// A Signal is one reason for a result's score, which is the sum of them all.
type Signal int

// The signals. docs/search.md says what each is, and what it is worth.
const (
	Words Signal = iota
	Meaning
	Name
	Defines
	Public
	WholeFile
	Path
	Sideline
	Repeat
	Package
	Signals // their number
)

func (s Signal) String() string {
	return [Signals]string{"words", "meaning", "name", "defines", "public", "file", "path", "sideline", "repeat", "package"}[s]
}

var weights = [Signals]float32{
	Words: 1, Meaning: 1.2, Name: 0.7, Defines: 1, Public: 0.2, WholeFile: 0.9, Path: 0.6, Sideline: -1, Repeat: -0.5, Package: -0.3,
}

func (s *search) set(h *Hit, signal Signal, value float32) {
	if !s.Without[signal] {
		h.Signals[signal] = weights[signal] * value
		h.Score += h.Signals[signal]
	}
}

// measure gives the candidates all signals but those that depend on their order.
func (s *search) measure(candidates []candidate) []Hit {
	var top float32
	for i := range candidates {
		top = max(top, candidates[i].words)
	}
	hits := make([]Hit, len(candidates))
	var file string
	var inPath float32
	for i := range candidates {
		c, h := &candidates[i], &hits[i]
		in, local := s.view.Segment(c.file)
		chunk := in.File(local).FirstChunk + c.chunk - c.part.File(c.local).FirstChunk
		span := in.Span(chunk)
		h.Node, h.Start, h.End = corpus.Node{File: c.file, Def: span.Def}, span.Start, span.End
		s.set(h, Meaning, s.cosine(in, chunk))
		if s.Mode == Semantic {
			continue
		}
		if i == 0 || c.file != candidates[i-1].file {
			file = c.part.Path(c.local)
			inPath = s.pathMatch(file)
		}
		if c.words > 0 {
			s.set(h, Words, c.words/top)
		}
		s.set(h, WholeFile, c.wholeFile)
		s.set(h, Path, inPath)
		def := in.Def(in.File(local).FirstDef + span.Def)
		if def.Is(facts.Test) && s.wanted&test == 0 {
			c.sideline = 1
		}
		s.set(h, Sideline, c.sideline)
		s.set(h, Public, public(def))
		if span.Def == 0 { // names are a guess here, and only the postings know them
			s.set(h, Name, min(c.inName, 1)/2)
			if s.onlySymbol && len(s.symbols) > 0 && c.wholeName > 0 && c.wholeName == s.wholeWeight(s.symbols[0]) {
				s.set(h, Defines, 0.7)
			}
		} else if span.Start <= def.Line && def.Line <= span.End {
			name, owner := in.Name(def)
			o := s.overlap(string(name))
			s.set(h, Name, float32(math.Sqrt(float64(o.share)))*o.cover)
			s.set(h, Defines, s.defines(def, string(name), file+" "+string(owner)))
		}
	}
	return hits
}

// pathMatch is highest where the query holds all of the file's name.
func (s *search) pathMatch(file string) float32 {
	name, folder := namesOf(file)
	o := s.overlap(name)
	value := o.cover*o.cover + 0.5*s.overlap(folder).cover
	if o.first {
		value += 0.3
	}
	return value
}

// public favours the functions and types that other code can use.
func public(def *segment.Def) (value float32) {
	if def.Is(facts.Exported) {
		value++
	}
	if def.Kind == facts.Variable {
		value -= 2
	}
	return value
}

// wholeWeight is the weight of the term that is all of a symbol's name: 0 if it occurs nowhere.
func (a *analysis) wholeWeight(sym symbol) float32 {
	terms := text.Terms(sym.name)
	if i := slices.IndexFunc(a.terms, func(t term) bool { return t.Term == terms[len(terms)-1] }); i >= 0 {
		return a.terms[i].weight
	}
	return 0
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
