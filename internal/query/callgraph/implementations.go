package callgraph

import (
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
)

// Implementations returns an edge to nodes[0] from each of its subtypes or overrides, at any depth.
// The edge stands at the line that names the subtype or override.
func (g *Graph) Implementations(nodes []Node) []Edge {
	target := nodes[0]
	found, kind := g.Overrides(nodes), facts.Dispatch
	if g.Record(target).Kind.IsType() {
		kind = facts.Inherits
		conforming := g.conforming(target)
		heirs := closure(slices.Concat(nodes, conforming), g.InOfKind(facts.Inherits), func(e Edge) (Node, bool) {
			return e.From, true
		})
		found = slices.Concat(conforming, heirs)
	}
	return g.ordered(lists.Map(found, func(n Node) Edge {
		return Edge{From: n, To: target, Owner: n.File, Line: g.Record(n).Line, Kind: kind}
	}))
}

// conforming returns the types that implement an interface without naming it, as Go's do: the owners of the methods
// that it dispatches to, if they have its other methods too.
func (g *Graph) conforming(iface Node) []Node {
	if !g.Record(iface).Is(facts.Interface) || !g.Conventions(iface.File).ImplicitInterfaces {
		return nil
	}
	var types []Node
	provided := map[Node]map[string]bool{}
	required := map[string]bool{}
	for _, method := range g.Within(append(g.Supertypes(iface), iface)) {
		if g.Record(method).Kind != facts.Method {
			continue
		}
		name := g.Brief(method).Name
		required[name] = true
		for _, t := range g.providers(method) {
			if provided[t] == nil {
				provided[t] = map[string]bool{}
				types = append(types, t)
			}
			provided[t][name] = true
		}
	}
	return lists.Filter(types, func(t Node) bool { return len(provided[t]) == len(required) })
}

// providers returns the types that declare an implementation of an interface's method, or embed one that does.
func (g *Graph) providers(method Node) []Node {
	var types []Node
	for _, override := range g.Overrides([]Node{method}) {
		if owner, ok := g.Owner(override); ok {
			types = slices.Concat(types, []Node{owner}, g.Subtypes(owner))
		}
	}
	return types
}

// Shadowed returns the members of supertypes that have a member's name, and that do not dispatch to it:
// class attributes and class methods. A use that is bound to one of them may reach the member all the same.
func (g *Graph) Shadowed(member Node) []Node {
	class, ok := g.Owner(member)
	if !ok || g.Record(member).Is(facts.Constructor) {
		return nil
	}
	name := g.Brief(member).Name
	overridden := g.Overridden([]Node{member})
	var shadowed []Node
	for _, base := range g.Supertypes(class) {
		for other := range g.Children(base) {
			if g.IsNamed(other, name) && !slices.Contains(overridden, other) {
				shadowed = append(shadowed, other)
			}
		}
	}
	return shadowed
}
