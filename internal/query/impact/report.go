package impact

import (
	"cmp"
	"context"
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/notice"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/occurrence"
)

// A Report is what a change reaches. The root package's Impact documents the fields.
type Report struct {
	Changed      []Change
	Affected     []Affected
	Tests        []Test
	Unresolved   int
	Broken       []Broken
	Suspects     []Suspect
	UnboundFiles []string
	// MidEdit is as in Changes.
	MidEdit []string
	// Lines are all that hold a removed or a changed name.
	Lines      []occurrence.Line
	Commands   []string
	OtherFiles []string
}

// A Site places a definition, which may no longer exist.
type Site struct {
	Node, Path string
	Line       int
}

// A Change is a changed definition.
type Change struct {
	Site
	// How is "added", "modified", "removed", "moved", "unexported", "unparsed" or "named".
	How string
}

// Affected is a definition that reaches a change in Depth edges, the first of which leads to Via.
type Affected struct {
	Node  callgraph.Node
	Depth int
	Via   string
	Kind  facts.EdgeKind
}

// Broken is a site that still asks for a removed definition.
type Broken struct {
	callgraph.Edge
	Removed Site
}

// A Builder collects changes for a Report.
type Builder struct {
	g      *callgraph.Graph
	finder occurrence.Finder
	report Report
	// changed has all that the search starts from. edited were modified or named, and added are new.
	changed, edited, added []callgraph.Node
	removed                []Removal
	// usersOfRemoved lists the definitions that used a removed one, and removedUsedBy says which.
	usersOfRemoved []callgraph.Node
	removedUsedBy  map[callgraph.Node]Affected
}

// NewBuilder starts with no change.
func NewBuilder(finder occurrence.Finder) *Builder {
	return &Builder{g: finder.Graph, finder: finder, removedUsedBy: map[callgraph.Node]Affected{}}
}

func (b *Builder) namesakes(name string) []callgraph.Node { return b.g.NamedExactly(corpus.Repo, name) }

func (b *Builder) change(n callgraph.Node, how string) Change {
	return Change{Site{b.g.Name(n), b.g.ShownPath(n.File), b.g.NameLine(n)}, how}
}

// AddNamed takes definitions as changed, with all that they hold.
func (b *Builder) AddNamed(nodes []callgraph.Node) {
	for _, set := range b.g.Definitions(nodes) {
		if change := b.change(set[0], "named"); !slices.Contains(b.report.Changed, change) {
			b.report.Changed = append(b.report.Changed, change)
		}
		b.changed = append(b.changed, b.g.Within(set)...)
		b.edited = append(b.edited, set...)
	}
}

// AddChanges takes the differences from a commit.
func (b *Builder) AddChanges(c *Changes) {
	for _, n := range c.Modified {
		b.report.Changed = append(b.report.Changed, b.change(n, "modified"))
	}
	b.changed = slices.Concat(b.changed, c.Modified, c.Added)
	b.edited = append(b.edited, c.Modified...)
	b.added = append(b.added, c.Added...)
	b.report.MidEdit = append(b.report.MidEdit, c.MidEdit...)
	b.report.OtherFiles = append(b.report.OtherFiles, c.Opaque...)
	for _, changed := range c.NewSignatures {
		b.addKeywordArguments(changed)
	}

	howAdded := map[string]string{}
	for _, n := range c.Added {
		howAdded[b.g.Name(n)] = "added"
	}
	for _, gone := range c.Removed {
		b.addUsers(gone)
		broke := slices.ContainsFunc(gone.Users, func(u User) bool { return u.Broken })
		switch {
		case gone.Unparsed:
			b.report.Changed = append(b.report.Changed, Change{gone.Site, "unparsed"})
		case howAdded[gone.Node] != "" && !broke:
			howAdded[gone.Node] = "moved"
		default:
			b.addRemoved(gone, broke)
		}
	}
	for _, lost := range c.Unexported {
		b.addUnexported(lost)
	}
	for _, n := range c.Added {
		b.report.Changed = append(b.report.Changed, b.change(n, howAdded[b.g.Name(n)]))
	}
}

func (b *Builder) addRemoved(gone Removal, broke bool) {
	b.removed = append(b.removed, gone)
	if !gone.Minor || broke {
		b.report.Changed = append(b.report.Changed, Change{gone.Site, "removed"})
	}
	hasSuccessor := slices.ContainsFunc(b.added, func(n callgraph.Node) bool { return b.g.IsNamed(n, gone.Word) })
	for _, user := range gone.Users {
		switch {
		case user.Broken:
			b.report.Broken = append(b.report.Broken, Broken{user.Edge, gone.Site})
		case user.Kind != facts.Dispatch && !hasSuccessor && b.holdsWord(user.Edge, gone.Word):
			// It now means another overload, or the method of a base class.
			b.report.Suspects = append(b.report.Suspects, b.suspect(user.Edge, gone.Word, gone.Site))
		}
	}
	b.addConformance(gone)
	b.addKnockOn(gone)
}

func (b *Builder) holdsWord(site callgraph.Edge, word string) bool {
	return lineHolds(b.g.Line(site.Owner, site.Line), word)
}

// addUsers takes the definitions that used a removed one as affected.
func (b *Builder) addUsers(gone Removal) {
	for _, user := range gone.Users {
		// A file whose top level now fails takes its importers with it, but not one whose import merely moved.
		if user.From.IsModule() && !user.Broken {
			continue
		}
		if _, known := b.removedUsedBy[user.From]; !known {
			b.removedUsedBy[user.From] = Affected{Node: user.From, Depth: 1, Via: gone.Node, Kind: user.Kind}
			b.usersOfRemoved = append(b.usersOfRemoved, user.From)
		}
	}
}

// Finish follows the changes. maxDepth bounds Affected, and 0 is any depth.
func (b *Builder) Finish(ctx context.Context, maxDepth int) (Report, error) {
	for _, n := range b.changed {
		delete(b.removedUsedBy, n)
	}
	if err := b.searchText(ctx); err != nil {
		return Report{}, err
	}
	reach, err := Follow(ctx, b.g, Seeds{
		Bound: slices.Concat(b.changed, b.usersOfRemoved), Guessed: b.likelyUsers(), New: b.added,
	})
	if err != nil {
		return Report{}, err
	}
	if reach.Cut {
		notice.Printf(ctx, "only the nearest %d definitions were followed; run all tests", MaxSteps)
	}
	b.report.Affected = b.affected(reach.Steps, maxDepth)
	b.report.Broken = b.brokenLines()
	b.report.Tests = reach.Tests
	b.report.Commands = Commands(b.g, reach.Tests)
	b.report.Suspects = b.distinctSuspects()
	callsInVain := lists.Filter(b.report.Suspects, func(s Suspect) bool { return s.UnboundCall })
	b.report.Unresolved = len(b.g.Guesses(b.changed)) + len(callsInVain)
	return b.report, nil
}

func (b *Builder) affected(steps []callgraph.Step, maxDepth int) []Affected {
	var found []Affected
	depths := make([]int, len(steps))
	for i, step := range steps {
		a := b.removedUsedBy[step.Node] // of depth 0 for a changed definition
		if step.Previous >= 0 {
			via := b.g.Name(steps[step.Previous].Node)
			a = Affected{Node: step.Node, Depth: depths[step.Previous] + 1, Via: via, Kind: step.Edge.Kind}
		}
		depths[i] = a.Depth
		if a.Depth > 0 && (maxDepth <= 0 || a.Depth <= maxDepth) {
			found = append(found, a)
		}
	}
	slices.SortStableFunc(found, func(x, y Affected) int { return cmp.Compare(x.Depth, y.Depth) })
	return found
}

// brokenLines lists each line once, though it may ask for a module, a class in it and a member of that.
// Tests come last.
func (b *Builder) brokenLines() []Broken {
	type line struct {
		file   corpus.File
		number int32
	}
	broken := lists.UniqueBy(b.report.Broken, func(site Broken) line { return line{site.Owner, site.Line} })
	slices.SortStableFunc(broken, func(x, y Broken) int {
		return lists.FalseFirst(b.g.InTests(x.From), b.g.InTests(y.From))
	})
	return broken
}
