package callgraph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
)

// Uses returns the sites that use a definition, given as its nodes. A site's
// To is not one of them where it calls a method that the definition overrides,
// and then its Kind is facts.Dispatch, or where it calls a class whose
// constructor the definition is.
func (g *Graph) Uses(nodes []Node) []Edge {
	// ordered makes a copy, so the many overrides of a method can gather their sites in one place. It saves 2% in cats.
	sites := g.memo.gathered[:0]
	defer func() { g.memo.gathered = sites }()
	add := func(target Node, keep func(*Edge) bool) {
		for _, e := range g.memo.edgesIn.get(target, g.In) {
			// A package's own use of its interface says nothing about another corpus.
			home := nodes[0].File.Corpus
			foreign := !e.Owner.InRepo() && e.Owner.Corpus != home && target.File.Corpus != home
			if Counts(e) && e.Kind != facts.Dispatch && !foreign && keep(&e) {
				sites = append(sites, e)
			}
		}
	}
	for _, n := range nodes {
		add(n, func(*Edge) bool { return true })
		for _, class := range g.Instantiated(n) {
			add(class, func(e *Edge) bool { return e.Kind == facts.Call })
		}
	}
	for _, base := range g.Overridden(nodes) {
		reaches := g.reaches(base, nodes[0])
		add(base, func(e *Edge) bool {
			e.Kind = facts.Dispatch
			return reaches(*e) && !g.memo.superCalls.get(*e, g.callsSuper)
		})
	}
	return g.ordered(sites)
}

// ordered sorts sites by place, tests last, and keeps one of those that a line repeats.
func (g *Graph) ordered(sites []Edge) []Edge {
	slices.SortStableFunc(sites, func(a, b Edge) int {
		return cmp.Or(corpus.CompareFiles(a.Owner, b.Owner), cmp.Compare(a.Line, b.Line))
	})
	distinct := sites[:0]
	lineStart := 0
	for _, e := range sites {
		if lineStart < len(distinct) && (distinct[lineStart].Owner != e.Owner || distinct[lineStart].Line != e.Line) {
			lineStart = len(distinct)
		}
		if !slices.Contains(distinct[lineStart:], e) {
			distinct = append(distinct, e)
		}
	}
	return testsLast(g, distinct, func(e Edge) Node { return e.From })
}

// callsSuper reports whether an override calls the method that it replaces, which never dispatches.
func (g *Graph) callsSuper(e Edge) bool {
	target := g.Brief(e.To)
	if !g.IsNamed(e.From, target.Name) || target.Is(facts.Declaration) {
		return false
	}
	return g.Facts(e.Owner).CallsWithoutDispatch(e.Line, corpus.LastPart(target.Owner), target.Name)
}

// Overridden returns the interface and base methods that dispatch to any of nodes, nearest first.
func (g *Graph) Overridden(nodes []Node) []Node {
	find := func(n Node) []Edge { return lists.Filter(g.InOfKind(facts.Dispatch)(n), g.overrides) }
	edges := func(n Node) []Edge { return g.memo.overridden.get(n, find) }
	return closure(nodes, edges, func(e Edge) (Node, bool) { return e.From, true })
}

// Overrides returns the methods that any of nodes dispatches to, nearest first.
func (g *Graph) Overrides(nodes []Node) []Node {
	return closure(nodes, g.OutOfKind(facts.Dispatch), func(e Edge) (Node, bool) { return e.To, g.overrides(e) })
}

// overrides leaves out the other sorts of dispatch: from a class to its constructor,
// and from a variable or an alias to
// what it holds.
func (g *Graph) overrides(e Edge) bool {
	if e.Kind != facts.Dispatch {
		return false
	}
	if e.Name == facts.Replaces {
		return true
	}
	from, to := g.Brief(e.From), g.Brief(e.To)
	isVariable := from.Kind == facts.Variable && !from.Is(facts.Field)
	isAlias := from.Owner == to.Owner && from.Name != to.Name
	return !isVariable && !isAlias && !to.Is(facts.Constructor)
}

// Subtypes returns the classes and types that inherit from n, nearest first.
func (g *Graph) Subtypes(n Node) []Node {
	heirs := func(class Node) []Edge { return g.memo.heirs.get(class, g.InOfKind(facts.Inherits)) }
	return closure([]Node{n}, heirs, func(e Edge) (Node, bool) { return e.From, true })
}

// Instantiated returns the classes whose instances a constructor sets up: its
// own, and the subclasses that inherit it. It is empty for anything else.
func (g *Graph) Instantiated(n Node) []Node {
	if !g.Record(n).Is(facts.Constructor) {
		return nil
	}
	class, ok := g.Owner(n)
	if !ok {
		return nil
	}
	heirs := closure([]Node{class}, g.InOfKind(facts.Inherits), func(e Edge) (Node, bool) {
		return e.From, !g.hasConstructor(e.From)
	})
	return append([]Node{class}, heirs...)
}

func (g *Graph) hasConstructor(class Node) bool {
	for member := range g.Children(class) {
		if g.Record(member).Is(facts.Constructor) {
			return true
		}
	}
	return false
}

// closure returns what follow leads to from starts in any number of steps, without starts.
func closure(starts []Node, edges func(Node) []Edge, follow func(Edge) (Node, bool)) []Node {
	all := slices.Clone(starts)
	seen := map[Node]bool{}
	for _, n := range starts {
		seen[n] = true
	}
	for i := 0; i < len(all); i++ {
		for _, e := range edges(all[i]) {
			if n, ok := follow(e); ok && !seen[n] {
				seen[n] = true
				all = append(all, n)
			}
		}
	}
	return all[len(starts):]
}

// Guesses returns the calls that bear the name of any of nodes, in a language
// that could reach it, and whose target is not known, or is an interface that it
// may fit, or a namesake that is imported as its alternative.
func (g *Graph) Guesses(nodes []Node) []Edge {
	type question struct {
		corpus       int32
		name, family string
	}
	sites := append(g.throughShapes(nodes), g.throughFallbacks(nodes)...)
	asked := map[question]bool{}
	for _, n := range nodes {
		if class, ok := g.Owner(n); ok && g.Record(n).Is(facts.Constructor) {
			n = class
		}
		q := question{n.File.Corpus, g.Brief(n).Name, g.Family(n.File)}
		if n.IsModule() || asked[q] {
			continue
		}
		asked[q] = true
		for _, e := range g.Unbound(q.corpus, q.name) {
			if g.Family(e.Owner) == q.family {
				sites = append(sites, e)
			}
		}
	}
	return g.ordered(sites)
}

// Made returns the sites in the text of nodes, what is nested in them included:
// those that are bound, apart from them each Mention, and the calls that are not bound.
func (g *Graph) Made(nodes []Node) (bound, mentions, unbound []Edge) {
	for _, n := range g.Within(nodes) {
		for _, e := range g.Out(n) {
			switch {
			case g.Mention(e):
				mentions = append(mentions, e)
			case Counts(e) && (e.Kind != facts.Dispatch || g.overrides(e) && slices.Contains(nodes, n)):
				bound = append(bound, e)
			case e.Kind == facts.Unbound:
				unbound = append(unbound, e)
			}
		}
	}
	return g.ordered(bound), g.ordered(mentions), g.ordered(unbound)
}

// Within returns nodes and all the definitions that stand inside them.
func (g *Graph) Within(nodes []Node) []Node {
	all := slices.Clone(nodes)
	for i := 0; i < len(all); i++ {
		all = slices.AppendSeq(all, g.Children(all[i]))
	}
	return all
}

// Importers returns the imports of a module, or of anything that it defines.
// For another definition it returns the imports of that one by name, and those
// of its module in the files that use it.
func (g *Graph) Importers(nodes []Node) []Edge {
	var sites []Edge
	listed := map[place]bool{}
	add := func(target Node, keep func(corpus.File) bool) {
		for _, e := range g.InOfKind(facts.Import)(target) {
			at := place{e.Owner, e.Line}
			if !listed[at] && keep(e.Owner) {
				listed[at] = true
				sites = append(sites, e)
			}
		}
	}
	all := func(corpus.File) bool { return true }
	for _, n := range nodes {
		add(n, all)
		if n.IsModule() {
			for child := range g.Children(n) {
				add(child, all)
			}
		}
	}
	named := map[corpus.File]bool{}
	for _, e := range sites {
		named[e.Owner] = true
	}
	covered := map[Node]bool{}
	for _, n := range nodes {
		if covered[n] {
			continue
		}
		users := map[corpus.File]bool{}
		for owner := range g.RunsIn(n) {
			users[owner] = !named[owner]
		}
		for _, module := range g.module(n.File) {
			covered[module] = n.IsModule()
			if n.IsModule() {
				add(module, all)
			} else {
				add(module, func(f corpus.File) bool { return users[f] })
			}
		}
	}
	return g.ordered(sites)
}

// module returns the files that form one module with f, as those of a Go package do, or a Python file and its stub.
func (g *Graph) module(f corpus.File) []Node {
	file := g.Path(f)
	dir := file[:strings.LastIndexByte(file, '/')+1]
	prefix := strings.TrimSuffix(file, path.Ext(file))
	if g.Conventions(f).FolderIsModule {
		prefix = dir
	}
	var nodes []Node
	for other := range g.Files(f.Corpus, prefix) {
		sameFolder := !strings.Contains(g.Path(other)[len(dir):], "/")
		if sameFolder && g.Lang(other) == g.Lang(f) && g.ModuleName(other) == g.ModuleName(f) {
			nodes = append(nodes, Node{File: other})
		}
	}
	return nodes
}
