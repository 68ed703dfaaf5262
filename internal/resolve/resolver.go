package resolve

import (
	"path"
	"strings"

	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/lang"
)

// Version rises whenever the same facts give other answers or edges.
const Version = 0

// Answers lists the keys that a file answers. It reads nothing but its arguments.
func Answers(_ *lang.Language, _ string, _ *facts.File) []facts.Answer { return nil }

// A Resolver serves one unchanging Universe. It is safe for concurrent use,
// costs nothing to make, and bounds what it caches.
type Resolver struct {
	u     Universe
	langs lang.Table
}

// New returns a resolver for u.
func New(u Universe, langs lang.Table) *Resolver { return &Resolver{u: u, langs: langs} }

// Resolve finds the edges that belong to f, in a fixed order.
func (r *Resolver) Resolve(_ File) Result { return Result{} }

// ModuleName is the full name of f's module. Queries call it, so it avoids decoding facts where it can.
func (r *Resolver) ModuleName(f File) string {
	p := r.u.Path(f)
	return strings.TrimSuffix(p, path.Ext(p))
}

// NodeName is the full name of a definition of f, given f's ModuleName.
func (r *Resolver) NodeName(_ File, module string, d *facts.Def) string {
	switch {
	case d.Name == "":
		return module
	case module == "":
		return d.Qualified()
	}
	return module + "." + d.Qualified()
}
