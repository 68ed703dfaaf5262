package occurrence

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang/comments"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/textscan"
)

// A Class says what a line that an answer does not list has to do with the definitions that were asked about.
type Class uint8

// The classes.
const (
	// Text is all that the graph cannot explain.
	Text Class = iota
	// Namesake is, or is bound to, another definition of the name.
	Namesake
	// Definition and Import define or import what was asked about.
	Definition
	Import
	// Use is a site that another direction lists.
	Use
)

// A Rest is a line of the remainder.
type Rest struct {
	Line
	Class Class
	// Means is the definition that a line of any class but Text is about.
	Means callgraph.Node
}

// Context names the line's class or, for text, the sort of text.
func (r Rest) Context() string {
	switch {
	case r.Class == Import:
		return "import"
	case r.Class == Use:
		return "use"
	case r.Class != Text && slices.Contains(r.Defines, r.Means):
		return "definition"
	}
	return r.Kind.String()
}

type place struct {
	file corpus.File
	line int32
}

// Remainder returns those of lines that are not among the sites of refs, the most relevant first. It reorders lines.
func Remainder(g *callgraph.Graph, refs callgraph.Refs, lines []Line) []Rest {
	SortByRelevance(lines)
	listed := Listed(refs)
	subject := subject{
		g:         g,
		nodes:     map[callgraph.Node]bool{},
		shadowed:  map[callgraph.Node]bool{},
		uses:      map[place]callgraph.Node{},
		importers: map[corpus.File]callgraph.Node{},
	}
	for _, d := range refs.Definitions {
		subject.add(d, refs.Direction)
	}
	rest := make([]Rest, 0, len(lines))
	for _, line := range lines {
		if line.Skip != nil || !listed.Has(line.Within.File, line.Number) {
			rest = append(rest, subject.classify(line))
		}
	}
	return oneForEachLine(rest)
}

// Places are a set of lines.
type Places map[place]bool

// Has reports whether a line is in the set.
func (p Places) Has(file corpus.File, line int32) bool { return p[place{file, line}] }

// Listed returns the lines of the sites and guesses of refs.
func Listed(refs callgraph.Refs) Places {
	listed := placesOf(refs.Guesses)
	for _, d := range refs.Definitions {
		for _, e := range d.Sites {
			listed[place{e.Owner, e.Line}] = true
		}
	}
	return listed
}

func placesOf(sites []callgraph.Edge) Places {
	places := Places{}
	for _, e := range sites {
		places[place{e.Owner, e.Line}] = true
	}
	return places
}

// oneForEachLine keeps, where a line holds several of the names, one that is not only in a comment.
func oneForEachLine(rest []Rest) []Rest {
	type key struct {
		path string
		line int32
	}
	slices.SortStableFunc(rest, func(a, b Rest) int { return lists.FalseFirst(a.Kind.IsProse(), b.Kind.IsProse()) })
	return lists.UniqueBy(rest, func(r Rest) key { return key{r.Path, r.Number} })
}

// A subject is the definitions that were asked about.
type subject struct {
	g     *callgraph.Graph
	nodes map[callgraph.Node]bool
	// shadowed has the members of supertypes that they replace. What is bound to those may reach them.
	shadowed map[callgraph.Node]bool
	// uses has their sites, where the answer lists something else.
	uses map[place]callgraph.Node
	// importers has the files that import one of them as a module. There the name stands for that module.
	importers map[corpus.File]callgraph.Node
}

func (s subject) add(d callgraph.DefinitionRefs, direction callgraph.Direction) {
	g := s.g
	for _, n := range d.Nodes {
		s.nodes[n] = true
	}
	first := d.Nodes[0]
	for _, n := range g.Shadowed(first) {
		s.shadowed[n] = true
	}
	switch {
	case first.IsModule():
		for _, e := range d.Sites {
			s.importers[e.Owner] = first
		}
	case direction != callgraph.Callers:
		for at := range placesOf(slices.Concat(g.Uses(d.Nodes), g.Guesses(d.Nodes))) {
			s.uses[at] = first
		}
	}
}

func (s subject) classify(line Line) Rest {
	if line.Skip != nil {
		return Rest{Line: line}
	}
	for _, n := range line.Defines {
		if s.nodes[n] {
			return Rest{line, Definition, n}
		}
	}
	for _, e := range line.Uses {
		if s.nodes[e.To] && e.Kind == facts.Import {
			return Rest{line, Import, e.To}
		}
	}
	file := line.Within.File
	if used, ok := s.uses[place{file, line.Number}]; ok {
		return Rest{line, Use, used}
	}
	mayReach := func(e callgraph.Edge) bool { return s.nodes[e.To] || s.shadowed[e.To] }
	if line.Explained() && !slices.ContainsFunc(line.Uses, mayReach) {
		return Rest{line, Namesake, line.Meanings()[0]}
	}
	if module, ok := s.importers[file]; ok && line.Kind == comments.Code {
		return Rest{line, Use, module}
	}
	if other, ok := s.namedFile(line); ok {
		return Rest{line, Namesake, other}
	}
	return Rest{Line: line}
}

// namedFile returns the other file that a line names, if what was asked about is one file.
func (s subject) namedFile(line Line) (callgraph.Node, bool) {
	for n := range s.nodes {
		if n.IsModule() && len(s.nodes) == 1 && !line.Kind.IsProse() {
			return otherFile(s.g, line, n)
		}
	}
	return callgraph.Node{}, false
}

// NamesOf returns the words by which text refers to any of nodes.
func NamesOf(g *callgraph.Graph, nodes []callgraph.Node) []string {
	var names []string
	for _, n := range nodes {
		name := NameOf(g, n)
		names = append(names, name)
		// A setter called "title=" is used as "x.title = y".
		if attribute, isSetter := strings.CutSuffix(name, "="); isSetter && textscan.IsIdentifier(attribute) {
			names = append(names, attribute)
		}
	}
	return lists.Unique(names)
}
