package resolve

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
)

// Answers lists the keys that a file answers, in order. It reads nothing but its arguments.
func Answers(l *lang.Language, path string, f *facts.File) []facts.Answer {
	if l == nil || f == nil {
		return projectAnswers(path)
	}
	s := summer{unit: newUnit(l, path, f, false)}
	for _, a := range projectAnswers(path) {
		s.answer(a.Key, 0)
	}
	for _, setting := range f.Settings {
		s.answer(settingKey(setting.Key), xxh3.HashString(setting.Value))
	}
	if s.scopes != nil {
		s.sums = make([]uint64, len(f.Nodes))
		s.answers = slices.Grow(s.answers, 2*len(f.Entries))
		s.answerScopes()
		s.answerEntries()
		s.answerUses()
		s.answerDefined()
		s.answerMarks()
	}
	slices.SortFunc(s.answers, compareAnswers)
	out := make([]facts.Answer, 0, len(s.answers))
	sum := uint64(0)
	for i, a := range s.answers {
		sum = mix(sum, a.sum)
		if i+1 == len(s.answers) || s.answers[i+1].key != a.key {
			out = append(out, facts.Answer{Key: a.key, Sum: uint32(sum)})
			sum = 0
		}
	}
	return out
}

type answer struct {
	key facts.Key
	sum uint64
	// order spares a stable sort, which took 1% of a cold index.
	order int
}

func compareAnswers(a, b answer) int {
	if a.key != b.key {
		return cmp.Compare(a.key, b.key)
	}
	return a.order - b.order
}

// A summer hashes what other files can see of a unit. The sum of an expression
// covers all that evaluating it reads without asking for a key: its operands,
// and the private imports that it names.
type summer struct {
	*unit
	ordinals []uint64
	sums     []uint64
	answers  []answer
}

func (s *summer) answer(key facts.Key, sum uint64) {
	s.answers = append(s.answers, answer{key, sum, len(s.answers)})
}

func (s *summer) answerScopes() {
	if !s.rules.Global || s.rules.Locate != nil {
		sum := xxh3.HashString(s.Package)
		if s.rules.Includes != nil {
			sum = mix(sum, xxh3.HashString(s.Variant))
		}
		s.answer(s.moduleSpace().key(askExists), sum)
	}
	extended := map[space]bool{}
	for i := range int32(len(s.Scopes)) {
		s.answerHeader(i)
		info := &s.scopes[i]
		isModule := i == topScope && !s.rules.Global && !s.rules.SharedModule
		if info.open && s.Scopes[i].Bases.Len > 0 {
			s.answer(info.space.key(askTraits), s.header(i))
		}
		switch {
		case s.Scopes[i].Kind == facts.ExtensionScope && info.open:
			if !extended[info.space] {
				extended[info.space] = true
				s.answer(info.space.key(askExists), 0)
			}
		case isModule, s.isInterface(i):
			s.answer(info.space.key(askNames), s.publicNames(i))
		}
	}
}

func (s *summer) answerHeader(i int32) {
	scope := &s.Scopes[i]
	hasHeader := scope.Kind == facts.ClassScope || scope.Bases.Len+scope.Stars.Len+scope.ExportsStars.Len > 0
	if hasHeader && scope.Kind != facts.ExtensionScope {
		s.answer(s.headerKey(i), s.header(i))
	}
	if scope.ExportsStars.Len > 0 && s.isNamespace(i) {
		s.answer(s.scopes[i].space.key(askStars), s.header(i))
	}
}

// publicNames sums the names of a scope that other files can see, in any order.
func (s *summer) publicNames(scope int32) uint64 {
	sum := uint64(0)
	for _, e := range s.entries(scope) {
		if !s.private(&e) {
			sum += s.hashes[e.Name]
		}
	}
	return sum
}

func (s *summer) answerEntries() {
	variant := xxh3.HashString(s.Variant)
	for i := range s.Entries {
		e := &s.Entries[i]
		if s.inlined(e) {
			continue
		}
		sum := mix(mix(s.def(e.Def), s.expr(e.Value)), variant^uint64(e.Flags))
		scope := &s.Scopes[e.Scope]
		if scope.Kind == facts.ExtensionScope {
			sum = mix(sum, s.header(e.Scope))
		}
		s.answer(s.keys[i], sum)
		if s.rules.Structural && s.isInterface(e.Scope) {
			s.answer(s.family.in(inInterfaces).key(s.hashes[e.Name]), mix(sum, s.header(e.Scope)))
		}
	}
}

// inlined reports whether an entry is summed into the expressions that name it,
// and has no key. That spares an answer for each import.
func (u *unit) inlined(e *facts.Entry) bool { return e.Def == 0 && u.private(e) && u.isPath(e.Value) }

func (s *summer) def(i int32) uint64 {
	if i == 0 {
		return 0
	}
	d := &s.Defs[i]
	name := mix(xxh3.HashString(d.Owner), xxh3.HashString(d.Name))
	return mix(name, s.ordinal(i)<<32|uint64(d.Kind)<<16|uint64(d.Flags))
}

// ordinal tells apart definitions of one name, which need not all be bound to it.
func (s *summer) ordinal(def int32) uint64 {
	if s.ordinals == nil {
		s.ordinals = make([]uint64, len(s.Defs))
		seen := make(map[[2]string]uint64, len(s.Defs))
		for i := range s.Defs {
			name := [2]string{s.Defs[i].Owner, s.Defs[i].Name}
			s.ordinals[i] = seen[name]
			seen[name]++
		}
	}
	return s.ordinals[def]
}

// The sum of an expression is 0 until it is asked for. These bits keep it from being 0 afterwards.
const (
	sumPending = 1
	sumDone    = 2
)

func (s *summer) expr(x facts.Expr) uint64 {
	if x == facts.Unknown || s.sums[x] != 0 {
		return s.sums[x]
	}
	s.sums[x] = sumPending // private imports may name each other in a ring
	n := &s.Nodes[x]
	h := mix(uint64(n.Op), s.hashes[n.Name])
	h = mix(mix(h, s.expr(n.X)), s.list(n.Args))
	switch n.Op {
	case facts.OpName:
		for scope := n.N; scope >= 0; scope = s.Scopes[scope].Parent {
			h = s.imports(h, scope, n.Name)
		}
	case facts.OpMember, facts.OpImplied:
		for _, scope := range s.importers {
			h = s.imports(h, scope, n.Name)
		}
	case facts.OpScope, facts.OpThis, facts.OpSuper:
		h = mix(h, s.place(n.N))
	case facts.OpFunc:
		h = mix(h, s.function(x))
	case facts.OpDef:
		h = mix(h, s.def(n.N))
	default:
		h = mix(h, uint64(n.N))
	}
	s.sums[x] = h | sumDone
	return s.sums[x]
}

// function sums the N of the function x, which is its definition or else a plain number.
func (s *summer) function(x facts.Expr) uint64 {
	if s.rules.FunctionValues {
		return s.def(s.definitionOf(x))
	}
	return uint64(s.Nodes[x].N)
}

// imports adds to h which scope is meant, and what it privately binds to a name.
func (s *summer) imports(h uint64, scope, name int32) uint64 {
	h = mix(h, s.place(scope))
	for i := s.find(s.privateSpace(scope).key(s.hashes[name])); i >= 0; i = s.after(i) {
		if e := &s.Entries[i]; s.inlined(e) {
			h = mix(h, s.expr(e.Value)^uint64(e.Flags))
		} else {
			h = mix(h, 1)
		}
	}
	return h
}

func (s *summer) list(span facts.Span) uint64 {
	h := uint64(span.Len)
	for _, x := range s.List(span) {
		h = mix(h, s.expr(x))
	}
	return h
}

// header sums what a scope says beside its entries.
func (s *summer) header(i int32) uint64 {
	scope := &s.Scopes[i]
	h := mix(s.def(scope.Def), s.expr(scope.Target))
	for _, span := range [...]facts.Span{scope.Bases, scope.TypeParams, scope.Stars, scope.ExportsStars} {
		h = mix(h, s.list(span))
	}
	return h
}

// place sums which scope is meant. Extensions share a space, so their targets tell them apart.
func (s *summer) place(i int32) uint64 {
	scope := &s.Scopes[i]
	if scope.Kind == facts.ExtensionScope {
		return mix(s.expr(scope.Target)^s.list(scope.Stars), uint64(s.scopes[i].space))
	}
	return mix(uint64(s.scopes[i].space), s.def(scope.Def))
}

// headerKey stands for the bases, type parameters and star imports of a scope.
func (u *unit) headerKey(scope int32) facts.Key { return u.privateSpace(scope).key(askHeader) }
