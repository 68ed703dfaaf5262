package impact

import (
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework/route"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/text/terms"
)

// removals lists the definitions that are gone, with the sites that still ask for them.
func (p *past) removals(resolver *resolve.Resolver) []Removal {
	var removed []Removal
	indexOf := map[callgraph.Node]int{}
	suspects := map[corpus.File]bool{}
	for _, f := range slices.SortedFunc(maps.Keys(p.files), p.comparePaths) {
		for _, def := range p.files[f].gone {
			n := callgraph.Node{File: f, Def: def}
			removal := p.describe(resolver, n)
			indexOf[n] = len(removed)
			removed = append(removed, removal)
			suspects[f] = true
			p.addMentions(suspects, removal.Word)
		}
	}
	// A request need not hold the name of its handler.
	isGone := func(handler callgraph.Node) bool {
		_, gone := indexOf[handler]
		return gone
	}
	if len(removed) > 0 {
		for _, f := range route.FilesThatMayReach(resolver.NewContext(), isGone) {
			suspects[f] = true
		}
	}
	for f, e := range p.edgesOf(resolver, suspects) {
		if i, gone := indexOf[e.To]; gone && (callgraph.Edge{Kind: e.Kind}).Bound() {
			p.addUsers(&removed[i], f, e)
		}
		if e.Kind != facts.Dispatch {
			continue
		}
		if i, gone := indexOf[e.To]; gone {
			removed[i].Overridden = append(removed[i].Overridden, p.nodesToday(e.From)...)
		}
		if i, gone := indexOf[e.From]; gone {
			removed[i].Overrides = append(removed[i].Overrides, p.nodesToday(e.To)...)
		}
	}
	for _, removal := range removed {
		excuseRequests(removal.Users)
	}
	return removed
}

// excuseRequests takes the requests among users as whole if the route is still declared. That is the line to repair.
func excuseRequests(users []User) {
	isDeclared := slices.ContainsFunc(users, func(u User) bool { return u.Broken && u.Kind == facts.Route })
	for i := range users {
		if isDeclared && users[i].Kind == facts.Request {
			users[i].Broken = false
		}
	}
}

// describe makes the Removal of a past node, without what used it.
func (p *past) describe(resolver *resolve.Resolver, n callgraph.Node) Removal {
	file := p.files[n.File]
	defs := file.defs()
	d := defs[n.Def]
	module := resolver.ModuleName(n.File)
	removal := Removal{
		Site: Site{Node: resolver.NodeName(n.File, module, &d), Path: file.path, Line: int(max(d.Line, 1))},
		Def:  d, Word: d.Name,
		Unparsed: slices.Contains(file.unparsed, n.Def),
	}
	if file.lang.Rules != nil {
		removal.Family = file.lang.Rules.Family
	}
	if n.IsModule() {
		// A default export or an aliased module is used without its own name.
		removal.Word = corpus.LastPart(corpus.Dotted(module))
		removal.Minor = len(file.gone) > 1
		return removal
	}
	removal.WithOwner = d.Owner != "" && slices.ContainsFunc(file.gone, func(other int32) bool {
		return defs[other].Kind.IsType() && defs[other].Qualified() == d.Owner
	})
	removal.Minor = d.Is(facts.Local) || d.Is(facts.Field) && removal.WithOwner
	if d.Kind == facts.Method {
		removal.MarkedOverride = slices.ContainsFunc(file.linesBetween(d.Start, d.Line), marksOverride)
	}
	return removal
}

// nodesToday returns the definitions that a past one has become.
func (p *past) nodesToday(n callgraph.Node) []callgraph.Node {
	switch {
	case !p.isChanged(n.File):
		return []callgraph.Node{n}
	case isDeleted(n.File):
		return nil
	}
	name := p.files[n.File].defs()[n.Def].Qualified()
	return lists.Filter(p.NodesIn(n.File), func(today callgraph.Node) bool {
		d := p.Brief(today)
		return d.Qualified() == name
	})
}

// addUsers adds what has become of a past site of f that led to the removed definition.
func (p *past) addUsers(removal *Removal, f corpus.File, e resolve.Edge) {
	name := removal.Def.Name
	for _, site := range p.today(f, e, name) {
		works := e.Kind == facts.Dispatch || p.binds(site, name) || p.bindsSuccessor(site, name)
		user := User{Edge: site, Broken: !works}
		if !slices.Contains(removal.Users, user) {
			removal.Users = append(removal.Users, user)
		}
	}
}

// addMentions adds the indexed files whose text has a name, and some that have a word like it.
func (p *past) addMentions(files map[corpus.File]bool, name string) {
	terms := terms.Terms(name)
	if len(terms) == 0 {
		return
	}
	for _, part := range p.Corpus(corpus.Repo).Parts {
		postings := part.Postings(terms[len(terms)-1])
		for chunk, _, ok := postings.Next(); ok; chunk, _, ok = postings.Next() {
			if id := part.ID(part.Span(chunk).File); id >= 0 {
				files[corpus.File{ID: id}] = true
			}
		}
	}
}

// today finds a past site of f in the file as it is now.
func (p *past) today(f corpus.File, e resolve.Edge, name string) []callgraph.Edge {
	switch {
	case e.Kind == facts.Dispatch && !p.isChanged(e.From.File):
		// The interface's method has lost an implementation.
		return []callgraph.Edge{{From: e.From, Owner: e.From.File, Line: p.Record(e.From).Line, Kind: e.Kind}}
	case e.From.File != f, isDeleted(f), e.Kind == facts.Dispatch:
		return nil
	case !p.isChanged(f):
		return []callgraph.Edge{{From: e.From, Owner: f, Line: e.Line, Kind: e.Kind}}
	}
	return p.inEditedFile(f, e, name)
}

// inEditedFile returns the lines of the same definition that read as the past site did, or that call the name in vain.
func (p *past) inEditedFile(f corpus.File, e resolve.Edge, name string) []callgraph.Edge {
	lines := p.files[f].linesBetween(e.Line, e.Line)
	if len(lines) == 0 {
		return nil
	}
	was := strings.TrimSpace(lines[0])
	var sites []callgraph.Edge
	for _, n := range p.nodesToday(e.From) {
		d := p.Record(n)
		callsInVain := map[int32]bool{}
		for _, out := range p.Out(n) {
			if out.Kind == facts.Unbound && out.Name == name {
				callsInVain[out.Line] = true
			}
		}
		for line := d.Start; line <= d.End; line++ {
			if callsInVain[line] || p.g.Line(f, line) == was {
				sites = append(sites, callgraph.Edge{From: n, Owner: f, Line: line, Kind: e.Kind})
			}
		}
	}
	return sites
}

// binds reports whether a site's line now leads to some definition of that name.
func (p *past) binds(site callgraph.Edge, name string) bool {
	return slices.ContainsFunc(p.Out(site.From), func(e callgraph.Edge) bool {
		return e.Line == site.Line && e.Bound() && p.IsNamed(e.To, name)
	})
}

// bindsSuccessor reports whether a site's line now leads to a new definition that it need not name, as a URL or a
// default import does. name is that of the removed one.
func (p *past) bindsSuccessor(site callgraph.Edge, name string) bool {
	line := p.g.Line(site.Owner, site.Line)
	return slices.ContainsFunc(p.Out(site.From), func(e callgraph.Edge) bool {
		isNew := e.Line == site.Line && e.Bound() && e.Kind == site.Kind && !e.To.IsModule() && p.isNew(e.To)
		return isNew && (!lineHolds(line, name) || !lineHolds(line, p.Brief(e.To).Name))
	})
}

// isNew reports whether a definition of today was not in its file before.
func (p *past) isNew(n callgraph.Node) bool {
	d := p.Brief(n)
	return p.isChanged(n.File) && !slices.ContainsFunc(p.files[n.File].defs(), func(old facts.Def) bool {
		return old.Name == d.Name && old.Owner == d.Owner
	})
}
