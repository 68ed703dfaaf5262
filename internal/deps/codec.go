package deps

import "github.com/lode/lode/internal/wire"

// Version rises whenever discovery, or the choice of a package's files, gives another result.
const Version = 2

// Transfer writes e to, or reads it from, a stored form. Every query reads
// that, so it is a flat run of numbers and strings rather than JSON.
func (e *Env) Transfer(c *wire.Codec) {
	c.Strings(&e.Project.Root, &e.Project.Python)
	wire.Slice(c, &e.Project.Manifests, c.String)
	wire.Slice(c, &e.Project.Uses, c.String)
	wire.Slice(c, &e.Packages, func(p *Package) {
		c.Strings(&p.Ecosystem, &p.Name, &p.Version, &p.Summary, &p.URL, &p.Path, &p.Root, &p.Meta, &p.ImportRoot)
		wire.Slice(c, &p.Imports, c.String)
		wire.Slice(c, &p.Scopes, c.String)
		wire.Slice(c, &p.Requires, func(i *int) { wire.Int(c, i) })
		wire.Int(c, &p.Flags)
	})
	wire.Slice(c, &e.Missing, func(m *Missing) { c.Strings(&m.Ecosystem, &m.Name, &m.Version, &m.State, &m.Remedy) })
	wire.Slice(c, &e.Problems, func(p *Problem) { c.Strings(&p.Path, &p.Reason) })
	wire.Slice(c, &e.Own, c.String)
	f := &e.fingerprint
	wire.Slice(c, &f.stamps, func(s *stamp) {
		c.String(&s.path)
		wire.Int(c, &s.size)
		wire.Int(c, &s.mtime)
	})
	wire.Slice(c, &f.vars, func(v *variable) { c.Strings(&v.name, &v.value) })
	c.Bool(&f.racy)
}
