package walk

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode/internal/base/par"
)

// SkippedFiles returns, for each skip, the regular files at or under it that a search for a name should still read.
// Those are the project's own: not installed packages, links, keys or credentials.
func SkippedFiles(ctx context.Context, root string, skips []Skip) ([][]File, error) {
	files := make([][]File, len(skips))
	var tops []*folder
	var owners []int
	for i, skip := range skips {
		if skip.isSearchedFolder() {
			tops = append(tops, &folder{path: skip.Path})
			owners = append(owners, i)
		}
	}
	t := &tree{root: root}
	if err := t.readEach(ctx, slices.Clone(tops), (*reader).readSkipped); err != nil {
		return nil, err
	}
	for n, top := range tops {
		files[owners[n]] = top.appendFiles(nil)
	}
	err := par.Each(ctx, len(skips), func(i int) {
		file := skips[i].Path
		if strings.HasSuffix(file, "/") || !isSearchedFile(path.Base(file)) {
			return
		}
		abs := filepath.Join(root, file)
		if info, err := os.Lstat(abs); err == nil && info.Mode().IsRegular() {
			files[i] = []File{{file, statOf(abs, info)}}
		}
	})
	return files, err
}

func (s Skip) isSearchedFolder() bool {
	name := path.Base(s.Path)
	return strings.HasSuffix(s.Path, "/") && (name == "vendor" || s.Reason == droppedByDefault(name, nil))
}

func isSearchedFile(name string) bool { return secretFile(name) == "" || IsEnvironmentFile(name) }

// readSkipped is read where no rules apply. A folder that cannot be read holds nothing that could be searched.
func (r *reader) readSkipped(f *folder) {
	if r.dir.open(filepath.Join(r.root, f.path)) != nil {
		return
	}
	defer r.dir.close()
	r.entries, _ = r.dir.list(f.path, r.entries[:0])
	r.sortEntries()
	for i := range r.entries {
		switch e := &r.entries[i]; {
		case e.kind == directory && !unmentionable(e.name()) && e.name() != "node_modules":
			f.folders = append(f.folders, &folder{path: e.path + "/"})
		case e.kind == regular && isSearchedFile(e.name()):
			r.measure(f, e)
		}
	}
	f.sortFolders()
}

// IsEnvironmentFile reports whether a path is that of a file such as .env. Its keys name settings, and its
// values may be secrets.
func IsEnvironmentFile(file string) bool { return secretFile(path.Base(file)) == secretFile(".env") }
