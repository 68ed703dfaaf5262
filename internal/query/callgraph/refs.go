package callgraph

import (
	"cmp"
	"slices"

	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/segment"
	"github.com/lode/lode/internal/query/errs"
)

const (
	// guessShare is the part of a limit that is kept for the product's guesses: one in so many.
	guessShare = 5
	// maxNamesakes is for how many definitions of one name files are read in search of guesses.
	maxNamesakes = 8
)

// A Direction says which sites around a definition are wanted.
type Direction string

// The directions.
const (
	Callers         Direction = "callers"
	Callees         Direction = "callees"
	Importers       Direction = "importers"
	Implementations Direction = "implementations"
)

// ParseDirection takes "" for Callers.
func ParseDirection(name string) (Direction, error) {
	direction := cmp.Or(Direction(name), Callers)
	if !slices.Contains([]Direction{Callers, Callees, Importers, Implementations}, direction) {
		return "", errs.Usagef("the direction is callers, callees, importers or implementations, not %q", name)
	}
	return direction, nil
}

// Refs are the sites around a name. The root package's Refs documents the fields.
type Refs struct {
	Direction   Direction
	Definitions []DefinitionRefs
	Guesses     []Edge
}

// Count is the number of sites and guesses.
func (r Refs) Count() int {
	count := len(r.Guesses)
	for _, d := range r.Definitions {
		count += len(d.Sites)
	}
	return count
}

// DefinitionRefs are the bound sites of one definition.
type DefinitionRefs struct {
	// Nodes are its overloads and declarations.
	Nodes                     []Node
	Sites                     []Edge
	Implements, ImplementedBy []Node
	Mentions                  []Node
	Unbound                   []string
	Unseen                    string
}

// Refs finds the sites around each definition among nodes.
func (g *Graph) Refs(nodes []Node, direction Direction) Refs {
	sets := g.Definitions(nodes)
	isGenerated := func(set []Node) bool { return g.Flags(set[0].File)&segment.Generated != 0 }
	slices.SortStableFunc(sets, func(a, b []Node) int { return lists.FalseFirst(isGenerated(a), isGenerated(b)) })
	found := Refs{Direction: direction}
	for _, set := range sets {
		found.Definitions = append(found.Definitions, g.definitionRefs(set, direction))
	}
	if direction == Callers {
		found.Guesses = g.allGuesses(nodes, sets)
	}
	return found
}

func (g *Graph) definitionRefs(set []Node, direction Direction) DefinitionRefs {
	d := DefinitionRefs{Nodes: set}
	switch {
	case direction == Callees:
		sites, mentions, unbound := g.Made(set)
		d.Sites = sites
		d.Mentions = lists.Map(mentions, func(e Edge) Node { return e.To })
		d.Unbound = lists.Unique(lists.Map(unbound, func(e Edge) string { return e.Name }))
	case direction == Implementations:
		d.Sites = g.Implementations(set)
	case direction == Importers:
		d.Sites = g.Importers(set)
	case set[0].IsModule():
		d.Sites = g.ordered(append(g.Importers(set), g.Uses(set)...))
	default:
		d.Sites = g.Uses(set)
		d.Implements = g.Overridden(set)
		d.ImplementedBy = g.Overrides(set)
		if len(d.Sites) == 0 {
			d.Unseen = g.Unseen(set[0])
		}
	}
	return d
}

// allGuesses adds to the graph's own guesses those that only the text shows.
func (g *Graph) allGuesses(nodes []Node, sets [][]Node) []Edge {
	var fromText []Edge
	for _, set := range lists.Head(sets, maxNamesakes) {
		fromText = slices.Concat(fromText, g.UnboundReads(set[0]), g.ThroughUnfollowed(set[0]))
	}
	guesses := slices.Concat(g.Guesses(nodes), g.GuessedTargets(nodes), lists.Unique(fromText))
	return testsLast(g, guesses, func(e Edge) Node { return e.From })
}

// A Share says how many of each definition's sites, and of the guesses, fit in a limit.
type Share struct {
	Sites   []int
	Guesses int
}

// Share deals out a limit: first to the product's sites and guesses, then to those in tests and packages.
// The definitions take turns. A limit of 0 is none.
func (g *Graph) Share(r Refs, limit int) Share {
	allSites := lists.Map(r.Definitions, func(d DefinitionRefs) int { return len(d.Sites) })
	if limit <= 0 {
		return Share{Sites: allSites, Guesses: len(r.Guesses)}
	}
	productSites := lists.Map(r.Definitions, func(d DefinitionRefs) int { return g.countInProduct(d.Sites) })
	productGuesses := g.countInProduct(r.Guesses)

	share := Share{Sites: make([]int, len(r.Definitions)), Guesses: min(productGuesses, limit/guessShare)}
	left := limit - share.Guesses
	left = share.dealSites(productSites, left)
	left = share.dealGuesses(productGuesses, left)
	left = share.dealSites(allSites, left)
	share.dealGuesses(len(r.Guesses), left)
	return share
}

func (g *Graph) countInProduct(sites []Edge) int {
	return lists.Count(sites, func(e Edge) bool { return e.From.File.InRepo() && !g.InTests(e.From) })
}

// dealSites raises each definition's count towards what it wants, in turns, and returns what is left of the limit.
func (s *Share) dealSites(wanted []int, left int) int {
	for dealt := true; dealt; {
		dealt = false
		for i := range wanted {
			if left > 0 && s.Sites[i] < wanted[i] {
				s.Sites[i]++
				left--
				dealt = true
			}
		}
	}
	return left
}

func (s *Share) dealGuesses(wanted, left int) int {
	more := min(wanted-s.Guesses, left)
	s.Guesses += more
	return left - more
}
