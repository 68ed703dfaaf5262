package lode

import (
	"context"
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/engine"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/occurrence"
	"github.com/lode/lode/internal/text/format"
)

const (
	// guessConfidence marks a guess. It is not a probability.
	guessConfidence = 0.3
	// maxSiteText is where a site's line is clipped, in characters.
	maxSiteText = 300
)

// A RefsRequest asks for the sites around the definitions that a name means.
type RefsRequest struct {
	// Node is a full name, the end of one, path:line or, for importers, a file or module.
	Node string
	// Direction is "callers" (or empty), "callees", "importers" or "implementations".
	Direction string
	// Limit counts sites. The product's sites and guesses get it before those of tests, and definitions take turns.
	Limit int
	// All lets Node be a name that nothing defines. The answer is then a Remainder alone.
	All bool
}

// A Ref is one site, with its line of text.
type Ref struct {
	Path   string `json:"path"`
	Line   int    `json:"lineno"`
	Text   string `json:"text"`
	Caller string `json:"caller"`
	Callee string `json:"callee"`
	// Kind is as in [Edge]. It is "dispatch" for a call of an interface or base method, which may run Callee.
	// In a remainder it is "namesake" for a line that is, or is bound to, another definition, and otherwise "text".
	Kind string `json:"kind"`
	// Confidence is 1 where scope, imports or types bind the name, less for a guess, and 0 in a remainder.
	Confidence float64 `json:"confidence"`
	// Via is what the site names, where that is not Callee: the interface method, or a constructor's class.
	Via string `json:"via,omitempty"`
	// Context says where the name stands in a line of a remainder: in a "definition", an "import", a "use" that
	// another direction lists, or in other "code", a "string", a "template", a "config", a "comment" or a "doc".
	Context string `json:"context,omitempty"`
	// Skipped is the file or folder of [Status.Skipped] that holds the line, if it is not indexed.
	Skipped string `json:"skipped,omitempty"`
	// Test is set in tests and their helpers.
	Test bool `json:"test,omitempty"`
	// Target locates Callee, where one is known.
	Target Site `json:"-"`
}

// Refs are the sites around a name.
type Refs struct {
	// Definitions has an entry for each definition that the name means.
	Definitions []DefinitionRefs
	// Guesses are the calls of the name whose target is not known. Only callers have them.
	Guesses List[Ref]
	// Omitted are the repository's sites and guesses that Limit left out.
	Omitted []Ref
	// Remainder is every other line of the repository that holds the name as a whole word, the most relevant first.
	// Limit does not cut it. Callees have none.
	Remainder []Ref
	// Occurrences are the lines of Remainder that the graph cannot explain, where no caller or guess was found.
	Occurrences []Site
}

// DefinitionRefs are the bound sites of one definition, with its overloads and declarations.
type DefinitionRefs struct {
	Site
	Refs List[Ref]
	// Implements and ImplementedBy are the methods that dispatch to it, and that it dispatches to.
	Implements, ImplementedBy []Site
	// Mentions has, among callees, the variables, fields and types that it names and does not call.
	Mentions []Site
	// Route is as in [Symbol].
	Route string
	// Unbound has, among callees, the names that it calls on something not known or not indexed.
	Unbound []string
	// Unseen says, where there is no caller, how it may run all the same.
	Unseen string
}

// Refs lists who uses a definition, what it uses, who imports it, or what implements it. It accounts for every line
// that holds the name, but cannot see calls made through a name that is built at run time.
func (r *Repo) Refs(ctx context.Context, req RefsRequest) (Refs, error) {
	direction, err := callgraph.ParseDirection(req.Direction)
	if err != nil {
		return Refs{}, publicError(err)
	}
	return query(ctx, r, engine.Needs{}, func(ctx context.Context, v view) (Refs, error) {
		g := v.Graph()
		found, err := v.Refs(ctx, g, req.Node, direction, req.All)
		if err != nil {
			return Refs{}, err
		}
		return v.refs(g, found, req.Limit), nil
	})
}

func (v view) refs(g *callgraph.Graph, found engine.Refs, limit int) Refs {
	var out Refs
	if limit > 0 {
		out.Omitted = slices.Grow(out.Omitted, max(found.Count()-limit, 0))
	}
	cut := func(sites []corpus.Edge, shown int, describe func(corpus.Edge) Ref) List[Ref] {
		for _, e := range sites[shown:] {
			if e.Owner.InRepo() {
				out.Omitted = append(out.Omitted, describe(e))
			}
		}
		return List[Ref]{Items: lists.Map(sites[:shown], describe), Total: len(sites)}
	}
	share := g.Share(found.Refs, limit)
	for i, d := range found.Definitions {
		described := v.definitionRefs(d)
		described.Refs = cut(d.Sites, share.Sites[i], func(e corpus.Edge) Ref { return v.bound(g, e, d, found.Direction) })
		out.Definitions = append(out.Definitions, described)
	}
	out.Guesses = cut(found.Guesses, share.Guesses, func(e corpus.Edge) Ref {
		if len(out.Definitions) == 1 {
			return v.guess(g, e, out.Definitions[0].Site)
		}
		return v.guess(g, e, Site{Node: e.Name})
	})

	noUse := len(found.Guesses) == 0 && len(found.Definitions) == 1 && len(found.Definitions[0].Sites) == 0
	out.Remainder = slices.Grow(out.Remainder, len(found.Remainder))
	for _, rest := range found.Remainder {
		ref := v.rest(rest)
		out.Remainder = append(out.Remainder, ref)
		if noUse && found.Direction == callgraph.Callers && rest.Class == occurrence.Text {
			out.Occurrences = append(out.Occurrences, Site{Node: ref.Caller, Path: ref.Path, Line: ref.Line})
		}
	}
	return out
}

func (v view) definitionRefs(d callgraph.DefinitionRefs) DefinitionRefs {
	return DefinitionRefs{
		Site: v.site(d.Nodes[0]), Implements: v.sites(d.Implements), ImplementedBy: v.sites(d.ImplementedBy),
		Mentions: lists.Unique(v.sites(d.Mentions)), Unbound: d.Unbound, Unseen: d.Unseen, Route: v.RouteOf(d.Nodes[0]),
	}
}

// bound describes one of d's sites.
func (v view) bound(g *callgraph.Graph, e corpus.Edge, d callgraph.DefinitionRefs, direction callgraph.Direction) Ref {
	indirect := direction == callgraph.Callers && e.Kind != facts.Import && !slices.Contains(d.Nodes, e.To)
	if !indirect {
		return v.ref(g, e, v.siteIn(g, e.To))
	}
	ref := v.ref(g, e, v.siteIn(g, d.Nodes[0]))
	ref.Via = g.Name(e.To)
	return ref
}

// siteIn is site for a definition that many sites lead to.
func (v view) siteIn(g *callgraph.Graph, n corpus.Node) Site {
	return Site{Node: g.Name(n), Path: g.ShownPath(n.File), Line: v.NameLine(n)}
}

func (v view) guess(g *callgraph.Graph, e corpus.Edge, target Site) Ref {
	ref := v.ref(g, e, target)
	ref.Confidence = guessConfidence
	if e.Kind == facts.Unbound {
		ref.Kind = facts.Call.String()
	}
	return ref
}

func (v view) ref(g *callgraph.Graph, e corpus.Edge, target Site) Ref {
	return Ref{
		Path: g.ShownPath(e.Owner), Line: int(e.Line), Text: format.Clip(g.Line(e.Owner, e.Line), maxSiteText),
		Caller: g.Name(e.From), Callee: target.Node, Kind: e.Kind.String(), Confidence: 1, Target: target,
		Test: e.Owner.InRepo() && g.InTests(e.From),
	}
}

// rest describes a line of a remainder.
func (v view) rest(rest occurrence.Rest) Ref {
	ref := v.occurrence(rest.Line)
	ref.Context = rest.Context()
	if rest.Class != occurrence.Text {
		ref.Target = v.site(rest.Means)
		ref.Callee = ref.Target.Node
	}
	if rest.Class == occurrence.Namesake {
		ref.Kind = "namesake"
	}
	return ref
}

// occurrence describes a line that holds a name, as text.
func (v view) occurrence(line occurrence.Line) Ref {
	ref := Ref{
		Path: line.Path, Line: int(line.Number), Text: line.Text, Callee: line.Name,
		Kind: "text", Context: line.Kind.String(), Test: line.Test,
	}
	if line.Skip != nil {
		ref.Skipped = line.Skip.Path
	} else {
		ref.Caller = v.Name(line.Within)
	}
	return ref
}
