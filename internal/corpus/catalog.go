package corpus

import (
	"slices"

	"github.com/lode/lode/internal/blob"
	"github.com/lode/lode/internal/segment"
)

// The sections of a catalog's blob.
const (
	secStarts   = iota // int32: the first chunk of each package, and one more
	secNames           // blob.Entry: a definition's name to its corpus
	secUsers           // blob.Entry: a NodeID to another corpus that has an edge at it
	secModel           // the id of the model behind the signs
	secSigns           // uint64: a bit per dimension of each chunk; see signs.go
	secUnsigned        // int32: the corpora that have no vectors of that model
	catalogSections
)

// CatalogFormat is the blob format of what a Catalog holds besides postings.
var CatalogFormat = blob.Format{Magic: "lodecat", Version: 1, Sections: catalogSections}

// A Catalog says which packages are worth opening for a query. Its chunks are
// those of all packages, end to end.
type Catalog struct {
	// Segment has postings and lengths only.
	*segment.Segment
	file   *blob.File
	starts []int32
}

// NewCatalog borrows the results of segment.Concat and BuildCatalog.
func NewCatalog(postings *segment.Segment, file *blob.File) *Catalog {
	return &Catalog{postings, file, blob.Section[int32](file, secStarts).All()}
}

// BuildCatalog returns the sections of a blob in CatalogFormat.
func BuildCatalog(packages Packages, model segment.Model) [][]byte {
	starts := []int32{0}
	var names, users []blob.Entry
	var unsigned []int32
	segments := make([]*segment.Segment, packages.Len())
	for i := range segments {
		corpus := int32(i + 1)
		s := packages.Corpus(corpus).Parts[0].Segment
		segments[i], starts = s, append(starts, starts[i]+int32(s.Chunks()))
		if s.Model() != model {
			unsigned = append(unsigned, corpus)
		}
		for _, hash := range s.NameHashes() {
			names = append(names, blob.NewEntry(hash, int(corpus)))
		}
		for id := range packages.Links(corpus).Nodes() {
			if _, own := s.Find(id); !own && !segment.Salt(0).Covers(id) {
				users = append(users, blob.NewEntry(id.Hash(), int(corpus)))
			}
		}
	}
	return [][]byte{
		secStarts:   blob.Raw(starts),
		secNames:    blob.Raw(blob.SortEntries(names)),
		secUsers:    blob.Raw(blob.SortEntries(users)),
		secModel:    []byte(model.ID),
		secSigns:    blob.Raw(signsOf(segments, model)),
		secUnsigned: blob.Raw(unsigned),
	}
}

// Range returns a package's chunks, from up to to.
func (c *Catalog) Range(corpus int32) (from, to int32) { return c.starts[corpus-1], c.starts[corpus] }

// Locate returns a chunk's package, and its number in that package's segment.
func (c *Catalog) Locate(chunk int32) (corpus, local int32) {
	i, _ := slices.BinarySearch(c.starts, chunk+1)
	return int32(i), chunk - c.starts[i-1]
}

// Defining lists the packages that define a name, in any case, and rarely another.
func (c *Catalog) Defining(name string) []int32 { return c.corpora(secNames, segment.NameHash(name)) }

// users lists the packages, besides its own, that have an edge at a node, and rarely another.
func (c *Catalog) users(id segment.NodeID) []int32 { return c.corpora(secUsers, id.Hash()) }

func (c *Catalog) corpora(section int, hash uint64) []int32 {
	var corpora []int32
	for _, e := range blob.Find(blob.Section[blob.Entry](c.file, section), hash) {
		corpora = append(corpora, int32(e.Value()))
	}
	return slices.Compact(corpora)
}
