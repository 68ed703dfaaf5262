package callgraph

import (
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
)

// reaches returns a test of whether a use of the method base may run override. It cannot where its receiver is of a
// class that inherits base, and no object is both of that class and of the override's.
func (g *Graph) reaches(base, override Node) func(site Edge) bool {
	var receivers map[string]bool
	worked := false
	return func(site Edge) bool {
		if site.Name == "" {
			return true
		}
		if !worked {
			receivers = g.possibleReceivers(base, override)
			worked = true
		}
		return receivers == nil || receivers[site.Name]
	}
}

// possibleReceivers names the types that an object which runs override may be declared as.
// It is nil where the graph does not show how the override's class comes by base, as for an anonymous class.
func (g *Graph) possibleReceivers(base, override Node) map[string]bool {
	class, ok := g.Owner(override)
	baseClass, baseOK := g.Owner(base)
	if !ok || !baseOK || g.Record(override).Is(facts.Local) && !g.Record(class).Is(facts.Local) {
		return nil
	}
	names := g.memo.declarable.get(class, g.declarableAs)
	if !names[g.Brief(baseClass).Name] {
		return nil
	}
	return names
}

// declarableAs names the types that an object of class, or of a subclass, may be declared as.
func (g *Graph) declarableAs(class Node) map[string]bool {
	names := map[string]bool{}
	g.memo.visits++
	var visit func(t *typeNode)
	visit = func(t *typeNode) {
		if t.visit == g.memo.visits {
			return
		}
		t.visit = g.memo.visits
		names[t.name] = true
		for _, base := range g.basesOf(t) {
			visit(base)
		}
	}
	// A subclass with several bases may be declared as any of them.
	for _, heir := range slices.Concat(g.parts(class), g.Subtypes(class)) {
		visit(g.typeNode(heir))
	}
	return names
}

// A typeNode is a class in the part of the hierarchy that a query has read. The overrides of one method share most
// of it; to keep it takes a twentieth off the refs of foldRight in typelevel/cats.
type typeNode struct {
	Node
	name string
	// bases are those of all its parts, once hasBases is set.
	bases    []*typeNode
	hasBases bool
	// visit is the number of the last search that came by.
	visit int
}

func (g *Graph) typeNode(class Node) *typeNode {
	return g.memo.types.get(class, func(Node) *typeNode { return &typeNode{Node: class, name: g.Brief(class).Name} })
}

func (g *Graph) basesOf(t *typeNode) []*typeNode {
	if !t.hasBases {
		t.hasBases = true
		for _, part := range g.parts(t.Node) {
			for _, e := range g.Own(part, facts.Inherits) {
				t.bases = append(t.bases, g.typeNode(e.To))
			}
		}
	}
	return t.bases
}

// parts lists the definitions of a class that is partial or reopened, class among them.
func (g *Graph) parts(class Node) []Node {
	others := lists.Filter(g.NamedExactly(class.File.Corpus, g.typeNode(class).name), func(n Node) bool {
		isBeside := n.File == class.File && g.Record(n).Parent == g.Record(class).Parent
		return n != class && (isBeside || corpus.Dotted(g.Name(n)) == corpus.Dotted(g.Name(class)))
	})
	return append(others, class)
}
