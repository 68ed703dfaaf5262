// Package corpus reads indexes as what they describe: files, definitions and
// edges, across a repository and its packages. All of it runs under blob.Guard.
package corpus

import (
	"iter"
	"path/filepath"
	"sort"

	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/index/edges"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
)

// Repo is the repository's corpus. Packages count from 1.
const Repo = resolve.Repo

// A File is a file of a View. Within a corpus, IDs rise with paths.
type File = resolve.File

// A Node is a definition, or a file's module.
type Node = resolve.Node

// A Corpus is one indexed set of files: the repository, or one version of a package.
type Corpus struct {
	Parts []Part
	// Root is the folder that paths are relative to.
	Root string
	// Place, if set, gives the absolute path of a file that is about to be shown or read.
	Place func(path string) string

	snapshot *repostore.Snapshot // nil for a single segment
	router   router
}

// A Part is a segment, less the files that were since replaced.
type Part struct {
	*segment.Segment
	ids []int32
}

// ID gives a file of the segment its ID in the corpus, or -1 if it was replaced.
func (p Part) ID(file int32) int32 {
	if p.ids == nil {
		return file
	}
	return p.ids[file]
}

// Dead yields the ranges of chunks, from up to to, whose files were replaced.
func (p Part) Dead() iter.Seq2[int32, int32] {
	return func(yield func(from, to int32) bool) {
		for file, id := range p.ids {
			if id < 0 && !yield(p.File(int32(file)).FirstChunk, p.File(int32(file)+1).FirstChunk) {
				return
			}
		}
	}
}

// OfSegment returns the corpus of one segment whose files are in path order.
func OfSegment(root string, s *segment.Segment) *Corpus {
	return &Corpus{Root: root, Parts: []Part{{Segment: s}}}
}

// locate returns a file's segment and its number there. The segment is nil for a skipped file.
func (c *Corpus) locate(id int32) (*segment.Segment, int32) {
	if c.snapshot == nil {
		return c.Parts[0].Segment, id
	}
	place := c.snapshot.Entry(id).Segment
	if place == repostore.Nowhere {
		return nil, 0
	}
	return c.Parts[place.Part].Segment, place.File
}

// partOf returns the part that holds an indexed file.
func (c *Corpus) partOf(id int32) Part {
	if c.snapshot == nil {
		return c.Parts[0]
	}
	return c.Parts[c.snapshot.Entry(id).Segment.Part]
}

func (c *Corpus) len() int32 {
	if c.snapshot == nil {
		return c.Parts[0].Files()
	}
	return c.snapshot.Len()
}

func (c *Corpus) path(id int32) string {
	if c.snapshot == nil {
		return c.Parts[0].Path(id)
	}
	return string(c.snapshot.Path(id))
}

// seek returns the first ID whose path is not before path.
func (c *Corpus) seek(path string) int32 {
	return int32(sort.Search(int(c.len()), func(i int) bool { return c.path(int32(i)) >= path }))
}

func (c *Corpus) place(path string) string {
	if c.Place != nil {
		return c.Place(path)
	}
	return filepath.Join(c.Root, filepath.FromSlash(path))
}

// A Package says what an indexed package is, without opening its index.
type Package struct {
	Name, Version, Ecosystem string
	// ImportRoot is as in resolve.Universe.
	ImportRoot string
	Salt       segment.Salt
	// Direct is set where the repository declares the package.
	Direct bool
}

// Links are stored edges with the files that own them.
type Links struct {
	*edges.File
	// Owner is false for an owner whose edges were since replaced.
	Owner func(owner int32) (File, bool)
}

// Packages are the indexed packages that a repository sees: corpora 1 to Len.
// They are safe for concurrent use, and open what is asked for only.
type Packages interface {
	// Key changes whenever the repository's imports could lead elsewhere.
	Key() uint64
	Len() int32
	Package(corpus int32) *Package
	Corpus(corpus int32) *Corpus
	// Dependencies is as in resolve.Universe, for the file with that path in the corpus from.
	Dependencies(from int32, path, ecosystem, spec string) []int32
	// Links returns the edges that a package's files own.
	Links(corpus int32) Links
	// Ranks is PageRank over the edges of all the packages.
	Ranks() edges.Ranks
	Catalog() *Catalog
}
