package callgraph

import (
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
)

// throughShapes returns the calls of same-named interface methods, in languages
// where a class or an object fits an interface without naming it.
func (g *Graph) throughShapes(nodes []Node) []Edge {
	candidates := lists.Filter(nodes, g.mayFitByShape)
	if len(candidates) == 0 {
		return nil
	}
	known := append(g.Overridden(nodes), nodes...)
	var sites []Edge
	familyAndName := func(n Node) string { return g.Family(n.File) + " " + g.Brief(n).Name }
	for _, n := range lists.UniqueBy(candidates, familyAndName) {
		for _, method := range g.NamedExactly(n.File.Corpus, g.Brief(n).Name) {
			if g.Family(method.File) == g.Family(n.File) && !slices.Contains(known, method) && g.inInterface(method) {
				sites = append(sites, g.InOfKind(facts.Call)(method)...)
			}
		}
	}
	return sites
}

func (g *Graph) mayFitByShape(n Node) bool {
	d := g.Record(n)
	language := g.Langs.Named(g.Lang(n.File))
	isDuckTyped := language != nil && language.Rules != nil && language.Rules.DuckTyped
	return isDuckTyped && d.Kind == facts.Method && !d.Is(facts.Constructor) && !g.inInterface(n)
}

func (g *Graph) inInterface(n Node) bool {
	owner, ok := g.Owner(n)
	return ok && g.Record(owner).Is(facts.Interface)
}

// throughFallbacks returns the calls bound to a namesake in files that import
// one of nodes and never use it, as "try: import fast, except: import slow" does.
func (g *Graph) throughFallbacks(nodes []Node) []Edge {
	var sites []Edge
	for _, n := range nodes {
		if n.IsModule() || g.Record(n).Parent != 0 || !g.Conventions(n.File).FallbackImports {
			continue
		}
		in := g.In(n)
		for _, imported := range in {
			uses := func(e Edge) bool { return e.Owner == imported.Owner && Counts(e) }
			if imported.Kind != facts.Import || slices.ContainsFunc(in, uses) {
				continue
			}
			for _, rival := range g.Own(Node{File: imported.Owner}, facts.Import) {
				isNamesake := !rival.To.IsModule() && g.IsNamed(rival.To, g.Brief(n).Name)
				if isNamesake && !slices.Contains(nodes, rival.To) {
					inImporter := func(e Edge) bool { return e.Owner == imported.Owner }
					sites = append(sites, lists.Filter(g.InOfKind(facts.Call)(rival.To), inImporter)...)
				}
			}
		}
	}
	return sites
}
