package build

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/index/edges"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
)

const (
	// The edges in a file of edges; as for segments.
	smallLinks = 1 << 10
	largeLinks = 2 << 20
	// Past eagerRanks edges, a small edit does not wait for PageRank.
	eagerRanks = 20_000
)

// Resolve finds the edges of files on all cores, and hands them over in order.
func Resolve(ctx context.Context, v *corpus.View, files []corpus.File, each func(i int, set edges.Set)) error {
	work := func(i int) edges.Set { return v.Resolve(files[i]) }
	return par.Ordered(ctx, len(files), func() func(int) edges.Set { return work }, each)
}

// writeGraph resolves the files whose edges may have changed, merges, and ranks.
func (u *update) writeGraph(ctx context.Context) error {
	if u.NoGraph || !u.old.Linked() {
		for i := range u.draft.Entries {
			u.draft.Entries[i].Links = repostore.Nowhere
		}
	} else if len(u.old.Links) > 0 {
		u.invalidate()
		if u.old.Packages != u.packagesKey() {
			u.invalidateImporters()
		}
	}
	u.draft.Packages = u.packagesKey()
	if u.NoGraph {
		u.draft.Links = nil
		u.draft.Ranks = edges.Ranks{}
		u.draft.Graph = 0
		u.draft.Ranked = 0
		return nil
	}
	var todo []corpus.File
	for i, e := range u.draft.Entries {
		if e.Segment != repostore.Nowhere && e.Links == repostore.Nowhere {
			todo = append(todo, corpus.File{ID: int32(i)})
		}
	}
	interim := u.draft.Snapshot()
	defer interim.Close()
	if err := u.writeLinks(ctx, interim, todo); err != nil {
		return err
	}
	u.rank(len(todo) > len(u.draft.Entries)/2)
	return ctx.Err()
}

// invalidateImporters drops the edges of the files whose language can import a package.
func (u *update) invalidateImporters() {
	for i := range u.draft.Entries {
		e := &u.draft.Entries[i]
		if e.Segment == repostore.Nowhere {
			continue
		}
		l := u.Langs.Named(u.draft.Segments[e.Segment.Part].Lang(e.Segment.File))
		if l != nil && l.Rules != nil && l.Rules.Ecosystem != "" {
			e.Links = repostore.Nowhere
		}
	}
}

// invalidate drops the edges of the files that asked what the changed files answer otherwise now.
func (u *update) invalidate() {
	_, owners := u.old.Owners()
	drop := func(part int, owner int32) {
		if old := owners[part][owner]; old >= 0 && u.current[old] >= 0 {
			u.draft.Entries[u.current[old]].Links = repostore.Nowhere
		}
	}
	dropAskers := func(key facts.Key) {
		for part, l := range u.old.Links {
			for owner := range l.Askers(key) {
				drop(part, owner)
			}
		}
	}
	// barrels are those whose stars may lead elsewhere now, by their old entries.
	barrels := map[int32]bool{}
	compare := func(before, after contents) {
		keys, gone := before.differences(after)
		for _, key := range keys {
			dropAskers(key)
		}
		for part, l := range u.old.Links {
			for _, key := range keys {
				for owner := range l.Askers(resolve.Relayed(key)) {
					drop(part, owner)
					barrels[owners[part][owner]] = true
				}
			}
			// No key covers a local definition that leaks out through an inferred type.
			for _, id := range gone {
				for owner := range l.In(id) {
					drop(part, owner)
				}
			}
		}
	}
	for _, old := range u.diff.removed {
		compare(u.contentsAt(u.old.Segments, u.old.Entry(old).Segment), contents{})
	}
	for _, i := range u.reread {
		e := &u.draft.Entries[i]
		before, old := contents{}, u.diff.old[i]
		if old >= 0 {
			was := u.old.Entry(old)
			if was.Hash == e.Hash {
				continue
			}
			before = u.contentsAt(u.old.Segments, was.Segment)
		}
		compare(before, u.contentsAt(u.draft.Segments, e.Segment))
	}
	for old := range barrels {
		if old >= 0 {
			dropAskers(resolve.BarrelKey(string(u.old.Path(old))))
		}
	}
}

// contents are what other files' edges can depend on in one file.
type contents struct {
	answers []facts.Answer
	defs    []segment.Def
}

func (u *update) contentsAt(segments []*segment.Segment, p repostore.Place) contents {
	if p == repostore.Nowhere {
		return contents{}
	}
	return contents{answersOf(u.Langs, segments[p.Part], p.File), segments[p.Part].Defs(p.File)}
}

func (c contents) differences(after contents) (keys []facts.Key, gone []segment.NodeID) {
	balance := make(map[facts.Answer]int, len(c.answers))
	for _, a := range c.answers {
		balance[a]++
	}
	for _, a := range after.answers {
		balance[a]--
	}
	for a, n := range balance {
		if n != 0 {
			keys = append(keys, a.Key)
		}
	}
	still := make(map[segment.NodeID]bool, len(after.defs))
	for _, d := range after.defs {
		still[d.ID] = true
	}
	for _, d := range c.defs {
		if !still[d.ID] {
			gone = append(gone, d.ID)
		}
	}
	return keys, gone
}

func (u *update) writeLinks(ctx context.Context, interim *repostore.Snapshot, todo []corpus.File) error {
	weights := make([]weight, len(u.old.Links))
	firstEdges := lists.Map(u.old.Links, (*edges.File).FirstEdges)
	incoming := 0
	for i, l := range u.old.Links {
		weights[i].total = l.Len() + int(l.Owners())
	}
	for i := range u.draft.Entries {
		if at := u.draft.Entries[i].Links; at != repostore.Nowhere {
			first := firstEdges[at.Part]
			weights[at.Part].live += int(first[at.File+1]-first[at.File]) + 1
		}
	}
	const bytesPerEdge = 100 // a guess: the edges are not known yet
	for _, f := range todo {
		incoming += int(u.draft.Entries[f.ID].Stat.Size)/bytesPerEdge + 1
	}
	var renumbered []int32
	u.draft.Links, renumbered = kept(u.old.Links, toMerge(weights, incoming, smallLinks, largeLinks/2))
	moving := make([][]int32, len(renumbered))
	for i := range u.draft.Entries {
		move(&u.draft.Entries[i].Links, int32(i), renumbered, moving)
	}

	w := edges.NewWriter()
	flush := func() {
		u.draft.Links = append(u.draft.Links, edges.New(u.w.Put(edges.Format, w.Finish())))
		w = edges.NewWriter()
	}
	add := func(i int32, set edges.Set) {
		u.draft.Entries[i].Links = repostore.Place{Part: int32(len(u.draft.Links)), File: int32(w.Owners())}
		w.Add(set)
		if w.Size() >= largeLinks {
			flush()
			interim.Release()
		}
	}
	view := corpus.NewView(u.Root, interim, u.Packages, u.Langs)
	err := Resolve(ctx, view, todo, func(n int, set edges.Set) {
		add(todo[n].ID, set)
		u.draft.Entries[todo[n].ID].Graph = shape(set)
		u.counts.Resolved++
		if u.counts.Fault == nil {
			u.counts.Fault = view.Fault(todo[n])
		}
		u.progress("resolving names", n+1, len(todo))
	})
	if err != nil {
		return err
	}
	for part, files := range moving {
		if len(files) == 0 {
			continue
		}
		asked := u.old.Links[part].Asked()
		for _, i := range files {
			owner := u.old.Entry(u.diff.old[i]).Links.File
			add(i, edges.Set{Edges: u.old.Links[part].Edges(owner), Asked: asked[owner]})
		}
	}
	if w.Owners() > 0 {
		flush()
	}
	return nil
}

// ranked reports whether an edge counts towards the repository's PageRank.
func ranked(from, to segment.NodeID) bool {
	const repository = segment.Salt(0)
	return repository.Covers(from) && repository.Covers(to)
}

// shape hashes what PageRank sees of a set, in any order.
func shape(set edges.Set) (sum uint64) {
	var pair [16]byte
	for _, e := range set.Edges {
		if edges.Bound(e.Kind) && ranked(e.From, e.To) {
			binary.LittleEndian.PutUint64(pair[:], uint64(e.From))
			binary.LittleEndian.PutUint64(pair[8:], uint64(e.To))
			sum += xxh3.Hash(pair[:])
		}
	}
	return sum
}

func (u *update) rank(mostlyNew bool) {
	d := &u.draft
	edgeCount := 0
	d.Graph = 0
	for i := range d.Entries {
		e := &d.Entries[i]
		if e.Links == repostore.Nowhere {
			continue
		}
		d.Graph += e.Graph
		if edgeCount <= eagerRanks {
			edgeCount += d.Links[e.Links.Part].Count(e.Links.File)
		}
	}
	if d.Graph == d.Ranked || edgeCount > eagerRanks && !u.ExactRanks && !mostlyNew {
		return
	}
	sections := edges.Rank(func(yield func(from, to segment.NodeID) bool) {
		for _, e := range d.Entries {
			if e.Links == repostore.Nowhere {
				continue
			}
			for from, to := range d.Links[e.Links.Part].Pairs(e.Links.File) {
				if ranked(from, to) && !yield(from, to) {
					return
				}
			}
		}
	})
	d.Ranks, d.Ranked = edges.Ranks{Blob: u.w.Put(edges.RanksFormat, sections)}, d.Graph
}
