package build

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	frameworks "github.com/lode/lode/internal/analysis/framework/all"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
	"github.com/lode/lode/internal/text/embed"
)

// The text in a segment: a smaller one is merged at any chance, and a larger one is not made, to bound memory.
const (
	smallSegment = 16 << 10
	largeSegment = 64 << 20
)

// From manyFiles on, the room that a repository's index takes counts for more than the last of its speed.
const manyFiles = 5000

// A sink writes documents to as many new segments as they need.
type sink struct {
	*update
	model segment.Model
	open  *segment.Writer
}

func (s *sink) add(i int32, d *segment.Document) {
	if s.open == nil {
		s.open = segment.NewWriter(0, s.model)
	}
	s.draft.Entries[i].Segment = repostore.Place{Part: int32(len(s.draft.Segments)), File: int32(s.open.Files())}
	s.open.Add(d)
	if s.open.Size() >= largeSegment {
		s.flush()
	}
}

func (s *sink) flush() {
	if s.open != nil {
		s.draft.Segments = append(s.draft.Segments, segment.New(s.w.Put(segment.Format, s.open.Finish())))
		s.open = nil
	}
}

// writeSegments reads the changed files, and those that lack vectors, and merges.
func (u *update) writeSegments(ctx context.Context) error {
	if !u.Vectors && u.diff.Stale() == 0 {
		return nil
	}
	model := u.Model()
	out := &sink{update: u, model: ModelOf(model)}
	if model != nil {
		u.draft.Model = u.ModelName
	}
	sameModel := make([]bool, len(u.old.Segments))
	for i, s := range u.old.Segments {
		sameModel[i] = s.Model() == out.model
	}
	u.reread = u.diff.changed
	if model != nil && slices.Contains(sameModel, false) {
		u.reread = slices.Concat(u.reread, u.dropWithoutVectors(sameModel))
	}
	moving := u.keepSegments(u.reread)
	if err := u.readFiles(ctx, u.reread, model, sameModel, out); err != nil {
		return err
	}
	for part, files := range moving {
		if len(files) == 0 {
			continue
		}
		copier := u.old.Segments[part].Copier()
		for _, i := range files {
			d := copier.Document(u.old.Entry(u.diff.old[i]).Segment.File)
			for c := 0; c < len(d.Chunks) && !sameModel[part]; c++ {
				d.Chunks[c].Vector = nil
			}
			out.add(i, d)
		}
	}
	out.flush()
	return ctx.Err()
}

// dropWithoutVectors takes out of their segments, and returns, the files that lack the model's vectors.
func (u *update) dropWithoutVectors(sameModel []bool) (dropped []int32) {
	for i := range u.draft.Entries {
		if e := &u.draft.Entries[i]; e.Segment != repostore.Nowhere && !sameModel[e.Segment.Part] {
			e.Segment = repostore.Nowhere
			dropped = append(dropped, int32(i))
		}
	}
	return dropped
}

// keepSegments leaves in the draft the segments that stay, and returns the live files of each of the others.
func (u *update) keepSegments(todo []int32) (moving [][]int32) {
	records := lists.Map(u.old.Segments, (*segment.Segment).FileRecords)
	weights := make([]weight, len(u.old.Segments))
	incoming := 0
	for i, files := range records {
		for _, file := range files {
			weights[i].total += int(file.Size) + 1
		}
	}
	for i := range u.draft.Entries {
		if at := u.draft.Entries[i].Segment; at != repostore.Nowhere {
			weights[at.Part].live += int(records[at.Part][at.File].Size) + 1
		}
	}
	for _, i := range todo {
		incoming += int(min(u.diff.files[i].Stat.Size, read.MaxSize))
	}
	merge := toMerge(weights, incoming, smallSegment, largeSegment)
	var renumbered []int32
	u.draft.Segments, renumbered = kept(u.old.Segments, merge)
	moving = make([][]int32, len(merge))
	for i := range u.draft.Entries {
		move(&u.draft.Entries[i].Segment, int32(i), renumbered, moving)
	}
	return moving
}

// kept returns the parts that are not merged, and the new number of each part, or -1.
func kept[T any](parts []T, merge []bool) (rest []T, renumbered []int32) {
	renumbered = make([]int32, len(parts))
	for i, p := range parts {
		renumbered[i] = -1
		if !merge[i] {
			renumbered[i] = int32(len(rest))
			rest = append(rest, p)
		}
	}
	return rest, renumbered
}

// move renumbers a place or, if its part is merged, notes the entry as moving.
func move(p *repostore.Place, entry int32, renumbered []int32, moving [][]int32) {
	switch {
	case *p == repostore.Nowhere, renumbered[p.Part] == p.Part:
	case renumbered[p.Part] < 0:
		moving[p.Part] = append(moving[p.Part], entry)
		*p = repostore.Nowhere
	default:
		p.Part = renumbered[p.Part]
	}
}

type outcome struct {
	doc      *segment.Document
	err      error
	hash     uint64
	recheck  uint32
	parsed   bool
	embedded int
}

func (u *update) readFiles(ctx context.Context, todo []int32, model *embed.Model, sameModel []bool, out *sink) error {
	return par.Ordered(ctx, len(todo), func() func(int) outcome {
		r := newReader(u.Langs, model)
		r.frameworks = frameworks.Frameworks
		r.compress = len(u.diff.files) >= manyFiles
		return func(n int) outcome { return u.readFile(r, todo[n], sameModel) }
	}, func(n int, o outcome) {
		e := &u.draft.Entries[todo[n]]
		if o.hash != e.Hash || o.err != nil {
			e.Links, e.Graph = repostore.Nowhere, 0
		}
		e.Hash, e.Recheck = o.hash, o.recheck
		if o.err != nil {
			u.draft.Reasons[todo[n]] = read.Reason(o.err)
			// Nobody expects an image to be searched.
			if !errors.Is(o.err, read.ErrBinary) || u.Langs.Detect(u.diff.files[todo[n]].Path, nil) != nil {
				u.counts.Skipped++
			}
		} else {
			out.add(todo[n], o.doc)
		}
		u.counts.Embedded += o.embedded
		if o.parsed {
			u.counts.Parsed++
		}
		u.progress("indexing files", n+1, len(todo))
	})
}

func (u *update) readFile(r *reader, i int32, sameModel []bool) outcome {
	f, now := u.diff.files[i], time.Now()
	raw, err := readFile(u.Root, f.Path)
	if err != nil {
		return outcome{err: err, recheck: recheckAfter(err, f.Stat, now)}
	}
	o := outcome{hash: xxh3.Hash(raw), recheck: recheck(f.Stat, now)}
	var parsed *segment.Document
	var earlier []segment.Chunk
	if old := u.diff.old[i]; old >= 0 && u.old.Entry(old).Segment != repostore.Nowhere {
		e := u.old.Entry(old)
		if s := u.old.Segments[e.Segment.Part]; e.Hash == o.hash {
			parsed = s.Document(e.Segment.File)
			parsed.Keys = keysOf(answersOf(u.Langs, s, e.Segment.File))
		} else if sameModel[e.Segment.Part] {
			earlier = s.FileChunks(e.Segment.File)
		}
	}
	before := r.analyzer.Embedded
	o.doc, o.err = r.document(f.Path, raw, parsed, earlier)
	o.parsed = parsed == nil && o.err == nil
	o.embedded = r.analyzer.Embedded - before
	return o
}
