package resolve

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/base/lists"
)

// maxProviders bounds the files that are read for one name; the nearest are taken.
const maxProviders = 24

// gather lists the entries under key in all files of a corpus.
func (r *run) gather(from *unit, corpus int32, key facts.Key) []hit {
	return r.gatherIn(from, r.providers(corpus, key), key)
}

func (r *run) gatherIn(from *unit, providers []File, key facts.Key) []hit {
	files := r.nearestOf(from, providers, maxProviders)
	if len(files) == 0 {
		return nil
	}
	hits := make([]hit, 0, len(files))
	for _, f := range files {
		hits = r.collect(hits, r.load(f), key, 0)
	}
	if len(providers) > maxProviders && hidesOverloads(hits) {
		r.giveUp()
	}
	return hits
}

// nearest lists the providers of key, or if they are many the limit nearest to from.
func (r *run) nearest(from *unit, corpus int32, key facts.Key, limit int) []File {
	return r.nearestOf(from, r.providers(corpus, key), limit)
}

func (r *run) nearestOf(from *unit, files []File, limit int) []File {
	if len(files) <= limit {
		return files
	}
	// Providers are in path order, so the nearest lie on both sides of from's own place.
	at := sort.Search(len(files), func(i int) bool { return r.u.Path(files[i]) >= from.path })
	files = files[max(0, at-limit):min(len(files), at+limit)]
	type ranked struct {
		file     File
		nearness int
	}
	list := make([]ranked, len(files))
	for i, f := range files {
		list[i] = ranked{f, nearness(from.path, r.u.Path(f))}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(b.nearness, a.nearness) })
	out := make([]File, limit)
	for i := range out {
		out[i] = list[i].file
	}
	return out
}

// What two paths earn for what they share.
const (
	nearSameFolder = 1
	nearPerFolder  = 2
	nearSameFile   = 1 << 10
)

// nearness counts the leading folders that two paths share, and more for the same folder or file.
func nearness(a, b string) int {
	if a == b {
		return nearSameFile
	}
	common := 0
	for common < len(a) && common < len(b) && a[common] == b[common] {
		common++
	}
	n := nearPerFolder * strings.Count(a[:common], "/")
	if !strings.Contains(a[common:], "/") && !strings.Contains(b[common:], "/") {
		n += nearSameFolder
	}
	return n
}

// namedAfter reports whether a file bears a name: http_client.rb, HttpClient.cs.
func namedAfter(file, name string) bool {
	base := path.Base(file)
	base = strings.TrimSuffix(base, path.Ext(base))
	return strings.EqualFold(base, name) || strings.EqualFold(strings.ReplaceAll(base, "_", ""), name)
}

// shared looks a name up in a space that many files may add to.
func (r *run) shared(from *unit, corpus int32, s space, name word, md mode) []hit {
	key := s.key(name.hash)
	hits := r.chosen(from, corpus, key, md)
	if from.rules.Includes == nil || !some(hits, (*hit).isRival) {
		return hits
	}
	if some(hits, func(h *hit) bool { return !h.rival && !h.isDeclaration() }) {
		return hits
	}
	// Of headers that rank alike, one that from's own headers include wins.
	headers := r.included(from)
	seen := keep(fitting(r.gather(from, corpus, key), md), func(h *hit) bool {
		return slices.ContainsFunc(headers, func(via lang.Source) bool { return from.rules.Includes(via, h.unit.path) })
	})
	if every(seen, (*hit).isDeclaration) {
		return hits
	}
	return r.choose(from, seen)
}

// included lists the files that u includes itself.
func (r *run) included(u *unit) []lang.Source {
	list, ok := r.includes[u]
	if ok {
		return list
	}
	for _, site := range u.Sites {
		n := &u.Nodes[site.Expr]
		if site.Kind != facts.Import || n.Op != facts.OpImport {
			continue
		}
		if f, ok := r.moduleFile(r.module(u, u.Names[n.Name])); ok {
			list = append(list, r.load(f).source())
		}
	}
	r.includes[u] = list
	return list
}

// A standing says how good a definition's file is for one use. Earlier fields count first.
type standing struct {
	ownFile bool
	// preference is what lang.Rules.Prefer gives.
	preference int
	nearness   int
	// namesFile is set on a type whose file bears its name.
	namesFile bool
}

func (a standing) compare(b standing) int {
	return cmp.Or(
		lists.FalseFirst(a.ownFile, b.ownFile),
		cmp.Compare(a.preference, b.preference),
		cmp.Compare(a.nearness, b.nearness),
		lists.FalseFirst(a.namesFile, b.namesFile),
	)
}

func (a standing) isLastResort() bool { return !a.ownFile && a.preference == 0 }

func (r *run) standingOf(from *unit, h *hit) standing {
	if h.unit == from {
		return standing{ownFile: true}
	}
	s := standing{
		nearness:  nearness(from.path, h.unit.path),
		namesFile: h.isType() && namedAfter(h.unit.path, h.definition().Name),
	}
	if from.rules.Prefer != nil {
		s.preference = r.preference(from, h.unit)
	}
	return s
}

// preference remembers what lang.Rules.Prefer gives, which for C reads all the includes of a file.
// That takes 2% off the cold index of ten copies of a project.
func (r *run) preference(from, candidate *unit) int {
	if from.id == 0 {
		return from.rules.Prefer(from.source(), candidate.source())
	}
	pair := uint64(from.id)<<32 | uint64(candidate.id)
	preference, ok := r.preferences.Get(pair)
	if !ok {
		preference = from.rules.Prefer(from.source(), candidate.source())
		r.preferences.Set(pair, preference)
	}
	return preference
}

// choose decides between the files that define one name. Declarations stay
// beside definitions, and overloads beside each other.
func (r *run) choose(from *unit, hits []hit) []hit {
	if len(hits) == 0 {
		return nil
	}
	if from.rules.Prefer == nil && hits[0].unit == hits[len(hits)-1].unit {
		return hits
	}
	standings := make([]standing, 0, 2*maxProviders) // on the stack
	hits = keep(hits, func(h *hit) bool {
		s := r.standingOf(from, h)
		if s.preference < 0 {
			return false
		}
		standings = append(standings, s)
		return true
	})
	if len(hits) < 2 {
		return hits
	}
	out := make([]hit, 0, len(hits))
	for i, h := range hits {
		lost, tied := contest(from.rules, hits, standings, i)
		if lost {
			continue
		}
		isBody := h.isFunc() && !h.isDeclaration()
		if tied && (from.rules.Linked || from.rules.Global && isBody) {
			h.rival = true
		}
		out = append(out, h)
	}
	return out
}

// contest compares hit i with those that it competes with. Of equals, the first stays.
func contest(rules *lang.Rules, hits []hit, standings []standing, i int) (lost, tied bool) {
	for j := range hits {
		outranked := rules.Linked && standings[i].isLastResort() && !standings[j].isLastResort()
		if hits[i].isDeclaration() != hits[j].isDeclaration() && !outranked {
			continue
		}
		if !compete(rules, &hits[i], &hits[j]) {
			continue
		}
		order := standings[j].compare(standings[i])
		if order > 0 || order == 0 && j < i {
			return true, false
		}
		tied = tied || order == 0
	}
	return false, tied
}

// compete reports whether two files define the same thing, so that only one can be meant.
func compete(rules *lang.Rules, a, b *hit) bool {
	switch {
	case a.unit == b.unit:
		return false
	case !rules.Overloads, !a.isFunc() && !b.isFunc(), a.isMacro(), b.isMacro():
		return true
	case a.isFunc() != b.isFunc(), a.paramSpelling() != b.paramSpelling(), a.isReadOnly() != b.isReadOnly():
		return false
	}
	return !rules.GenericOverloads || a.typeParams() == b.typeParams()
}
