package chunk

import (
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/segment"
	"github.com/lode/lode/internal/text"
)

// An Encoder writes the vector of a text to dst and returns its scale.
type Encoder interface {
	Encode(text []byte, dst []int8) float32
}

// An Analyzer serves one goroutine.
type Analyzer struct {
	// Encoder is nil for keywords only. Dims is the length of its vectors.
	Encoder Encoder
	Dims    int
	// Embedded counts the texts that were encoded.
	Embedded int

	tokenizer text.Tokenizer
	bag       segment.Bag
	lines     lines
	terms     []text.Term
	buf       []byte
}

// Chunks cuts up a file. defs may be empty. Vectors are taken from earlier,
// the file's former chunks under the same model, where their text is the same.
func (a *Analyzer) Chunks(file string, src []byte, defs []facts.Def, earlier []segment.Chunk) []segment.Chunk {
	a.lines = a.lines.reset(src)
	spans := split(src, a.lines, defs)
	known := make(map[uint64]*segment.Chunk, len(earlier))
	for i := range earlier {
		known[earlier[i].TextSum] = &earlier[i]
	}
	dir, name := path.Split(file)
	name = strings.TrimSuffix(name, path.Ext(name))
	guess := len(defs) <= 1 && !IsDocument(file)
	chunks, vectors := make([]segment.Chunk, 0, len(spans)), make([]int8, len(spans)*a.Dims)
	for _, s := range spans {
		body := a.lines.text(src, s.start, s.end)
		if a.terms = a.tokenizer.Append(a.terms[:0], body); len(a.terms) == 0 {
			continue // a closing brace
		}
		c := segment.Chunk{Def: s.def, Start: s.start, End: s.end, Length: len(a.terms)}
		a.bag.Add(segment.Body, a.terms)
		if len(chunks) == 0 { // search counts these for all of the file's chunks
			a.add(segment.Path, dir)
			a.add(segment.FileName, name)
		}
		var def facts.Def
		if len(defs) > 0 {
			def = defs[s.def]
		}
		if a.addDef(&def, s); guess {
			for declared := range declaredIn(body) {
				a.addName(string(declared))
			}
		}
		c.Terms = a.bag.Take()
		if a.Encoder != nil {
			c.Vector, vectors = vectors[:a.Dims], vectors[a.Dims:]
			a.embed(&c, name, &def, body, known)
		}
		chunks = append(chunks, c)
	}
	return chunks
}

// addDef counts a definition's header in the chunk that holds it; its later chunks know only whose they are.
func (a *Analyzer) addDef(d *facts.Def, s span) {
	a.add(segment.Owner, d.Owner)
	if line := max(d.Line, 1); line < s.start || line > s.end {
		a.add(segment.Owner, d.Name)
		return
	}
	if d.Kind == facts.Text {
		a.add(segment.Name, d.Name)
	} else {
		a.addName(d.Name)
	}
	a.add(segment.Signature, d.Signature)
	a.add(segment.Doc, d.Doc[:min(len(d.Doc), maxBytes)])
}

func (a *Analyzer) addName(name string) {
	if a.add(segment.Name, name); len(a.terms) > 0 {
		a.bag.Add(segment.WholeName, a.terms[len(a.terms)-1:])
	}
}

func (a *Analyzer) add(field segment.Field, s string) {
	a.buf = append(a.buf[:0], s...)
	a.terms = a.tokenizer.Append(a.terms[:0], a.buf)
	a.bag.Add(field, a.terms)
}

// embed puts the names, as plain words, before the body. A vector is a mean, so they are repeated to keep their share of a long one.
func (a *Analyzer) embed(c *segment.Chunk, file string, d *facts.Def, body []byte, known map[uint64]*segment.Chunk) {
	a.buf = a.buf[:0]
	for _, name := range [...]string{file, d.Owner, d.Name, d.Name} {
		a.buf = a.tokenizer.AppendParts(a.buf, name[:min(len(name), 80)])
	}
	for names, n := len(a.buf), min(len(body), maxBytes)/400; n > 0; n-- {
		a.buf = append(a.buf, a.buf[:names]...)
	}
	a.buf = append(a.buf, body...)
	c.TextSum = xxh3.Hash(a.buf)
	if old := known[c.TextSum]; old != nil {
		copy(c.Vector, old.Vector)
		c.Scale = old.Scale
		return
	}
	c.Scale = a.Encoder.Encode(a.buf, c.Vector)
	a.Embedded++
}
