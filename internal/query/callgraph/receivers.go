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
	// A subclass with several bases may be declared as any of them.
	heirs := slices.Concat(g.parts(class), g.Subtypes(class))
	types := slices.Concat(heirs, g.supertypes(heirs))
	names := make(map[string]bool, len(types))
	for _, t := range types {
		names[g.Brief(t).Name] = true
	}
	return names
}

// supertypes returns what any of classes inherits from, in any of its parts.
func (g *Graph) supertypes(classes []Node) []Node {
	findBases := func(class Node) []Edge {
		var edges []Edge
		for _, part := range g.parts(class) {
			edges = append(edges, g.Own(part, facts.Inherits)...)
		}
		return edges
	}
	bases := func(class Node) []Edge { return g.memo.bases.get(class, findBases) }
	return closure(classes, bases, func(e Edge) (Node, bool) { return e.To, true })
}

// parts lists the definitions of a class that is partial or reopened, class among them.
func (g *Graph) parts(class Node) []Node {
	return g.memo.classParts.get(class, func(Node) []Node {
		namesakes := g.NamedExactly(class.File.Corpus, g.Brief(class).Name)
		others := lists.Filter(namesakes, func(n Node) bool {
			return n != class && corpus.Dotted(g.Name(n)) == corpus.Dotted(g.Name(class))
		})
		return append(others, class)
	})
}
