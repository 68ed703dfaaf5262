package resolve

import (
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
)

// A barrel is a module that re-exports many others with stars. Searching them all for each name would take quadratic
// time, and make every importer depend on every one of them. So a name is looked up the other way round: one key lists
// the files that define it anywhere, and the barrel's index tells which stars lead to those files.
//
// The index depends on as many keys as there are modules. Only the barrel's own file stores them, in the form that
// Relayed gives. Its importers store BarrelKey in their place.

const (
	// minBarrelStars is the number of stars from which a module counts as a barrel.
	minBarrelStars = 16
	// maxStarReach bounds the modules that are indexed behind one star. A star that leads to more is always searched.
	maxStarReach = 64
	barrelBudget = 4 << 20
)

// Relayed is the key that a barrel asks, on behalf of its importers, in place of key.
// When the answer to key changes, so does the BarrelKey of each file that asked Relayed(key).
func Relayed(key facts.Key) facts.Key { return space(key).key(askRelayed) }

// BarrelKey stands for all that decides where the stars of the file at path lead.
func BarrelKey(path string) facts.Key { return space(inFiles).named(path).key(askRelayed) }

// A barrel lists the stars of one scope, by their positions in it.
type barrel struct {
	// leadingTo has the stars through which each file's names may be seen.
	leadingTo map[File][]int32
	// unindexed are those that lead to something other than a few whole files.
	unindexed []int32
	asked     []facts.Key
}

type barrelID struct {
	file  File
	scope int32
}

func (u *unit) isBarrel(scope int32) bool {
	return u.Scopes[scope].ExportsStars.Len >= minBarrelStars && !u.rules.Global
}

// definedKey is answered by each file whose top level offers a name.
func (u *unit) definedKey(name uint64) facts.Key { return u.family.in(inTopLevels).key(name) }

// answerDefined lists the file under each of its names, in a language that has barrels.
func (s *summer) answerDefined() {
	if s.rules.Global || s.rules.SharedModule {
		return
	}
	for _, e := range s.entries(topScope) {
		if !s.private(&e) {
			s.answer(s.definedKey(s.hashes[e.Name]), 0)
		}
	}
	listed, _ := s.exportList()
	for _, name := range listed {
		s.answer(s.definedKey(wordOf(name).hash), 0) // it may be a submodule, which has no entry
	}
}

// starsFor lists the re-exporting stars of a scope that may bring name, in source order.
func (r *run) starsFor(u *unit, scope int32, name word) []facts.Expr {
	stars := u.List(u.Scopes[scope].ExportsStars)
	if !u.isBarrel(scope) || r.root.indexesBarrel {
		return stars
	}
	b := r.barrel(u, scope)
	if u.file.Corpus == r.root.file.Corpus {
		r.asked.add(BarrelKey(u.path))
	}
	positions := slices.Clone(b.unindexed)
	for _, f := range r.providers(u.file.Corpus, u.definedKey(name.hash)) {
		positions = append(positions, b.leadingTo[f]...)
	}
	slices.Sort(positions)
	var chosen []facts.Expr
	for _, i := range slices.Compact(positions) {
		chosen = append(chosen, stars[i])
	}
	return chosen
}

// relayBarrels asks, for the importers of the file, what the indexes of its barrels depend on.
func (r *run) relayBarrels() {
	u := r.root
	for scope := range int32(len(u.Scopes)) {
		if u.isBarrel(scope) {
			r.relay(r.barrel(u, scope).asked)
		}
	}
}

func (r *run) relay(keys []facts.Key) {
	for _, key := range keys {
		r.asked.add(Relayed(key))
	}
}

// barrel returns the index of a scope. It is made in a run of its own, so it is the same whoever asks first.
func (r *Resolver) barrel(u *unit, scope int32) *barrel {
	return r.barrels.get(barrelID{u.file, scope}, barrelBudget, func() (*barrel, int) {
		// With a copy for its root, the run notes what it reads of u itself.
		root := *u
		root.indexesBarrel = true
		own := newRun(r)
		own.root = &root
		own.loaded[u.file] = u
		b := own.indexBarrel(u, scope)
		return b, 64*len(b.leadingTo) + 8*len(b.asked)
	})
}

func (r *run) indexBarrel(u *unit, scope int32) *barrel {
	b := &barrel{leadingTo: map[File][]int32{}}
	for i, x := range u.List(r.header(u, scope).ExportsStars) {
		r.steps = 0
		seen := search{u.scopes[scope].space: true}
		files, ok := r.appendReach(nil, r.star(u, x), seen)
		if !ok {
			b.unindexed = append(b.unindexed, int32(i))
			continue
		}
		for _, f := range files {
			b.leadingTo[f] = append(b.leadingTo[f], int32(i))
		}
	}
	b.asked = r.asked.sorted()
	return b
}

// appendReach appends the files whose names a star may bring. ok is false if there is more to it than that.
func (r *run) appendReach(files []File, s star, seen search) (_ []File, ok bool) {
	m := s.from
	switch {
	case m.isMissingModule():
		return files, true
	case !m.is(kindModule) || m.at.corpus != r.root.file.Corpus || len(seen) > maxStarReach:
		return nil, false
	case seen[m.at.space]:
		return files, true
	}
	seen[m.at.space] = true
	files = append(files, r.providers(m.at.corpus, m.at.space.key(askExists))...)
	for u, scope := range r.starScopes(m.at.corpus, m.at.space) {
		for _, x := range u.List(u.Scopes[scope].ExportsStars) {
			if u.isPrivateStar(x) && !s.fromAbove {
				continue
			}
			files, ok = r.appendReach(files, r.star(u, x), seen)
			if !ok {
				return nil, false
			}
		}
	}
	return files, true
}
