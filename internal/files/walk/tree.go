package walk

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lode/lode/internal/base/par"
)

// maxWorkers is where more threads only contend in the kernel.
const maxWorkers = 12

// A tree holds the folders under a root, so that a watcher can read some of them again.
type tree struct {
	root    string
	exclude []string // relative to root
	top     *folder
	// outer and outerFiles are the results of outerScope that top was built with.
	outer      scope
	outerFiles string
	// notifier, if set, watches each folder before it is read.
	notifier *notifier
	// cache serves the folders on device that were last changed well before the walk began.
	// device is 0 where a folder's times may not show every change.
	cache  Cache
	device uint64
	began  time.Time
}

// A folder is one directory as it was last read.
type folder struct {
	// path is empty for the root and otherwise ends in "/".
	path string
	// given is the scope that the parent hands down, and included whether .lodeignore asked for the folder.
	given    scope
	included bool
	contents
	err   error
	watch int32
}

type contents struct {
	// scope is given plus the folder's own rules, whose text is ownRules.
	scope    scope
	ownRules [3]string
	files    []File
	folders  []*folder
	skipped  []Skip
	// askedIndex is set if the contents depend on what git tracks.
	askedIndex bool
	// pathsSum adds up the hashes of the paths of files.
	pathsSum uint64
	// volatile is set if the contents can change with no event in this folder.
	volatile bool
	// hasRules is set if the folder holds a checkout or an ignore file, even an empty one.
	hasRules bool
	// key is the folder's cacheKey, or 0 if its times vouch for nothing. cached is set if the cache had it.
	key    uint64
	cached bool
}

func newTree(root string, opts Options) (*tree, error) {
	root, err := realDir(root)
	if err != nil {
		return nil, err
	}
	if !opts.AllowBroad {
		if what := broad(root); what != "" {
			return nil, fmt.Errorf(
				"%s is %s, %w: run lode inside one, or pass -C %[1]s to index all of it",
				root,
				what,
				ErrBroad,
			)
		}
	}
	t := &tree{root: root}
	for _, dir := range opts.Exclude {
		if rel, err := filepath.Rel(root, realPath(dir)); err == nil && filepath.IsLocal(rel) {
			t.exclude = append(t.exclude, filepath.ToSlash(rel))
		}
	}
	return t, nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	real, err := filepath.EvalSymlinks(path)
	if err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// build reads the whole tree.
func (t *tree) build(ctx context.Context) error {
	t.outer, t.outerFiles = outerScope(t.root)
	t.top = &folder{given: t.outer}
	if err := t.readAll(ctx, []*folder{t.top}); err != nil {
		return err
	}
	if t.top.err != nil {
		return fmt.Errorf("cannot read %s: %w", t.root, t.top.err)
	}
	return nil
}

// readAll reads the folders in todo and all below them.
func (t *tree) readAll(ctx context.Context, todo []*folder) error {
	return t.readEach(ctx, todo, (*reader).read)
}

// readEach calls read for the folders in todo and for those that it finds, on as many threads as have work.
func (t *tree) readEach(ctx context.Context, todo []*folder, read func(*reader, *folder)) error {
	var (
		workers par.Group
		work    func() error
		limit   = min(runtime.GOMAXPROCS(0), maxWorkers)
		mu      sync.Mutex // for todo and running
		running = 1
	)
	// next adds the folders that a worker found and gives it another, or nil when it should end.
	next := func(found []*folder) *folder {
		mu.Lock()
		defer mu.Unlock()
		todo = append(todo, found...)
		if len(todo) == 0 || ctx.Err() != nil {
			running--
			return nil
		}
		f := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if len(todo) > 0 && running < limit {
			running++
			workers.Go(work)
		}
		return f
	}
	work = func() error {
		r := reader{tree: t}
		for f := next(nil); f != nil; f = next(f.folders) {
			read(&r, f)
		}
		return ctx.Err()
	}
	workers.Run(work)
	return workers.Wait()
}

// each visits f and the folders below it.
func (f *folder) each(visit func(*folder)) {
	visit(f)
	for _, sub := range f.folders {
		sub.each(visit)
	}
}

func (t *tree) listing() *Listing {
	l, n := &Listing{}, 0
	t.top.each(func(f *folder) {
		n += len(f.files)
		l.PathsSum += f.pathsSum
		l.Skipped = append(l.Skipped, f.skipped...)
		if f.isCacheable() {
			l.cacheable = append(l.cacheable, f)
			if !f.cached {
				l.uncached += len(f.files)
			}
		}
	})
	l.Files = t.top.appendFiles(make([]File, 0, n))
	slices.SortStableFunc(l.Skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	return l
}

// appendFiles needs no sorting: a folder's path, with its slash, sorts where its files do.
func (f *folder) appendFiles(all []File) []File {
	files := f.files
	for _, sub := range f.folders {
		n, _ := slices.BinarySearchFunc(files, sub.path, comparePath)
		all = sub.appendFiles(append(all, files[:n]...))
		files = files[n:]
	}
	return append(all, files...)
}

func comparePath(f File, path string) int { return strings.Compare(f.Path, path) }
