package resolve

import (
	"slices"

	"github.com/lode/lode/internal/facts"
)

// resolveDispatch finds, for each function of the file, the definitions whose callers may end up in it.
func (r *run) resolveDispatch() {
	u := r.root
	implements := map[[2]*class]bool{}
	for i := range u.Entries {
		r.steps = 0
		h, name := u.hit(int32(i)), u.word(u.Entries[i].Name)
		if !h.isFunc() || h.isDeclaration() && !u.rules.Overloads && u.Scopes[h.scope].Kind != facts.ClassScope {
			continue
		}
		if !h.isDeclaration() && !u.private(&u.Entries[i]) && u.scopes[h.scope].open && (u.Variant != "" || u.rules.Global && u.rules.Locate != nil) {
			r.dispatchVariants(&h, u.keys[i])
		}
		if kind := u.Scopes[h.scope].Kind; kind <= facts.NamespaceScope || h.definition().Is(facts.Static) {
			continue
		}
		self := r.this(u, h.scope)
		if h.owner = self; h.definition().Is(facts.Constructor) {
			if name.text == facts.NewMember && self.is(kindInstance) && !h.isDeclaration() {
				r.dispatch(&hit{unit: self.class.unit, def: self.class.unit.Scopes[self.class.scope].Def}, &h)
			}
		} else if !u.rules.Structural {
			r.dispatchOverride(&h, self, name)
		} else if self.is(kindInstance) && !h.isDeclaration() {
			r.dispatchStructural(&h, self, name, implements)
		}
	}
}

func (r *run) dispatch(base, impl *hit) {
	if from, ok := base.target(); ok && from != r.node(impl.def) {
		r.edges = append(r.edges, Edge{From: from, To: r.node(impl.def), Line: impl.definition().Line, Kind: facts.Dispatch})
	}
}

// dispatchOverride leads from each method that impl overrides.
func (r *run) dispatchOverride(impl *hit, self *value, name word) {
	var bases []ancestor
	if scope := &r.root.Scopes[impl.scope]; scope.Kind == facts.ExtensionScope && (scope.Bases.Len > 0 || !r.root.rules.ImplicitThis && !r.root.rules.ClassBodyNames) {
		for _, base := range r.list(r.root, scope.Bases, asType) {
			bases = append(bases, ancestor{value: base})
		}
	} else if self.is(kindInstance) {
		bases = r.lineage(self.class)[1:]
	}
	for _, base := range bases {
		if !base.is(kindInstance) || base.class.unit.prelude {
			continue
		}
		hits := keep(slices.Clone(r.declared(self, base.value, name, asCallee)), func(h *hit) bool { return h.def != 0 && !h.isType() })
		if r.root.rules.Overloads && impl.isOverload() {
			hits = keep(hits, func(h *hit) bool { return !h.isOverload() || r.sameSignature(impl, h) })
		}
		for _, h := range definitions(hits) {
			r.dispatch(&h, impl)
		}
	}
}

// dispatchVariants leads to a function that is defined once for each platform
// or program, from where calls lead that cannot tell which one is built.
func (r *run) dispatchVariants(impl *hit, key facts.Key) {
	u := r.root
	if len(r.providers(u.file.Corpus, key)) < 2 {
		return
	}
	hits := keep(r.gather(u, u.file.Corpus, key, maxProviders), func(h *hit) bool {
		return h.isFunc() && (!u.rules.Overloads || r.sameSignature(impl, h))
	})
	if !some(hits, func(h *hit) bool { return h.unit != u && !h.isDeclaration() }) {
		return
	}
	if u.rules.Global {
		hits = keep(hits, (*hit).isDeclaration)
	}
	neutral := &unit{File: &facts.File{}, path: u.path + ".", rules: u.rules}
	if hits = choose(neutral, hits); len(hits) > 0 {
		r.dispatch(&hits[0], impl)
	}
}

// maxInterfaces bounds the files whose interfaces are tried for one method; the nearest are taken.
const maxInterfaces = 128

// dispatchStructural leads from the method of that name in each interface that self satisfies.
func (r *run) dispatchStructural(impl *hit, self *value, name word, implements map[[2]*class]bool) {
	u := r.root
	files := r.providers(u.file.Corpus, u.family.in(inInterfaces).key(name.hash))
	if len(files) > maxInterfaces {
		files = r.nearest(u, files, maxInterfaces)
	}
	for _, f := range files {
		other := r.load(f)
		if !impl.definition().Is(facts.Exported) && other.scopes[0].space != u.scopes[0].space {
			continue
		}
		for s := range other.Scopes {
			if !other.Defs[other.Scopes[s].Def].Is(facts.Interface) {
				continue
			}
			i := other.find(other.scopes[s].space.key(name.hash))
			if i < 0 {
				continue
			}
			r.steps = 0
			method, iface := other.hit(i), r.class(other, int32(s))
			if !matches(iface, &method, impl) {
				continue
			}
			pair := [2]*class{self.class, iface}
			ok, known := implements[pair]
			if !known {
				ok = r.satisfies(self, iface)
				implements[pair] = ok
			}
			if ok {
				r.dispatch(&method, impl)
			}
		}
	}
}

// matches reports whether impl has the signature of a method of iface.
func matches(iface *class, method, impl *hit) bool {
	if len(iface.params) > 0 || impl.owner.is(kindInstance) && len(impl.owner.class.params) > 0 {
		a, _ := method.unit.params(method.x)
		b, _ := impl.unit.params(impl.x)
		return len(a) == len(b)
	}
	return method.unit.spelling(method.x, 0) == impl.unit.spelling(impl.x, 0)
}

func (r *run) satisfies(v *value, iface *class) bool {
	// An embedded type that is not indexed may supply any method.
	opaque := slices.ContainsFunc(r.lineage(v.class), func(a ancestor) bool { return a.kind == kindOutside && a.imported })
	for _, a := range r.lineage(iface) {
		if a.class == nil {
			continue
		}
		u, info := a.class.unit, a.class.info()
		r.read(u, info.space.key(askNames))
		for i := info.first; i < info.end; i++ {
			r.read(u, u.keys[i])
			method := u.hit(i)
			hits := r.member(v, u.word(u.Entries[i].Name), asCallee)
			if len(hits) == 0 && !opaque || len(hits) > 0 && (!hits[0].isOverload() || !matches(a.class, &method, &hits[0])) {
				return false
			}
		}
	}
	return true
}
