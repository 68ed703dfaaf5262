package walk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/base/cachedir"
	"github.com/lode/lode/internal/files/git"
	"github.com/lode/lode/internal/files/read"
)

type kind uint8

const (
	regular kind = iota
	directory
	symlink
	special
)

// A dirent is one entry of a directory. Its name is path[base:].
type dirent struct {
	path string
	base int32
	kind kind
}

func (e *dirent) name() string { return e.path[e.base:] }

// A reader reads one folder at a time and keeps its buffers between them.
type reader struct {
	*tree
	dir     dirHandle
	entries []dirent
}

// read fills f, leaving its subfolders unread. If f was read before and its
// own rules are as they were, the subfolders get the very same scopes again.
func (r *reader) read(f *folder) {
	before := f.contents
	f.contents = contents{}
	abs := filepath.Join(r.root, f.path)
	if r.notifier != nil {
		f.watch = r.notifier.add(abs)
	}
	f.err = r.dir.open(abs)
	if f.err != nil {
		f.skipError(f.path, f.err)
		return
	}
	defer r.dir.close()
	f.key = r.keyOf(f)
	r.entries, f.cached = r.cache.entries(f.key, f.path, r.entries[:0])
	if f.cached {
		r.addCached(f)
		return
	}
	r.entries, f.err = r.dir.list(f.path, r.entries)
	if f.err != nil {
		f.skipError(f.path, f.err)
		return
	}
	if reason := r.settle(f, abs, &before); reason != "" {
		f.skip(f.path, reason)
		return
	}
	r.sortEntries()
	f.files = make([]File, 0, len(r.entries))
	for i := range r.entries {
		switch e := &r.entries[i]; {
		case unmentionable(e.name()):
		case e.kind == directory:
			r.addFolder(f, e)
		default:
			r.addFile(f, e)
		}
	}
	f.sortFolders()
}

func (r *reader) sortEntries() {
	slices.SortFunc(r.entries, func(a, b dirent) int { return strings.Compare(a.name(), b.name()) })
}

func (f *folder) sortFolders() {
	slices.SortFunc(f.folders, func(a, b *folder) int { return strings.Compare(a.path, b.path) })
}

// keyOf measures the open folder. That comes before it is listed, so that a later change gives another key.
func (r *reader) keyOf(f *folder) uint64 {
	if r.device == 0 {
		return 0
	}
	stat, device := r.dir.own()
	if device != r.device || cachedir.Racy(stat.ModTime, r.began) || cachedir.Racy(stat.ChangeTime, r.began) {
		return 0
	}
	return cacheKey(f, stat)
}

// addCached fills f from entries that its rules have admitted before.
func (r *reader) addCached(f *folder) {
	f.scope = f.given
	f.files = make([]File, 0, len(r.entries))
	for i := range r.entries {
		if e := &r.entries[i]; e.kind == directory {
			r.addFolder(f, e)
		} else {
			r.measure(f, e)
		}
	}
}

// settle works out f's scope, or the reason for leaving out the whole folder.
func (r *reader) settle(f *folder, abs string, before *contents) (reason string) {
	s := f.given
	if f.path != "" && isVirtualEnv(r.entries) {
		return "virtual environment"
	}
	if f.path != "" && !f.included {
		if reason := droppedByDefault(filepath.Base(abs), r.entries); reason != "" {
			s.dropped = true
			if !s.lode.IncludesBelow(strings.TrimSuffix(f.path, "/")) {
				return reason
			}
		}
	}
	var repo git.Repo
	var isRepo bool
	var gitignore, lodeignore string
	for i := range r.entries {
		e := &r.entries[i]
		f.hasRules = f.hasRules || givesRules(e.name())
		switch {
		case e.name() == ".git":
			repo, isRepo = git.Open(abs)
			// A clone that is under way gets its HEAD with no event in this folder.
			f.volatile = !isRepo
			if f.path != "" && s.repo != nil && repo.Linked() && !f.included && (!isRepo || repo.Common == s.repo.Common) {
				return "another worktree of this repository"
			}
		case e.name() == ".gitignore" && e.kind == regular:
			gitignore = readText(filepath.Join(abs, ".gitignore"))
		case e.name() == ".lodeignore" && e.kind == regular:
			lodeignore = readText(filepath.Join(abs, ".lodeignore"))
		}
	}
	f.ownRules = [...]string{repo.Common, gitignore, lodeignore}
	if f.ownRules == before.ownRules && before.files != nil && before.scope.dropped == s.dropped &&
		isRepo == before.isTop(abs) {
		f.scope = before.scope
		return ""
	}
	if isRepo {
		s.enter(repo, "", len(f.path))
	}
	if gitignore != "" {
		s.addGitignore(f.path, gitignore)
	}
	if lodeignore != "" {
		s.lode = s.lode.With(lodeignore, len(f.path), false)
	}
	f.scope = s
	return ""
}

func givesRules(name string) bool {
	return name == ".git" || name == ".gitignore" || name == ".lodeignore"
}

func (c *contents) isTop(abs string) bool { return c.scope.repo != nil && c.scope.repo.Work == abs }

func (r *reader) addFolder(f *folder, e *dirent) {
	if slices.Contains(r.exclude, e.path) {
		return
	}
	inner, ok, included, asked := f.scope.admitDir(e.path)
	f.askedIndex = f.askedIndex || asked
	switch {
	case !ok:
	case e.name() == "node_modules":
		f.skip(e.path+"/", "installed packages")
	case !utf8.ValidString(e.name()):
		f.skip(e.path+"/", "name is not valid UTF-8")
	default:
		f.folders = append(f.folders, &folder{path: e.path + "/", given: inner, included: included})
	}
}

func (r *reader) addFile(f *folder, e *dirent) {
	ok, asked := f.scope.admitFile(e.path)
	f.askedIndex = f.askedIndex || asked
	if !ok {
		return
	}
	reason := secretFile(e.name())
	switch {
	case reason != "":
	case e.name() == ".pnp.cjs", e.name() == ".pnp.loader.mjs":
		reason = "Yarn's loader of installed packages"
	case !utf8.ValidString(e.name()):
		reason = "name is not valid UTF-8"
	case e.kind == symlink:
		reason = linkReason(r.root, e.path)
	case e.kind == special:
		reason = string(read.ErrIrregular)
	}
	if reason != "" {
		f.skip(e.path, reason)
		return
	}
	r.measure(f, e)
}

func (r *reader) measure(f *folder, e *dirent) {
	stat, shared, err := r.dir.stat(e.name())
	if err != nil {
		f.skipError(e.path, err)
		return
	}
	// A write through another hard link is reported in that link's folder.
	f.volatile = f.volatile || shared
	f.files = append(f.files, File{e.path, stat})
	f.pathsSum += xxh3.HashString(e.path)
}

func (f *folder) skip(path, reason string) {
	f.skipped = append(f.skipped, Skip{strings.ToValidUTF8(path, "\uFFFD"), reason})
}

// skipError passes over what was deleted while the walk ran.
func (f *folder) skipError(path string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		f.skip(path, read.Reason(err))
	}
}
