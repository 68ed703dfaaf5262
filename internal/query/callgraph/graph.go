// Package callgraph reads an index's edges as a call graph: who uses what, through
// which interface, and by which way one definition reaches another.
package callgraph

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/files/role"
	"github.com/lode/lode/internal/index/corpus"
)

// The graph's parts are those of the index.
type (
	Node = corpus.Node
	Edge = corpus.Edge
)

// A Graph serves one query on one goroutine.
type Graph struct {
	*corpus.View
	memo memos
}

// New returns the graph of v.
func New(v *corpus.View) *Graph { return &Graph{View: v} }

// Counts reports whether an edge makes its ends neighbours. An import joins
// modules only: to import a function is not yet to use it.
func Counts(e Edge) bool { return e.Bound() && (e.Kind != facts.Import || e.To.IsModule()) }

// Definitions divides nodes into those that a user thinks of as one
// definition: overloads, accessors, stubs and variants for other platforms,
// which share a full name and a folder. Each set starts with one that has a
// body, and gains the declarations that stand for it.
func (g *Graph) Definitions(nodes []Node) [][]Node {
	var sets [][]Node
	setOf := map[identity]int{}
	for _, n := range nodes {
		id := g.identify(g.body(n))
		if _, known := setOf[id]; !known {
			setOf[id] = len(sets)
			sets = append(sets, nil)
		}
		sets[setOf[id]] = append(sets[setOf[id]], n)
	}
	if len(nodes) == 1 && !nodes[0].IsModule() {
		sets[0] = append(sets[0], g.counterparts(nodes[0])...)
	}
	for _, set := range sets {
		if withBody := slices.IndexFunc(set, g.hasBody); withBody > 0 {
			set[0], set[withBody] = set[withBody], set[0]
		}
	}
	return sets
}

// An identity is what the nodes of one definition share.
type identity struct {
	corpus    int32
	dir, name string
}

func (g *Graph) identify(n Node) identity {
	return identity{n.File.Corpus, path.Dir(g.Path(n.File)), g.Name(n)}
}

func (g *Graph) hasBody(n Node) bool { return !g.Record(n).Is(facts.Declaration) }

// counterparts returns the declarations of n or, if n is one, all else of its identity.
func (g *Graph) counterparts(n Node) []Node {
	id := g.identify(n)
	return lists.Filter(g.Named(n.File.Corpus, g.Brief(n).Name), func(other Node) bool {
		bothBodies := g.hasBody(n) && g.hasBody(other)
		return other != n && !bothBodies && g.identify(other) == id && !g.inCompanions(n, other)
	})
}

// inCompanions reports whether a and b are members of two types that share a name and a file.
func (g *Graph) inCompanions(a, b Node) bool {
	parentA := g.Brief(a).Parent
	parentB := g.Brief(b).Parent
	return a.File == b.File && parentA > 0 && parentB > 0 && parentA != parentB
}

// body returns the one definition that a prototype leads to, wherever that lies, or else n.
func (g *Graph) body(n Node) Node {
	if g.hasBody(n) {
		return n
	}
	if edges := lists.Filter(g.Out(n), g.declares); len(edges) == 1 {
		return edges[0].To
	}
	return n
}

// Mention reports whether an edge only names a variable, a field or a type, and so runs nothing.
func (g *Graph) Mention(e Edge) bool {
	return e.Kind == facts.Reference && !g.Record(e.To).Kind.IsCallable()
}

// Callers returns the distinct definitions that use any of nodes, the most telling first.
func (g *Graph) Callers(nodes ...Node) []Node {
	return g.ends(nodes, g.In, func(e Edge) (Node, bool) { return e.From, Counts(e) && !g.declares(e) })
}

// declares reports whether e leads from a prototype to its body, which is no use of it.
func (g *Graph) declares(e Edge) bool {
	if e.Kind != facts.Reference || !g.Record(e.From).Is(facts.Declaration) {
		return false
	}
	return g.IsNamed(e.From, g.Brief(e.To).Name)
}

// Callees returns the distinct definitions that any of nodes uses, other than by a Mention, the most telling first.
func (g *Graph) Callees(nodes ...Node) []Node {
	return g.ends(nodes, g.Out, func(e Edge) (Node, bool) {
		return e.To, Counts(e) && !g.Mention(e) && !g.declares(e)
	})
}

func (g *Graph) ends(nodes []Node, edges func(Node) []Edge, end func(Edge) (Node, bool)) []Node {
	var found []Node
	for _, n := range nodes {
		for _, e := range edges(n) {
			if other, ok := end(e); ok {
				found = append(found, other)
			}
		}
	}
	slices.SortFunc(found, corpus.Compare)
	return testsLast(g, slices.Compact(found), func(n Node) Node { return n })
}

// testsLast orders the repository's code before its tests, and those before packages.
func testsLast[T any](g *Graph, items []T, node func(T) Node) []T {
	const product, tests, packages = 0, 1, 2
	groups := lists.Map(items, func(item T) uint8 {
		switch n := node(item); {
		case !n.File.InRepo():
			return packages
		case g.InTests(n):
			return tests
		}
		return product
	})
	sorted := slices.Grow([]T(nil), len(items))
	for _, wanted := range []uint8{product, tests, packages} {
		for i, group := range groups {
			if group == wanted {
				sorted = append(sorted, items[i])
			}
		}
	}
	return sorted
}

// InTests reports whether n stands in a file of tests, in a test, or in a module of tests within its file, as in Rust.
func (g *Graph) InTests(n Node) bool { return g.memo.inTests.get(n, g.findInTests) }

func (g *Graph) findInTests(n Node) bool {
	if g.memo.testFiles.get(n.File, func(f corpus.File) bool { return role.IsTest(g.Path(f)) }) {
		return true
	}
	defs := g.Defs(n.File)
	for at := n; !at.IsModule(); at.Def = defs[at.Def].Parent {
		if defs[at.Def].Is(facts.Test) {
			return true
		}
	}
	outermost, _, _ := strings.Cut(g.Brief(n).Owner, ".")
	return outermost == "tests"
}

// Peers returns the definitions that are registered together with any of nodes, in the order of the text.
func (g *Graph) Peers(nodes ...Node) []Node {
	var peers []Node
	for _, n := range nodes {
		for _, e := range g.OutOfKind(facts.Registered)(n) {
			for _, peer := range g.Group(e.Owner.Corpus, e.Name) {
				if !slices.Contains(nodes, peer.From) {
					peers = append(peers, peer.From)
				}
			}
		}
	}
	slices.SortFunc(peers, corpus.Compare)
	return slices.Compact(peers)
}

// Children yields the definitions that stand directly inside n.
func (g *Graph) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		defs := g.Defs(n.File)
		for i := n.Def + 1; int(i) < len(defs) && defs[i].Start <= defs[n.Def].End; i++ {
			if defs[i].Parent == n.Def && !yield(Node{File: n.File, Def: i}) {
				return
			}
		}
	}
}

// Owner returns the class or type that a member belongs to, wherever that is declared.
func (g *Graph) Owner(n Node) (Node, bool) {
	d := g.Brief(n)
	parent := Node{File: n.File, Def: d.Parent}
	if d.Parent > 0 && g.Record(parent).Kind.IsType() {
		return parent, true
	}
	if d.Kind != facts.Method || d.Owner == "" {
		return Node{}, false
	}
	fullName := corpus.Dotted(g.Name(n))
	for _, t := range g.Named(n.File.Corpus, corpus.LastPart(d.Owner)) {
		if g.Record(t).Kind.IsType() && corpus.Dotted(g.Name(t)+"."+d.Name) == fullName {
			return t, true
		}
	}
	return Node{}, false
}

// NamedExactly returns the definitions of a corpus that have a name, in the same case.
func (g *Graph) NamedExactly(in int32, name string) []Node {
	return lists.Filter(g.Named(in, name), func(n Node) bool { return g.IsNamed(n, name) })
}

// Family names the group of languages whose files can call into f.
func (g *Graph) Family(f corpus.File) string {
	if l := g.Langs.Named(g.Lang(f)); l != nil && l.Rules != nil {
		return l.Rules.Family
	}
	return ""
}
