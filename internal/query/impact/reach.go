package impact

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/graphalg"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
)

// MaxSteps is how many definitions beyond the seeds are followed.
// It keeps a change to a kernel's allocator from taking minutes.
const MaxSteps = 50_000

// Reach is what leads to some definitions.
type Reach struct {
	// Steps holds the seeds and all that reaches them by bound edges, nearest first.
	Steps []callgraph.Step
	// Tests are nearest first, with the guesses last.
	Tests []Test
	// Cut is set if the search stopped at MaxSteps.
	Cut bool
}

// A Test is a test case, or a file of them.
type Test struct {
	Node callgraph.Node
	// Guess is set if the way to it passes a link that is not bound.
	Guess bool
}

// Seeds are where a search starts.
type Seeds struct {
	// Bound have changed for certain, and Guessed may have.
	Bound, Guessed []callgraph.Node
	// New are those of Bound that did not exist before.
	New []callgraph.Node
}

// Follow finds what reaches seeds in the repository.
func Follow(ctx context.Context, g *callgraph.Graph, seeds Seeds) (Reach, error) {
	f := follower{g: g, seeds: setOf(seeds.Bound), isNew: setOf(seeds.New), users: map[callgraph.Node][]callgraph.Edge{}}
	bound := f.search(ctx, seeds.Bound, f.bound)
	var withGuesses []callgraph.Step
	// After a cut all tests are to be run, so guesses would add nothing.
	if !f.cut {
		withGuesses = f.search(ctx, slices.Concat(seeds.Bound, seeds.Guessed), func(n callgraph.Node) []callgraph.Edge {
			return slices.Concat(f.bound(n), f.guessed(n))
		})
	}
	tests := slices.Concat(f.testsAlong(bound, false), f.testsAlong(withGuesses, true))
	tests = lists.UniqueBy(tests, func(t Test) callgraph.Node { return t.Node })
	return Reach{Steps: f.withLinks(bound), Tests: tests, Cut: f.cut}, ctx.Err()
}

func setOf(nodes []callgraph.Node) map[callgraph.Node]bool {
	set := map[callgraph.Node]bool{}
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

type follower struct {
	g            *callgraph.Graph
	seeds, isNew map[callgraph.Node]bool
	// users remembers the results of bound.
	users map[callgraph.Node][]callgraph.Edge
	cut   bool
}

// search walks backwards from seeds, along the edges that usersOf gives.
func (f *follower) search(
	ctx context.Context, seeds []callgraph.Node, usersOf func(callgraph.Node) []callgraph.Edge,
) []callgraph.Step {
	next := func(n callgraph.Node) iter.Seq2[callgraph.Node, callgraph.Edge] {
		return func(yield func(callgraph.Node, callgraph.Edge) bool) {
			for _, e := range usersOf(n) {
				if !isLink(e) && !yield(e.From, e) {
					return
				}
			}
		}
	}
	left := len(seeds) + MaxSteps
	return graphalg.Search(seeds, 0, next, func(callgraph.Node) bool {
		left--
		f.cut = f.cut || left == 0
		return left == 0 || ctx.Err() != nil
	})
}

// bound returns the edges that reach n for certain. What is nested in a function, and a type's data, are part of it.
func (f *follower) bound(n callgraph.Node) []callgraph.Edge {
	edges, ok := f.users[n]
	if ok {
		return edges
	}
	g, d := f.g, f.g.Record(n)
	if !n.IsModule() {
		edges = g.Uses(g.Definitions([]callgraph.Node{n})[0])
	} else if f.seeds[n] {
		edges = g.Importers([]callgraph.Node{n})
	}
	if n.IsModule() {
		edges = append(edges, g.InOfKind(facts.Render)(n)...)
	}
	// To declare a route does not run its handler, and all tests load the declarations.
	edges = slices.DeleteFunc(edges, func(e callgraph.Edge) bool { return e.Kind == facts.Route })
	// From a package's definition, the way may lead through that package to the repository.
	edges = lists.Filter(edges, func(e callgraph.Edge) bool {
		return e.From.File.InRepo() || e.From.File.Corpus == n.File.Corpus
	})
	if d.Parent > 0 && (d.Is(facts.Local) || d.Kind == facts.Variable) {
		parent := callgraph.Node{File: n.File, Def: d.Parent}
		edges = append(edges, callgraph.Edge{From: parent, To: n, Owner: n.File, Line: d.Line, Kind: facts.Reference})
	}
	f.users[n] = edges
	return edges
}

// guessed returns the edges that may reach n: unbound calls of its name and,
// for what the language or a library calls, whatever it comes with.
func (f *follower) guessed(n callgraph.Node) []callgraph.Edge {
	g := f.g
	switch {
	case g.Record(n).Is(facts.Test) || !n.File.InRepo():
		return nil
	case n.IsModule():
		// Its top level may run the change, or only re-export it to whoever imports the file.
		return append(g.Importers([]callgraph.Node{n}), g.GuessedTargets([]callgraph.Node{n})...)
	}
	edges := append(f.unboundCalls(n), g.GuessedTargets([]callgraph.Node{n})...)
	unused := len(f.bound(n)) == 0 && len(g.InOfKind(facts.Route)(n)) == 0
	if owner, isMember := g.Owner(n); isMember {
		// Something must call an old method that nothing names. A new one, as after a rename, may just be unused.
		if unused && (!f.isNew[n] || f.decorated(n)) || f.calledImplicitly(n) {
			edges = append(edges, callgraph.Edge{From: owner, To: n})
		}
		return edges
	}
	if unused && len(edges) == 0 && f.runsWithModule(n) && !g.InTests(n) {
		return []callgraph.Edge{{From: corpus.ModuleOf(n.File), To: n}}
	}
	return edges
}

// unboundCalls returns the calls of n's name whose target is not known, unless they most likely mean something else.
func (f *follower) unboundCalls(n callgraph.Node) []callgraph.Edge {
	g, d := f.g, f.g.Brief(n)
	likelyBuiltIn := g.Langs.Named(g.Lang(n.File)).HasBuiltinMethod(d.Name) && len(f.bound(n)) > 0 && !f.seeds[n]
	if d.Is(facts.Local) || likelyBuiltIn {
		return nil
	}
	edges := g.Guesses([]callgraph.Node{n})
	if class, isMember := g.Owner(n); isMember && f.isOnlyRouted(class, n) {
		return f.callsOnSelf(class, d.Name, edges)
	}
	if d.Kind != facts.Function {
		return edges
	}
	// x.f() is some method far more often than a module's function.
	return slices.DeleteFunc(edges, func(e callgraph.Edge) bool {
		return strings.Contains(g.Line(e.Owner, e.Line), "."+d.Name)
	})
}

// calledImplicitly reports whether the language or a library calls n without naming it in the repository.
func (f *follower) calledImplicitly(n callgraph.Node) bool {
	name := f.g.Brief(n).Name
	conventions := f.g.Conventions(n.File)
	if conventions.IsSpecial(name) || conventions.IsStandardMethod(name) {
		return true
	}
	inPackage := func(base callgraph.Node) bool { return !base.File.InRepo() }
	return slices.ContainsFunc(f.g.Overridden([]callgraph.Node{n}), inPackage)
}

// runsWithModule reports whether to load n's module may be enough to have n called.
func (f *follower) runsWithModule(n callgraph.Node) bool {
	isInitializer := f.g.IsNamed(n, f.g.Conventions(n.File).Initializer)
	return isInitializer || f.calledImplicitly(n) || f.decorated(n)
}

func (f *follower) decorated(n callgraph.Node) bool {
	return slices.ContainsFunc(f.g.Out(n), func(e callgraph.Edge) bool {
		return e.Kind == facts.Decorator || e.Kind == facts.Registered
	})
}
