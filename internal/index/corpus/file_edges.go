package corpus

import "github.com/lode/lode/internal/index/repostore"

// EdgesOnLines returns the edges of every kind that a file of the repository owns, on some lines that rise.
func (v *View) EdgesOnLines(f File, lines []int32) []Edge {
	place := v.repo.snapshot.Entry(f.ID).Links
	if place == repostore.Nowhere {
		return nil
	}
	var found []Edge
	find := v.finder(recentEnds)
	for _, stored := range v.links[place.Part].EdgesOnLines(place.File, lines) {
		if e, ok := edgeOf(f, stored, find); ok {
			found = append(found, e)
		}
	}
	return found
}
