package deps

import (
	"cmp"
	"slices"
	"strings"
)

// Imports answers which installed package an import means. It is safe for concurrent use.
type Imports struct {
	env   *Env
	table Table
	// providers holds every imported name; parents holds the namespaces above them.
	providers, parents map[importKey][]int
}

type importKey struct{ ecosystem, name string }

// NewImports indexes the import names of env.
func NewImports(env *Env, table Table) *Imports {
	m := &Imports{env, table, map[importKey][]int{}, map[importKey][]int{}}
	for i := range env.Packages {
		p := &env.Packages[i]
		eco := table.Named(p.Ecosystem)
		for _, name := range p.Imports {
			key := importKey{p.Ecosystem, name}
			m.providers[key] = append(m.providers[key], i)
			for eco != nil && eco.Separator == "." && strings.Contains(key.name, ".") {
				key.name = key.name[:strings.LastIndexByte(key.name, '.')]
				if !slices.Contains(m.parents[key], i) {
					m.parents[key] = append(m.parents[key], i)
				}
			}
		}
	}
	return m
}

// Providers lists every package that provides spec, whoever asks: the longest name first.
func (m *Imports) Providers(ecosystem, spec string) []int {
	eco := m.table.Named(ecosystem)
	if eco == nil {
		return nil
	}
	var found []int
	for name := spec; ; {
		found = append(found, m.providers[importKey{ecosystem, name}]...)
		cut := strings.LastIndex(name, eco.Separator)
		if cut <= 0 {
			break
		}
		name = name[:cut]
	}
	found = append(found, m.parents[importKey{ecosystem, spec}]...)
	unique := found[:0]
	for _, i := range found {
		if !slices.Contains(unique, i) {
			unique = append(unique, i)
		}
	}
	return unique
}

// FromRepo lists the packages in which a file of the repository finds spec.
func (m *Imports) FromRepo(file, ecosystem, spec string) []int {
	return m.best(m.Providers(ecosystem, spec), func(_ int, p *Package) int {
		depth := -1
		for _, scope := range p.Scopes {
			if scope == "" || strings.HasPrefix(file, scope) && strings.HasPrefix(file[len(scope):], "/") {
				depth = max(depth, len(scope))
			}
		}
		return depth
	})
}

// FromPackage lists the packages in which the code of package from finds spec.
func (m *Imports) FromPackage(from int, ecosystem, spec string) []int {
	user := &m.env.Packages[from]
	return m.best(m.Providers(ecosystem, spec), func(i int, p *Package) int {
		switch {
		case i == from:
			return -1
		case slices.Contains(user.Requires, i):
			return 2
		case user.Is(Standard):
			return -1
		case overlap(user.Scopes, p.Scopes):
			return 1
		case slices.Contains(p.Scopes, ""):
			return 0
		}
		return -1
	})
}

// best keeps, of each package's versions, the one with the highest score; below 0 is out of sight.
func (m *Imports) best(found []int, score func(int, *Package) int) []int {
	pkgs := m.env.Packages
	var kept []int
	for _, i := range found {
		s := score(i, &pkgs[i])
		if s < 0 {
			continue
		}
		if at := slices.IndexFunc(kept, func(j int) bool { return pkgs[j].Name == pkgs[i].Name }); at < 0 {
			kept = append(kept, i)
		} else if s > score(kept[at], &pkgs[kept[at]]) {
			kept[at] = i
		}
	}
	if len(kept) > 1 {
		first := m.table.Named(pkgs[kept[0]].Ecosystem).StubsFirst
		rank := func(i int) int {
			if pkgs[i].Is(Stubs) == first {
				return 0
			}
			return 1
		}
		slices.SortStableFunc(kept, func(i, j int) int { return cmp.Compare(rank(i), rank(j)) })
	}
	return kept
}
