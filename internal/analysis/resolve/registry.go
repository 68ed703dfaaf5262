package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
)

// registrySpace is the same for all families, since a template need not be in its view's language.
func registrySpace(name string) space { return space(0).named("<registry>").named(name) }

func (v *value) isRegistry() bool {
	return v.is(kindInstance) && v.class.unit.Scopes[v.class.scope].IsRegistry()
}

// enrolled lists what has been added to a registry under a name, by the files of its own project if they have.
func (r *run) enrolled(registry *class, name word) []hit {
	corpus, key := registry.unit.file.Corpus, registry.info().space.key(name.hash)
	files := r.inOwnProject(registry.unit, r.providers(corpus, key))
	if len(files) > maxProviders {
		r.leaveOut()
	}
	return r.gatherIn(r.root, files, key)
}

func (r *run) registryMember(registry *class, name word, md mode) []hit {
	if hits := r.enrolled(registry, name); len(hits) > 0 {
		return r.follow(hits, md)
	}
	// Templates include each other, so the search may come back here.
	if slices.Contains(registry.sought, name) {
		return nil
	}
	registry.sought = append(registry.sought, name)
	defer func() { registry.sought = registry.sought[:len(registry.sought)-1] }()

	var hits []hit
	for _, included := range r.enrolled(registry, wordOf(facts.IncludedMember)) {
		for _, h := range r.member(r.value(included.unit, included.x, asValue), name, md) {
			isSame := func(other hit) bool { return other.unit == h.unit && other.def == h.def && other.x == h.x }
			if !slices.ContainsFunc(hits, isSame) {
				hits = append(hits, h)
			}
		}
	}
	return hits
}

// alternatives lists the spellings of a site that has several.
func (u *unit) alternatives(x facts.Expr) []facts.Expr {
	if n := &u.Nodes[x]; n.Op == facts.OpAll {
		return u.List(n.Args)
	}
	return []facts.Expr{x}
}

// inRegistry reports whether x is a member of a registry. One that is missing is the framework's own, and no guess.
func (r *run) inRegistry(x facts.Expr) bool {
	n := &r.root.Nodes[x]
	if n.Op != facts.OpMember {
		return false
	}
	object := &r.root.Nodes[n.X]
	return object.Op == facts.OpScope && r.root.Scopes[object.N].IsRegistry()
}

// resolveAccess leads to the first spelling that means something, and otherwise guesses at each.
func (r *run) resolveAccess(s *facts.Site) {
	named := s.Expr
	callsMethods := r.root.Nodes[named].Op == facts.OpCall
	if callsMethods {
		named = r.root.Nodes[named].X
	}
	spellings := r.root.alternatives(named)
	for _, x := range spellings {
		m := r.meaning(r.root, x, asValue)
		if m.foreign {
			return
		}
		if !some(m.hits, func(h *hit) bool { return h.unit != nil }) {
			continue
		}
		use := facts.Site{From: s.From, Line: s.Line, Kind: facts.Reference}
		hits := r.uses(x, asValue)
		if callsMethods && some(hits, (*hit).isFunc) {
			use.Kind = facts.Call
		}
		r.emitAll(&use, hits)
		return
	}
	for _, x := range spellings {
		if !r.inRegistry(x) {
			r.guess(s, strings.TrimPrefix(r.root.lastName(x), "$"))
		}
	}
}

// resolveRender leads to the nearest template or component of a name. Several that are as near are guesses.
func (r *run) resolveRender(s *facts.Site) {
	for _, x := range r.root.alternatives(s.Expr) {
		targets, sure := r.rendered(x)
		use := *s
		if !sure {
			use.Kind = facts.GuessedRender
		}
		for _, to := range targets {
			r.emit(&use, to)
		}
		if len(targets) > 0 {
			return
		}
	}
	if n := &r.root.Nodes[s.Expr]; n.Op == facts.OpName && !some(r.meaning(r.root, s.Expr, asValue).hits, isImported) {
		r.guess(s, r.root.Names[n.Name])
	}
}

func isImported(h *hit) bool { return h.value != nil && h.value.imported }

func (r *run) rendered(x facts.Expr) (targets []Node, sure bool) {
	if r.inRegistry(x) && strings.Contains(r.root.lastName(x), "*") {
		return r.matchingTemplates(x), false
	}
	hits := slices.Clone(r.meaning(r.root, x, asValue).hits)
	if !r.inRegistry(x) {
		hits = keep(hits, func(h *hit) bool { return h.def != 0 })
	}
	// A block or a component comes before its file, and before the options that the file exports.
	slices.SortStableFunc(hits, func(a, b hit) int { return lists.FalseFirst(!a.isFunc(), !b.isFunc()) })
	best := -1
	for _, h := range hits {
		if h.unit == nil || h.unit.prelude {
			continue
		}
		near := nearness(r.root.path, h.unit.path)
		if near > best {
			best = near
			targets = nil
		}
		if near == best && !slices.ContainsFunc(targets, func(n Node) bool { return n.File == h.unit.file }) {
			targets = append(targets, Node{h.unit.file, h.def})
		}
	}
	return targets, len(targets) == 1
}

// matchingTemplates finds the files that a name with "*" may mean. Each is enrolled as "folder/*" too.
func (r *run) matchingTemplates(x facts.Expr) []Node {
	folder, pattern := path.Split(r.root.lastName(x))
	registry := r.value(r.root, r.root.Nodes[x].X, asValue)
	if !registry.isRegistry() {
		return nil
	}
	key := registry.class.info().space.key(wordOf(folder + "*").hash)
	var targets []Node
	for _, f := range r.inOwnProject(r.root, r.providers(r.root.file.Corpus, key)) {
		if matches, _ := path.Match(pattern+"*", path.Base(r.u.Path(f))); matches {
			targets = append(targets, Node{File: f})
		}
	}
	return targets
}
