package walk

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// An event says that something happened to one name in a watched folder, or to
// the folder itself if the name is empty.
type event struct {
	name string
	// inPlace is set for a write to a file, which cannot change what the folder holds.
	inPlace bool
}

// A patch is one update of a tree from the events since the last.
type patch struct {
	events map[int32][]event
	// reindexed holds the checkouts that now track other paths.
	reindexed []*checkout
	// unread holds the folders that are new, or under new rules.
	unread []*folder
	// changed is set if the listing may differ, written if a listed file was
	// touched, and volatile if some files can change without an event.
	changed, written, volatile bool
	// lostFolders is set if some folder may have left the tree.
	lostFolders bool
}

// outerChanged reports whether what the root inherits is no longer what it was.
func (t *tree) outerChanged() bool {
	s, files := outerScope(t.root)
	was, is := t.outer.repo, s.repo
	return files != t.outerFiles || (was == nil) != (is == nil) ||
		is != nil && (was.Repo != is.Repo || was.settings != is.settings)
}

// apply reads again the folders that the events concern.
func (t *tree) apply(ctx context.Context, p *patch) error {
	if t.outer.repo != nil {
		p.checkIndex(t.outer.repo)
	}
	p.visit(&reader{tree: t}, t.top)
	if t.top.err != nil {
		return fmt.Errorf("cannot read %s: %w", t.root, t.top.err)
	}
	return t.readAll(ctx, p.unread)
}

// checkIndex looks at git's index, which lies outside the watched folders.
func (p *patch) checkIndex(c *checkout) {
	if !c.read || c.IndexStamp() == c.stamp {
		return
	}
	before := c.tracked()
	c.forgetIndex()
	if !slices.Equal(before, c.tracked()) {
		p.reindexed = append(p.reindexed, c)
	}
}

func (p *patch) visit(r *reader, f *folder) {
	var events []event
	if len(p.events) > 0 {
		events = p.events[f.watch]
	}
	stale := f.volatile
	if c := f.scope.repo; c != nil && c != f.given.repo {
		if readSettings(c.Repo) == c.settings {
			p.checkIndex(c)
		} else {
			f.ownRules, stale = [3]string{}, true
		}
	}
	stale = stale || f.askedIndex && slices.Contains(p.reindexed, f.scope.repo)
	var replaced map[string]bool
	for _, e := range events {
		_, listed := slices.BinarySearchFunc(f.files, f.path+e.name, comparePath)
		p.written = p.written || listed
		stale = stale || listed || !e.inPlace || givesRules(e.name)
		if !e.inPlace {
			if replaced == nil {
				replaced = map[string]bool{}
			}
			replaced[f.path+e.name+"/"] = true
		}
	}
	if !stale {
		for _, sub := range f.folders {
			p.visit(r, sub)
		}
		return
	}
	before := f.contents
	r.read(f)
	p.volatile = p.volatile || f.volatile
	p.changed = p.changed || len(f.folders) != len(before.folders) ||
		!slices.Equal(f.files, before.files) || !slices.Equal(f.skipped, before.skipped)
	kept := 0
	for i, sub := range f.folders {
		at, found := slices.BinarySearchFunc(
			before.folders,
			sub.path,
			func(f *folder, path string) int { return strings.Compare(f.path, path) },
		)
		if found && !replaced[sub.path] && before.folders[at].given == sub.given &&
			before.folders[at].included == sub.included {
			f.folders[i] = before.folders[at]
			kept++
			p.visit(r, f.folders[i])
		} else {
			p.unread, p.changed = append(p.unread, sub), true
		}
	}
	p.lostFolders = p.lostFolders || kept < len(before.folders)
}
