package walk

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/lode/lode/internal/base/cachedir"
)

// ErrClosed is returned by a Watcher after Close.
var ErrClosed = errors.New("the watcher is closed")

// A Watcher keeps a Listing up to date for a long-lived process. It runs no
// goroutine and does nothing between calls. It is safe for concurrent use.
type Watcher struct {
	mu   sync.Mutex
	tree *tree
	// scanning says why every call walks the whole tree, if it does.
	scanning error
	closed   bool
	// rootInode tells when another folder has taken the root's place.
	rootInode uint64
	// current is nil when the tree must be built.
	current *Listing
	// racy is set while a file of current may have changed without its Stat.
	racy bool
	// noticed counts the changes seen, and told is its value when Listing last returned.
	noticed, told int
}

// NewWatcher checks root as Walk does. The first Listing reads it.
func NewWatcher(root string, opts Options) (*Watcher, error) {
	t, err := newTree(root, opts)
	if err != nil {
		return nil, err
	}
	w := &Watcher{tree: t}
	t.notifier, w.scanning = newNotifier()
	return w, nil
}

// Listing returns what Walk would, and reflects every change that ended
// before the call. It returns the pointer that it returned last only if no
// file has changed. A new one may be equal to it, since a quick second write
// can leave a Stat as it was.
func (w *Watcher) Listing(ctx context.Context) (*Listing, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.update(ctx); err != nil {
		return nil, err
	}
	w.told = w.noticed
	return w.current, nil
}

// Wait blocks until something has changed since Listing last returned. While
// the Watcher is scanning, it looks every second or, in a large tree, as often
// as takes a fiftieth of the time.
func (w *Watcher) Wait(ctx context.Context) error {
	for {
		start := time.Now()
		w.mu.Lock()
		err := w.update(ctx)
		changed, n := w.noticed != w.told, w.tree.notifier
		w.mu.Unlock()
		switch {
		case err != nil || changed:
			return err
		case n != nil:
			if err := n.wait(ctx); err != nil {
				return err
			}
		default:
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(max(time.Second, 50*time.Since(start))):
			}
		}
	}
}

// Scanning returns the reason why each call walks the whole tree, or nil while events are used.
func (w *Watcher) Scanning() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.scanning
}

// Close releases the watches and ends any Wait.
func (w *Watcher) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.stopEvents(ErrClosed)
	return nil
}

func (w *Watcher) stopEvents(why error) {
	if n := w.tree.notifier; n != nil {
		n.close()
		w.tree.notifier, w.scanning = nil, why
	}
}

func (w *Watcher) update(ctx context.Context) error {
	if w.closed {
		return ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t, start := w.tree, time.Now()
	root, _ := StatOf(t.root)
	var p patch
	rebuild, lost := true, false
	if t.notifier != nil {
		p.events, lost = t.notifier.drain()
		rebuild = lost || w.current == nil || root.Inode != w.rootInode || t.outerChanged()
	}
	previous := w.current
	w.current, w.rootInode = nil, root.Inode
	if rebuild {
		if err := t.build(ctx); err != nil {
			return err
		}
		p.changed = true
	} else if err := t.apply(ctx, &p); err != nil {
		return err
	}
	if n := t.notifier; n != nil {
		if err := n.failure(); err != nil {
			w.stopEvents(err)
		} else if rebuild || p.lostFolders {
			n.keepOnly(t.top)
		}
	}
	w.current = previous
	if p.changed || p.written {
		next := t.listing()
		if p.written || lost || previous == nil || !next.equal(previous) {
			w.current = next
			w.noticed++
		} else if w.racy && (rebuild || p.volatile) {
			w.current = next
		}
	} else if w.racy && p.volatile {
		w.current = &Listing{Files: previous.Files, Skipped: previous.Skipped, PathsSum: previous.PathsSum}
	}
	if w.current != previous {
		recent := start.Add(-cachedir.RacyWindow).UnixNano()
		w.racy = !rebuild && !p.volatile || slices.ContainsFunc(w.current.Files, func(f File) bool {
			return max(f.Stat.ModTime, f.Stat.ChangeTime) >= recent
		})
	}
	return nil
}
