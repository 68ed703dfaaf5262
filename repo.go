package lode

import (
	"context"
	"errors"
)

// Options adjust a Repo. The zero value takes its settings from the environment.
type Options struct {
	// Model is a Hugging Face id, a folder, or "none". Default: $LODE_MODEL, else the model for code.
	Model string
	// IndexDir replaces <root>/.lode. Default: $LODE_INDEX_DIR.
	IndexDir string
	// Python names the interpreter or environment whose packages are indexed. It is never run.
	Python string
	// Watch follows changes with the system's file watcher, which saves a
	// long-running program the scan before each query.
	Watch bool
}

// A Repo is a repository with its packages. It is safe for concurrent use,
// also beside other processes.
type Repo struct{ root string }

// Open returns the repository at exactly root or, if root is empty, the git
// work tree around the current folder. It reads no index yet.
func Open(root string, _ Options) (*Repo, error) { return &Repo{root: root}, nil }

// Root is the repository's absolute path.
func (r *Repo) Root() string { return r.root }

// Close releases the index once the calls under way have returned.
func (r *Repo) Close() error { return nil }

// A SyncRequest says what Sync indexes.
type SyncRequest struct {
	// Packages replaces the direct dependencies; Depth adds that many layers of theirs.
	Packages []string
	Depth    int
	// NoEnv, NoEmbed and NoGraph leave out packages, vectors and edges. A later query adds the last two.
	NoEnv, NoEmbed, NoGraph bool
	// Force rebuilds the index from nothing.
	Force bool
}

// Status describes an index.
type Status struct {
	Root       string `json:"root"`
	IndexDir   string `json:"index_dir"`
	Files      int    `json:"files"`
	Packages   int    `json:"packages"`
	GraphNodes int    `json:"graph_nodes"`
	// StaleFiles counts the files added, changed or deleted since they were indexed.
	StaleFiles int `json:"stale_files"`
	// StalePackages counts the wanted packages whose installed version is not indexed.
	StalePackages int `json:"stale_pkgs"`
	// StaleRanks is set while PageRank lags behind edits, until the next Sync.
	StaleRanks bool `json:"stale_pagerank"`
	// Model made the vectors; it is "none" without them.
	Model   string `json:"model"`
	Skipped []Skip `json:"skipped"`
}

// A Skip is a file or folder that is not indexed.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// SyncResult is the status after a Sync.
type SyncResult struct {
	Status
	// Parsed counts the files that this run parsed.
	Parsed int `json:"parsed"`
}

// Sync indexes the repository and its packages, and makes PageRank exact.
func (r *Repo) Sync(context.Context, SyncRequest) (SyncResult, error) {
	return SyncResult{}, errors.ErrUnsupported
}

// Status reports on the index and changes nothing.
func (r *Repo) Status(context.Context) (Status, error) { return Status{}, errors.ErrUnsupported }

// Watch re-indexes after each change, and reports it, until ctx ends.
func (r *Repo) Watch(_ context.Context, _ func(SyncResult)) error { return errors.ErrUnsupported }

// A NukeRequest says what Nuke removes besides the repository's index.
type NukeRequest struct {
	// Env removes the package indexes, which all repositories share.
	Env bool
}

// Nuke removes the index and returns the folders that it was in.
func (r *Repo) Nuke(context.Context, NukeRequest) ([]string, error) {
	return nil, errors.ErrUnsupported
}

// A Symbol is a definition.
type Symbol struct {
	Name      string `json:"name"`
	ModName   string `json:"mod_name"`
	Kind      string `json:"kind"`
	Path      string `json:"path"`
	Line      int    `json:"lineno"`
	EndLine   int    `json:"end_lineno"`
	Signature string `json:"signature"`
	Docstring string `json:"docstring"`
	Exported  bool   `json:"exported"`
	Package   string `json:"package,omitempty"`
	Version   string `json:"version,omitempty"`
	// Depth counts the definitions that enclose this one in the text.
	Depth int `json:"-"`
}

// A SymbolsRequest finds definitions by name.
type SymbolsRequest struct {
	// Query is a name, qualified or not, with optional * and ?, after an optional "KIND:".
	Query string
	// Kind is a kind of definition, or "export".
	Kind string
	// Scope is a folder, a file or a glob.
	Scope string
	// Package looks in that installed package and not in the repository.
	Package string
	Limit   int
}

// Symbols lists the definitions with a name.
func (r *Repo) Symbols(context.Context, SymbolsRequest) (List[Symbol], error) {
	return List[Symbol]{}, errors.ErrUnsupported
}

// A SkeletonRequest names files, folders, or modules of installed packages.
type SkeletonRequest struct {
	Paths []string
	// Limit counts files.
	Limit int
}

// A Skeleton lists a file's definitions in the order of the text.
type Skeleton struct {
	Path    string   `json:"path"`
	Symbols []Symbol `json:"symbols"`
	Lines   int      `json:"lines"`
	// Note says why the list may be short: no symbol support, syntax errors.
	Note string `json:"note,omitempty"`
}

// Skeleton outlines files: every function, method, type and top-level variable.
func (r *Repo) Skeleton(context.Context, SkeletonRequest) (List[Skeleton], error) {
	return List[Skeleton]{}, errors.ErrUnsupported
}

// A ShowRequest names definitions: by full name, by its end, or as path:line.
type ShowRequest struct {
	Nodes []string
	// Around adds that many lines before and after each definition.
	Around int
	Limit  int
}

// Show gives the whole source of definitions.
func (r *Repo) Show(context.Context, ShowRequest) (List[Result], error) {
	return List[Result]{}, errors.ErrUnsupported
}
