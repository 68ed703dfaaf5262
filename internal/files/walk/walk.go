// Package walk decides which files belong to a repository and notices when
// they change. docs/files.md gives the rules.
package walk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/base/blob"
	"github.com/lode/lode/internal/files/git"
)

// Stat is what changes when a file does. Times are nanoseconds since 1970.
// ChangeTime and Inode are zero except on Linux, macOS and Windows.
type Stat struct {
	Size, ModTime, ChangeTime int64
	Inode                     uint64
}

// A File is a regular file that belongs to the repository.
type File struct {
	// Path is relative to the root, with "/", and valid UTF-8.
	Path string
	Stat Stat
}

// Sum changes when the file's path or Stat does.
func (f *File) Sum() uint64 { return xxh3.HashStringSeed(f.Path, xxh3.Hash(blob.Raw([]Stat{f.Stat}))) }

// A Skip is something left out that the user's own rules did not ask to leave
// out. The path of a folder ends in "/".
type Skip struct{ Path, Reason string }

// A Listing is sorted by the bytes of its paths and must not be changed.
type Listing struct {
	Files   []File
	Skipped []Skip
	// PathsSum is equal for listings with the same files, or 0 if unknown. To compare the paths took a tenth of
	// an edit in Linux.
	PathsSum uint64

	// cacheable are the folders that a Cache can hold, and uncached counts the files of those that this one lacked.
	cacheable []*folder
	uncached  int
}

// HasPaths reports whether l is known to have the files of a listing with that PathsSum.
func (l *Listing) HasPaths(sum uint64) bool { return sum != 0 && sum == l.PathsSum }

func (l *Listing) equal(other *Listing) bool {
	return slices.Equal(l.Files, other.Files) && slices.Equal(l.Skipped, other.Skipped)
}

// Options adjust a walk.
type Options struct {
	// AllowBroad lets the root be the home folder or the top of a file system.
	// Set it when the user has named the root.
	AllowBroad bool
	// Exclude lists folders to leave out without a word, such as the index's own.
	Exclude []string
	// Cache is read during the walk, and must come from one with the same Exclude. A Watcher has no use for it.
	Cache Cache
}

// ErrBroad is wrapped by the error for a root that needs Options.AllowBroad.
var ErrBroad = errors.New("not a project")

// now is replaced by tests, which cannot wait for folders to age.
var now = time.Now

// FindRoot returns the real path of the git work tree that encloses dir, or
// of dir itself if there is none. A repository of dotfiles in the home folder
// does not count as enclosing anything.
func FindRoot(dir string) (string, error) {
	dir, err := realDir(dir)
	if err != nil {
		return "", err
	}
	if repo, ok := enclosing(dir); ok {
		return repo.Work, nil
	}
	return dir, nil
}

// Walk lists the files under root. Only a root that cannot be read is an error.
func Walk(ctx context.Context, root string, opts Options) (*Listing, error) {
	t, err := newTree(root, opts)
	if err != nil {
		return nil, err
	}
	t.cache = opts.Cache
	t.device = localDevice(t.root)
	t.began = now()
	if err := t.build(ctx); err != nil {
		return nil, err
	}
	return t.listing(), nil
}

func enclosing(dir string) (git.Repo, bool) {
	repo, ok := git.Find(dir)
	return repo, ok && (repo.Work == dir || broad(repo.Work) == "")
}

// broad says what the real path dir is if it is too much to index unasked.
func broad(dir string) string {
	if filepath.Dir(dir) == dir {
		return "the top of the file system"
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	a, errA := os.Stat(home)
	b, errB := os.Stat(dir)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		return "your home folder"
	}
	return ""
}

func realDir(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(abs)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", abs)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file, and the root must be a folder", abs)
	}
	return filepath.EvalSymlinks(abs)
}

// StatOf returns the Stat that a walk would give for the file at path.
func StatOf(path string) (Stat, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stat{}, err
	}
	return statOf(path, info), nil
}
