// Package deps finds out what a repository declares and what is installed for
// it. It only reads files: no interpreter or build tool is ever run. Each
// ecosystem is a folder below this one and a line in package all.
package deps

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/base/glob"
)

// A Package is one installed version of a library.
type Package struct {
	Ecosystem, Name, Version string
	Summary, URL             string
	// Path is the folder or archive that users are shown.
	Path string
	// Root is the folder, or the archive, to which the package's file paths are relative.
	Root string
	// Meta is the ecosystem's own pointer to the package's metadata.
	Meta string
	// ImportRoot is the name by which code imports Root; empty where paths start at the import root.
	ImportRoot string
	// Imports are the module names that the package provides, with everything below them.
	Imports []string
	// Scopes are the repository's folders ("" is its root) whose code can import the package.
	Scopes []string
	// Requires indexes the installed packages that this one depends on.
	Requires []int
	Flags    Flags
	// Caveat, if set, says why this may not be the code that the project runs. Answers that show the package repeat it.
	Caveat string
}

// Flags qualify a package.
type Flags uint8

// The flags.
const (
	// Direct is set where a manifest of the repository declares the package.
	Direct Flags = 1 << iota
	// Standard marks a language's standard library.
	Standard
	// Editable marks a working copy, whose files change without a new version.
	Editable
	// Archive is set where Root is a zip file.
	Archive
	// Stubs marks a package that holds only declarations for another.
	Stubs
)

// Is reports whether any of the flags is set.
func (p *Package) Is(f Flags) bool { return p.Flags&f != 0 }

// A Missing package is declared, but has no source on this machine.
type Missing struct {
	Ecosystem, Name string
	// Version is empty unless a manifest pins it.
	Version string
	// State says what is wrong, as "not installed".
	State string
	// Remedy is the command that installs it.
	Remedy string
}

// A Problem is a file or folder that could not be understood.
type Problem struct{ Path, Reason string }

// NoPython is the Reason for a folder that was taken for a Python environment, and is none.
const NoPython = "not a Python environment (no site-packages); create it again, or choose another with sync --python"

// A File is one file of a package that is worth indexing.
type File struct {
	// Path is relative to the package's Root, with "/".
	Path string
	// Disk is set where the file does not lie at Path below Root.
	Disk string
	// Lang names the language where the file's name does not tell it.
	Lang string
	// Public is set for a module that users import. As is their name for it, where its path does not tell that.
	Public bool
	As     string
	// Forwards lists the imports whose names the module offers as its own. Their packages are indexed with it.
	Forwards []string
	// Extract, if set, is what the language is to read in place of the file's own text.
	Extract []byte
}

// An Ecosystem is one way of declaring and installing packages.
type Ecosystem struct {
	Name string
	// Manifests are globs for the last parts of the paths that declare dependencies.
	Manifests []string
	// Extensions are those of the source files that use the ecosystem.
	Extensions []string
	// Separator stands between the parts of an imported name.
	Separator string
	// StubsFirst is set where an import means a package of declarations sooner than the one it describes.
	StubsFirst bool
	// SharedRoots is set where packages lie side by side in one Root, each in the folders that its Imports name.
	SharedRoots bool
	// Discover adds what is declared and installed to s. It reads through s, so
	// that a change to anything that it relied on is noticed.
	Discover func(s *Scan)
	// Files lists what to index of a package, one form of each module.
	Files func(p *Package) ([]File, error)
	// Admit, if set, can still refuse a listed file for its content.
	Admit func(path string, src []byte) bool
}

// A Table lists ecosystems.
type Table []*Ecosystem

// Named returns the ecosystem with that name, or nil.
func (t Table) Named(name string) *Ecosystem {
	for _, e := range t {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// A Project is what discovery needs to know of a repository.
type Project struct {
	// Root is absolute.
	Root string
	// Python is an interpreter or environment chosen by the user.
	Python string
	// Manifests are relative to Root, with "/", shallowest first.
	Manifests []string
	// Uses names the ecosystems of which the repository has source files.
	Uses []string
}

// Survey picks out of a repository's file paths what discovery needs.
func (t Table) Survey(root string, paths iter.Seq[string]) Project {
	p := Project{Root: root}
	// Most files end as no manifest does, and have an extension that was seen before. To try each on every
	// ecosystem took a sixteenth of a query in Linux.
	patternsOf := map[string][]string{}
	for file := range paths {
		ext := path.Ext(file)
		patterns, seen := patternsOf[ext]
		if seen && !matchesAny(patterns, file) {
			continue
		}
		if !seen && !t.isManifest(file) {
			patternsOf[ext] = t.manifestPatterns(ext)
		}
		for _, e := range t {
			switch {
			case e.declaredBy(file):
				if !isSpecimen(file) {
					p.Manifests = append(p.Manifests, file)
				}
			case slices.Contains(e.Extensions, ext) && !slices.Contains(p.Uses, e.Name):
				p.Uses = append(p.Uses, e.Name)
			}
		}
	}
	slices.Sort(p.Uses)
	slices.SortFunc(p.Manifests, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
	})
	return p
}

// manifestPatterns lists the patterns of the manifests that may have an extension.
func (t Table) manifestPatterns(ext string) []string {
	var patterns []string
	for _, e := range t {
		for _, pattern := range e.Manifests {
			if glob.Match(path.Ext(pattern), ext) || strings.HasSuffix(pattern, "*") {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

// ending is what follows the last wildcard of a pattern.
func ending(pattern string) string { return pattern[strings.LastIndexByte(pattern, '*')+1:] }

func (t Table) isManifest(file string) bool {
	return slices.ContainsFunc(t, func(e *Ecosystem) bool { return e.declaredBy(file) })
}

func (e *Ecosystem) declaredBy(file string) bool { return matchesAny(e.Manifests, file) }

func matchesAny(patterns []string, file string) bool {
	for _, pattern := range patterns {
		if !strings.HasSuffix(file, ending(pattern)) {
			continue
		}
		start := len(file)
		for range strings.Count(pattern, "/") + 1 {
			start = strings.LastIndexByte(file[:max(start, 0)], '/')
		}
		if glob.Match(pattern, file[start+1:]) {
			return true
		}
	}
	return false
}

// isSpecimen reports a manifest that is test data or a sample: what it
// declares is not what the repository depends on.
func isSpecimen(file string) bool {
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		switch strings.Trim(dir, "_") {
		case "testdata", "fixtures", "fixture", "example", "examples", "samples", "templates", "node_modules", "vendor":
			return true
		}
	}
	return false
}

// Discover reads the environment of a project.
func (t Table) Discover(p Project) *Env {
	env := &Env{Project: p}
	watch := newWatcher()
	for _, e := range t {
		e.Discover(&Scan{Project: p, watcher: watch, env: env, eco: e, added: map[string]int{}})
	}
	env.fingerprint = watch.fingerprint
	env.sort()
	return env
}
