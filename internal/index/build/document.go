// Package build is the pipeline from files to a snapshot. A full build is an
// update from nothing.
package build

import (
	"bytes"
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework"
	frameworks "github.com/lode/lode/internal/analysis/framework/all"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/files/role"
	"github.com/lode/lode/internal/index/chunk"
	"github.com/lode/lode/internal/index/edges"
	"github.com/lode/lode/internal/index/segment"
	"github.com/lode/lode/internal/text/embed"
	"github.com/lode/lode/internal/text/terms"
)

// Recipe changes whenever the same files would give another index, the model aside.
func Recipe(langs lang.Table) uint64 {
	b := fmt.Append(
		nil,
		read.Version,
		terms.Version,
		chunk.Version,
		resolve.Version,
		segment.Format.Version,
		edges.Format.Version,
	)
	for _, l := range langs {
		b = fmt.Append(b, l.Name, l.Version)
	}
	for _, f := range frameworks.Frameworks {
		b = fmt.Append(b, f.Name, f.Version)
	}
	return xxh3.Hash(b)
}

// ModelOf describes m's vectors; m may be nil.
func ModelOf(m *embed.Model) segment.Model {
	if m == nil {
		return segment.Model{}
	}
	return segment.Model{ID: m.ID(), Dims: m.Dims()}
}

// A reader turns files into documents, on one goroutine.
type reader struct {
	langs lang.Table
	// frameworks are left out for a package.
	frameworks framework.Table
	analyzer   chunk.Analyzer
	// compress trades time for room; see segment.StoredLinks.
	compress bool
}

func newReader(langs lang.Table, model *embed.Model) *reader {
	r := &reader{langs: langs}
	if model != nil {
		r.analyzer = chunk.Analyzer{Encoder: model.NewEncoder(), Dims: model.Dims()}
	}
	return r
}

// document parses a file, unless parsed holds the outcome for the same bytes.
// earlier are the file's former chunks. An error is the reason to skip the file.
func (r *reader) document(
	path string,
	raw []byte,
	parsed *segment.Document,
	earlier []segment.Chunk,
) (*segment.Document, error) {
	l := r.langs.Detect(path, raw)
	src, err := lang.Text(l, raw)
	if err != nil {
		return nil, err
	}
	d := parsed
	if d == nil {
		d, err = r.parse(l, path, src)
		if err != nil {
			return nil, err
		}
	}
	if read.LostBytes(raw, src) {
		d.Flags |= segment.LostBytes
	}
	if l != nil && l.Prepare != nil || terms.HasMixedWord(src) {
		d.Flags |= segment.UnlistedWords
	}
	d.Chunks = r.analyzer.Chunks(path, src, d.Defs, earlier)
	return d, nil
}

func (r *reader) parse(l *lang.Language, path string, src []byte) (d *segment.Document, err error) {
	d = &segment.Document{Path: path, Size: len(src), Flags: segment.Prose}
	lines := int32(bytes.Count(bytes.TrimSuffix(src, []byte("\n")), []byte("\n"))) + 1
	d.Defs = []facts.Def{{Parent: -1, Start: 1, Line: 1, End: lines}}
	if role.SaysGenerated(src) {
		d.Flags |= segment.Generated
	}
	d.Keys = keysOf(resolve.Answers(nil, path, nil))
	if l == nil {
		return d, nil
	}
	d.Lang = l.Name
	if !l.Prose {
		d.Flags &^= segment.Prose
	}
	if l.Extract == nil {
		return d, nil
	}
	defer func() {
		if p := recover(); p != nil {
			d = nil
			err = fmt.Errorf("the %s extractor failed: %v", l.Name, p)
		}
	}()
	f, err := r.frameworks.Extract(l, path, src)
	if err != nil {
		return nil, err
	}
	d.Defs = f.Defs
	d.Links = segment.StoredLinks(&f.Links, r.compress)
	d.Keys = keysOf(resolve.Answers(l, path, f))
	if f.Partial {
		d.Flags |= segment.Partial
	}
	return d, nil
}

func keysOf(answers []facts.Answer) []facts.Key {
	return lists.Map(answers, func(a facts.Answer) facts.Key { return a.Key })
}

// answersOf works a stored file's answers out again. Storing them would add a tenth to the index.
func answersOf(langs lang.Table, s *segment.Segment, file int32) []facts.Answer {
	return resolve.Answers(langs.Named(s.Lang(file)), s.Path(file), s.Facts(file))
}

// A Set is a list of files that will not change, such as a package.
type Set struct {
	// Paths are sorted.
	Paths []string
	// Read is called from several goroutines.
	Read  func(path string) ([]byte, error)
	Salt  segment.Salt
	Langs lang.Table
	// Model is nil for keywords only.
	Model *embed.Model
	// Each, if set, hears of every file in order; skipped says why it is left out.
	Each func(path string, skipped error)
}

// Build returns the sections of one segment that holds the set; see corpus.OfSegment.
func Build(ctx context.Context, set Set) ([][]byte, error) {
	w := segment.NewWriter(set.Salt, ModelOf(set.Model))
	err := par.Ordered(ctx, len(set.Paths), func() func(int) outcome {
		r := newReader(set.Langs, set.Model)
		return func(i int) (o outcome) {
			var raw []byte
			raw, o.err = set.Read(set.Paths[i])
			if o.err == nil {
				o.doc, o.err = r.document(set.Paths[i], raw, nil, nil)
			}
			return o
		}
	}, func(i int, o outcome) {
		if o.err == nil {
			w.Add(o.doc)
		}
		if set.Each != nil {
			set.Each(set.Paths[i], o.err)
		}
	})
	if err != nil {
		return nil, err
	}
	return w.Finish(), nil
}
