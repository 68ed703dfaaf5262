package corpus

import (
	"cmp"
	"iter"
	"strings"
	"sync"

	"github.com/lode/lode/internal/analysis/facts"
	frameworks "github.com/lode/lode/internal/analysis/framework/all"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/index/edges"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
)

// A View is one unchanging state of a repository, corpus 0, and its packages.
// It is a resolve.Universe, and safe for concurrent use.
type View struct {
	// Packages is nil when none is indexed.
	Packages Packages
	Langs    lang.Table
	// Ranks is the repository's PageRank.
	Ranks edges.Ranks
	// Here is the user's folder within the repository, or "". See Relative.
	Here string
	// ShortPaths makes ShownPath give the short form of paths into packages.
	ShortPaths bool
	// RepoModules remembers the names of the repository's modules. Views of one snapshot may share it.
	RepoModules *sync.Map

	repo     *Corpus
	links    []Links
	resolver func() *resolve.Resolver
	modules  sync.Map // a package's File to its module's name
	faults   sync.Map // File to error
}

// NewView borrows its arguments.
func NewView(root string, s *repostore.Snapshot, packages Packages, langs lang.Table) *View {
	v := &View{
		Packages:    packages,
		Langs:       langs,
		Ranks:       s.Ranks,
		RepoModules: new(sync.Map),
		repo:        &Corpus{Root: root, snapshot: s},
	}
	v.resolver = sync.OnceValue(func() *resolve.Resolver {
		return resolve.New(v, langs).WithLinker(frameworks.Frameworks.Link)
	})
	segments, links := s.Owners()
	for i, seg := range s.Segments {
		v.repo.Parts = append(v.repo.Parts, Part{seg, segments[i]})
	}
	for i, l := range s.Links {
		v.links = append(v.links, Links{l, func(owner int32) (File, bool) {
			return File{ID: links[i][owner]}, links[i][owner] >= 0
		}})
	}
	return v
}

// OfPackages returns a view in which the repository is empty.
func OfPackages(packages Packages, langs lang.Table) *View {
	return NewView("", new(repostore.Draft).Snapshot(), packages, langs)
}

// Corpora is the number of corpora, the repository included.
func (v *View) Corpora() int32 {
	if v.Packages == nil {
		return 1
	}
	return 1 + v.Packages.Len()
}

// Corpus opens a corpus.
func (v *View) Corpus(corpus int32) *Corpus {
	if corpus == Repo {
		return v.repo
	}
	return v.Packages.Corpus(corpus)
}

// PackageOf is nil for the repository.
func (v *View) PackageOf(corpus int32) *Package {
	if corpus == Repo {
		return nil
	}
	return v.Packages.Package(corpus)
}

// Segment returns the segment that holds a file, and the file's number there.
func (v *View) Segment(f File) (*segment.Segment, int32) { return v.Corpus(f.Corpus).locate(f.ID) }

// Files yields the indexed files of a corpus whose paths start with prefix, in path order.
func (v *View) Files(corpus int32, prefix string) iter.Seq[File] {
	return func(yield func(File) bool) {
		c := v.Corpus(corpus)
		for id := c.seek(prefix); id < c.len() && (prefix == "" || strings.HasPrefix(c.path(id), prefix)); id++ {
			if s, _ := c.locate(id); s != nil && !yield(File{Corpus: corpus, ID: id}) {
				return
			}
		}
	}
}

// FileAt returns the indexed file with exactly that path.
func (v *View) FileAt(corpus int32, path string) (File, bool) {
	for f := range v.Files(corpus, path) {
		return f, v.Path(f) == path
	}
	return File{}, false
}

// SkipReason says why a file of the repository is not indexed, if that is for its content.
func (v *View) SkipReason(path string) string {
	if id, ok := v.repo.snapshot.Find(path); ok {
		return v.repo.snapshot.Reason(id)
	}
	return ""
}

// Path is relative to the file's corpus.
func (v *View) Path(f File) string { return v.Corpus(f.Corpus).path(f.ID) }

// Lang is the name of the file's language, or empty for plain text.
func (v *View) Lang(f File) string {
	s, file := v.Segment(f)
	return s.Lang(file)
}

// Flags qualify the file.
func (v *View) Flags(f File) segment.FileFlags {
	s, file := v.Segment(f)
	return s.File(file).Flags
}

// Source reads a file's text as it was indexed. It may have changed since the View was made.
func (v *View) Source(f File) ([]byte, error) {
	raw, err := read.File(v.DiskPath(f))
	if err != nil {
		return nil, err
	}
	return lang.Text(v.Langs.Named(v.Lang(f)), raw)
}

// Defs returns the records of a file's definitions; a Node's Def indexes them.
func (v *View) Defs(f File) []segment.Def {
	s, file := v.Segment(f)
	return s.Defs(file)
}

// Record gives a definition's kind, flags, lines and id, cheaply.
func (v *View) Record(n Node) *segment.Def {
	s, file := v.Segment(n.File)
	return s.Def(s.File(file).FirstDef + n.Def)
}

// IsNamed reports whether a definition has a name, without the copy that Brief makes.
func (v *View) IsNamed(n Node, name string) bool {
	s, _ := v.Segment(n.File)
	own, _ := s.Name(v.Record(n))
	return string(own) == name
}

// Brief returns a definition without its signature and doc comment.
func (v *View) Brief(n Node) facts.Def {
	s, _ := v.Segment(n.File)
	return s.Brief(v.Record(n))
}

// Def returns a whole definition.
func (v *View) Def(n Node) facts.Def {
	s, _ := v.Segment(n.File)
	return s.Full(v.Record(n))
}

// ModuleName is the full name of a file's module.
func (v *View) ModuleName(f File) string {
	known := &v.modules
	if f.InRepo() {
		known = v.RepoModules
	}
	if name, ok := known.Load(f); ok {
		return name.(string)
	}
	name := v.resolver().ModuleName(f)
	known.Store(f, name)
	return name
}

// Name is a definition's full name, its mod_name.
func (v *View) Name(n Node) string {
	def := v.Brief(n)
	return v.resolver().NodeName(n.File, v.ModuleName(n.File), &def)
}

// Find returns the definition with that id, if it still exists.
func (v *View) Find(id segment.NodeID) (Node, bool) {
	first, end := int32(1), v.Corpora()
	if segment.Salt(0).Covers(id) {
		first, end = 0, 1
	}
	for corpus := first; corpus < end; corpus++ {
		if corpus != Repo && !v.PackageOf(corpus).Salt.Covers(id) {
			continue
		}
		for _, part := range v.Corpus(corpus).Parts {
			if def, ok := part.Find(id); ok {
				if n, live := part.node(corpus, def); live {
					return n, true
				}
			}
		}
	}
	return Node{}, false
}

func (p Part) node(corpus, def int32) (Node, bool) {
	file := p.Def(def).File
	return Node{File: File{Corpus: corpus, ID: p.ID(file)}, Def: def - p.File(file).FirstDef}, p.ID(file) >= 0
}

// Rank is a definition's PageRank: among the repository's nodes, or among the packages'.
func (v *View) Rank(n Node) float32 {
	if n.File.InRepo() {
		return v.Ranks.Of(v.Record(n).ID)
	}
	return v.Packages.Ranks().Of(v.Record(n).ID)
}

// CompareFiles orders the repository before packages, and then by path.
func CompareFiles(a, b File) int {
	return cmp.Or(cmp.Compare(a.Corpus, b.Corpus), cmp.Compare(a.ID, b.ID))
}

// Compare orders nodes by file, and then as in the text.
func Compare(a, b Node) int { return cmp.Or(CompareFiles(a.File, b.File), cmp.Compare(a.Def, b.Def)) }

// Facts is as in resolve.Universe.
func (v *View) Facts(f File) *facts.File {
	s, file := v.Segment(f)
	return s.Facts(file)
}

// Package is as in resolve.Universe.
func (v *View) Package(corpus int32) (ecosystem, importRoot string) {
	if p := v.PackageOf(corpus); p != nil {
		return p.Ecosystem, p.ImportRoot
	}
	return "", ""
}

// Dependencies is as in resolve.Universe.
func (v *View) Dependencies(from resolve.File, ecosystem, spec string) []int32 {
	if v.Packages == nil {
		return nil
	}
	return v.Packages.Dependencies(from.Corpus, v.Path(from), ecosystem, spec)
}
