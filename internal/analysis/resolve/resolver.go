package resolve

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
)

// Version rises whenever the same facts give other answers or edges.
const Version = 17

// The bytes that one generation of each cache may hold.
const (
	unitBudget     = 48 << 20
	locationBudget = 4 << 20
	settingBudget  = 2 << 20
)

// A Resolver serves one unchanging Universe. It is safe for concurrent use,
// costs nothing to make, and bounds what it caches.
//
// Files share decoded facts, located modules and choices among namesakes, and nothing else: each
// evaluates afresh what it needs of the others. So its edges do not depend on
// which files came first, and Result.Asked is simply what it read.
type Resolver struct {
	u         Universe
	langs     lang.Table
	lastID    atomic.Uint32
	units     cache[File, *unit]
	locations cache[locationKey, *location]
	settings  cache[settingsKey, []lang.Setting]
	barrels   cache[barrelID, *barrel]
	runs      sync.Pool
	linker    Linker
	// sharedValues holds a *shared for each name: see Shared.
	sharedValues sync.Map
}

// New returns a resolver for u.
func New(u Universe, langs lang.Table) *Resolver { return &Resolver{u: u, langs: langs} }

func (r *Resolver) unit(f File) *unit {
	return r.units.get(f, unitBudget, func() (*unit, int) {
		l := r.langs.Named(r.u.Lang(f))
		data := r.u.Facts(f)
		if l == nil || data == nil {
			l, data = &lang.Language{}, &facts.File{}
		}
		u := newUnit(l, r.u.Path(f), data, false)
		u.file = f
		u.id = r.lastID.Add(1)
		return u, u.size()
	})
}

// Resolve finds the edges that belong to f, in a fixed order.
func (r *Resolver) Resolve(f File) Result {
	if l := r.langs.Named(r.u.Lang(f)); l == nil || l.Rules == nil {
		return Result{}
	}
	u := r.unit(f)
	if u.scopes == nil {
		return Result{}
	}
	run, ok := r.runs.Get().(*run)
	if !ok {
		run = newRun(r)
	}
	run.start(u)
	run.resolveSites()
	run.guard(run.resolveDispatch)
	run.guard(run.resolveExports)
	run.guard(run.relayBarrels)
	run.guard(run.linkMarks)
	// The run's own slices are used again, so the result gets copies.
	result := Result{
		Edges: slices.Concat(orderEdges(run.edges)),
		Asked: slices.Concat(run.asked.sorted()),
		Fault: run.fault,
	}
	run.reset()
	r.runs.Put(run)
	return result
}

// ModuleName is the full name of f's module. Queries call it, so it avoids decoding facts where it can.
func (r *Resolver) ModuleName(f File) string {
	p := r.u.Path(f)
	if l := r.langs.Named(r.u.Lang(f)); l != nil && l.Rules != nil && l.Rules.ModuleName != nil {
		return l.Rules.ModuleName(&project{r: r, corpus: f.Corpus, family: space(0).named(l.Rules.Family)}, p)
	}
	return strings.TrimSuffix(p, path.Ext(p))
}

// NodeName is the full name of a definition of f, given f's ModuleName.
func (r *Resolver) NodeName(f File, module string, d *facts.Def) string {
	if d.Name == "" {
		return module
	}
	if l := r.langs.Named(r.u.Lang(f)); module == "" || l != nil && l.Rules != nil && l.Rules.BareNames {
		return d.Qualified()
	}
	return module + "." + d.Qualified()
}

// noCorpus is where preludes are.
const noCorpus int32 = -1

// preludes holds a func() *unit for each prelude. They outlive resolvers, being parsed from constants.
var (
	preludes      sync.Map
	lastPreludeID atomic.Uint32
)

func preludeOf(l *lang.Language) *unit {
	rules := l.Rules
	if rules.Prelude == "" {
		return nil
	}
	key := [2]string{rules.Family, rules.PreludePath}
	load, ok := preludes.Load(key)
	if !ok {
		load, _ = preludes.LoadOrStore(key, sync.OnceValue(func() *unit {
			f, err := l.Extract(rules.PreludePath, []byte(rules.Prelude))
			if err != nil || len(f.Scopes) == 0 {
				return nil
			}
			u := newUnit(l, rules.PreludePath, f, true)
			u.file = File{Corpus: noCorpus}
			u.id = -lastPreludeID.Add(1) // counted down, apart from the ids of files
			return u
		}))
	}
	return load.(func() *unit)()
}
