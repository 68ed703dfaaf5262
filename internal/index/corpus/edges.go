package corpus

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/index/edges"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
)

// An Edge is one site: Line is in the file Owner. See resolve.Edge.
// To is unset for facts.Unbound, facts.Registered and facts.Limit.
type Edge struct {
	From, To Node
	Owner    File
	Name     string
	Line     int32
	Kind     facts.EdgeKind
}

// Bound reports whether the edge is a use of one definition by another.
func (e Edge) Bound() bool { return edges.Bound(e.Kind) }

func targetless(k facts.EdgeKind) bool {
	return k == facts.Unbound || k == facts.Registered || k == facts.Limit
}

// Out returns the edges of every kind that leave a definition, by file and line.
func (v *View) Out(n Node) []Edge {
	return v.collect(v.linksAt(n), (*edges.File).Out, v.Record(n).ID, nil)
}

// OutOfKind is Out for one kind, at little cost for the others.
func (v *View) OutOfKind(kind facts.EdgeKind) func(Node) []Edge {
	return func(n Node) []Edge { return v.collect(v.linksAt(n), outOfKind(kind), v.Record(n).ID, nil) }
}

func outOfKind(kind facts.EdgeKind) listing {
	return func(f *edges.File, id segment.NodeID) iter.Seq2[int32, edges.Edge] { return f.OutOfKind(id, kind) }
}

// In returns the edges that reach a definition, facts.Exports included, by file and line.
func (v *View) In(n Node) []Edge {
	return v.collect(v.linksAt(n), (*edges.File).In, v.Record(n).ID, nil)
}

// InOfKind is In for one kind, at little cost for the others.
func (v *View) InOfKind(kind facts.EdgeKind) func(Node) []Edge {
	list := func(f *edges.File, id segment.NodeID) iter.Seq2[int32, edges.Edge] { return f.InOfKind(id, kind) }
	return func(n Node) []Edge { return v.collect(v.linksAt(n), list, v.Record(n).ID, nil) }
}

// RunsIn yields the edges of In by owner and in no order, without finding their ends.
func (v *View) RunsIn(n Node) iter.Seq2[File, edges.Run] {
	return func(yield func(File, edges.Run) bool) {
		for _, links := range v.linksAt(n) {
			for number, run := range links.RunsIn(v.Record(n).ID) {
				if owner, live := links.Owner(number); live && !yield(owner, run) {
					return
				}
			}
		}
	}
}

// UsesInRepo counts the edges of In that the repository owns.
func (v *View) UsesInRepo(n Node) int {
	count := 0
	for owner, run := range v.RunsIn(n) {
		if owner.InRepo() {
			count += run.Len()
		}
	}
	return count
}

// Own returns the edges of one kind that leave a definition and belong to its own corpus.
func (v *View) Own(n Node, kind facts.EdgeKind) []Edge {
	return v.collect(v.linksOf(n.File.Corpus), outOfKind(kind), v.Record(n).ID, func(owner File, _ edges.Edge) bool {
		return owner.Corpus == n.File.Corpus
	})
}

// Unbound returns the calls of a name whose target is not known, in the
// repository and, for corpus above 0, in that package.
func (v *View) Unbound(corpus int32, name string) []Edge {
	return v.collect(v.linksOf(corpus), (*edges.File).In, edges.NameID(name), func(owner File, e edges.Edge) bool {
		return e.Kind == facts.Unbound && (owner.InRepo() || owner.Corpus == corpus)
	})
}

// AtLimit returns the repository's uses of a name at which the resolver reached one of its bounds.
func (v *View) AtLimit(name string) []Edge {
	return v.collect(v.linksOf(Repo), (*edges.File).In, edges.NameID(name), func(owner File, e edges.Edge) bool {
		return e.Kind == facts.Limit && owner.InRepo()
	})
}

// Group returns the facts.Registered edges of a corpus that have that name.
func (v *View) Group(corpus int32, name string) []Edge {
	return v.collect(v.linksOf(corpus), (*edges.File).In, edges.NameID(name), func(owner File, e edges.Edge) bool {
		return e.Kind == facts.Registered && owner.Corpus == corpus
	})
}

// linksAt returns all that may hold an edge of a node. No package knows the repository.
func (v *View) linksAt(n Node) []Links {
	all := v.linksOf(n.File.Corpus)
	if !n.File.InRepo() {
		for _, user := range v.Packages.Catalog().users(v.Record(n).ID) {
			if user != n.File.Corpus {
				all = append(all, v.Packages.Links(user))
			}
		}
	}
	return all
}

// linksOf returns the repository's edges, with those of a package.
func (v *View) linksOf(corpus int32) []Links {
	if corpus == Repo {
		return v.links
	}
	return append(slices.Clip(v.links), v.Packages.Links(corpus))
}

type listing func(*edges.File, segment.NodeID) iter.Seq2[int32, edges.Edge]

func (v *View) collect(all []Links, list listing, id segment.NodeID, keep func(File, edges.Edge) bool) []Edge {
	// Most lists are short, and one end of all their edges is the same.
	const remembered = 4
	var edges []Edge
	find := v.finder(remembered)
	for _, links := range all {
		for number, stored := range list(links.File, id) {
			owner, live := links.Owner(number)
			if !live || keep != nil && !keep(owner, stored) {
				continue
			}
			if e, ok := edgeOf(owner, stored, find); ok {
				edges = append(edges, e)
			}
		}
	}
	slices.SortStableFunc(
		edges,
		func(a, b Edge) int { return cmp.Or(CompareFiles(a.Owner, b.Owner), cmp.Compare(a.Line, b.Line)) },
	)
	return edges
}

// recentEnds is what a finder remembers on a pass over whole files.
const recentEnds = 64

// A finder is Find for an end of an edge that belongs to owner.
type finder func(owner File, id segment.NodeID) (Node, bool)

// finder has a small memory, since neighbouring edges share their ends, and looks first in the owner's segment and
// in the one that last had an end. In Linux, which has many, that takes a tenth off a context.
func (v *View) finder(remembered int) finder {
	recent := make([]struct {
		id   segment.NodeID
		node Node
	}, remembered)
	var lastFound File
	return func(owner File, id segment.NodeID) (Node, bool) {
		slot := &recent[id%segment.NodeID(len(recent))]
		if slot.id == id {
			return slot.node, true
		}
		n, ok := v.findBeside(owner, id)
		if !ok && lastFound != (File{}) {
			n, ok = v.findBeside(lastFound, id)
		}
		if !ok {
			n, ok = v.Find(id)
			lastFound = n.File
		}
		if ok {
			slot.id, slot.node = id, n
		}
		return n, ok
	}
}

func edgeOf(owner File, stored edges.Edge, find finder) (e Edge, ok bool) {
	e = Edge{Owner: owner, Name: stored.Name, Line: stored.Line, Kind: stored.Kind}
	e.From, ok = find(owner, stored.From)
	if ok && !targetless(e.Kind) {
		e.To, ok = find(owner, stored.To)
	}
	return e, ok
}

// Edges yields every edge that the files of a corpus own, by file.
func (v *View) Edges(corpus int32) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		find := v.finder(recentEnds)
		for owner, stored := range v.stored(corpus) {
			for _, s := range stored {
				if e, ok := edgeOf(owner, s, find); ok && !yield(e) {
					return
				}
			}
		}
	}
}

func (v *View) stored(corpus int32) iter.Seq2[File, []edges.Edge] {
	return func(yield func(File, []edges.Edge) bool) {
		if corpus == Repo {
			for f := range v.Files(0, "") {
				place := v.repo.snapshot.Entry(f.ID).Links
				if place != repostore.Nowhere && !yield(f, v.links[place.Part].Edges(place.File)) {
					return
				}
			}
			return
		}
		links := v.Packages.Links(corpus)
		for id := range links.Owners() {
			if !yield(File{Corpus: corpus, ID: id}, links.Edges(id)) {
				return
			}
		}
	}
}

// Fault returns the error that the resolver's own code met in a file, if any. It left a call unbound.
func (v *View) Fault(f File) error {
	if fault, ok := v.faults.Load(f); ok {
		return fmt.Errorf("%s: %w", v.Path(f), fault.(error))
	}
	return nil
}

// Resolve finds the edges that belong to a file, in the form in which they are stored.
func (v *View) Resolve(f File) edges.Set {
	result := v.resolver().Resolve(f)
	if result.Fault != nil {
		v.faults.Store(f, result.Fault)
	}
	set := edges.Set{Edges: make([]edges.Edge, len(result.Edges)), Asked: result.Asked}
	own := v.Defs(f)
	id := func(n Node) segment.NodeID {
		if n.File == f {
			return own[n.Def].ID
		}
		return v.Record(n).ID
	}
	for i, e := range result.Edges {
		set.Edges[i] = edges.Edge{From: id(e.From), Name: e.Name, Line: e.Line, Kind: e.Kind}
		if targetless(e.Kind) {
			set.Edges[i].To = edges.NameID(e.Name)
		} else {
			set.Edges[i].To = id(e.To)
		}
	}
	return set
}

// findBeside is Find in the segment that holds a file.
func (v *View) findBeside(f File, id segment.NodeID) (Node, bool) {
	part := v.Corpus(f.Corpus).partOf(f.ID)
	def, ok := part.Find(id)
	if !ok {
		return Node{}, false
	}
	return part.node(f.Corpus, def)
}
