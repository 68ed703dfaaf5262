package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/base/cachedir"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/repostore"
)

// A Diff compares the disk with a snapshot.
type Diff struct {
	listing *walk.Listing
	// files are those of listing.
	files []walk.File
	// old holds, per file, its entry in the snapshot or -1.
	old []int32
	// samePaths is set if each file is known to be the entry of its number.
	samePaths bool
	// changed lists the files that are new or have other bytes; removed, the entries that are gone.
	changed, removed []int32
	// touched maps the files with the same bytes, but an outdated entry, to their new Recheck.
	touched map[int32]uint32
}

// Stale counts the files added, changed or removed.
func (d *Diff) Stale() int { return len(d.changed) + len(d.removed) }

// recheck gives the Recheck of a file that is read no earlier than now.
func recheck(s walk.Stat, now time.Time) uint32 {
	for _, t := range []int64{s.ModTime, s.ChangeTime} {
		if cachedir.Racy(t, now) {
			return 1
		}
	}
	return 0
}

func readFile(root, path string) ([]byte, error) {
	return read.File(filepath.Join(root, filepath.FromSlash(path)))
}

// Compare trusts a file's Stat where it can, and reads the file where it cannot. s may be nil.
func Compare(ctx context.Context, root string, s *repostore.Snapshot, listing *walk.Listing) (*Diff, error) {
	d := &Diff{listing: listing, files: listing.Files, old: make([]int32, len(listing.Files))}
	var entries []repostore.Entry
	if s != nil {
		entries = s.Entries()
	}
	d.samePaths = s != nil && listing.HasPaths(s.PathsSum)
	if d.samePaths {
		for i := range d.old {
			d.old[i] = int32(i)
		}
	} else {
		d.pairByPath(s, entries)
	}
	var doubtful []int32
	for i, old := range d.old {
		if old < 0 || entries[old].Stat != d.files[i].Stat || entries[old].Recheck != 0 {
			doubtful = append(doubtful, int32(i))
		}
	}
	if s == nil || len(doubtful) == 0 {
		d.changed = doubtful
		return d, nil
	}
	return d, d.settle(ctx, root, s, doubtful)
}

// pairByPath fills in old and removed. s is nil only if there are no entries.
func (d *Diff) pairByPath(s *repostore.Snapshot, entries []repostore.Entry) {
	var pathOf func(*repostore.Entry) []byte
	if s != nil {
		pathOf = s.Paths()
	}
	next, end := int32(0), int32(len(entries))
	for i := range d.files {
		d.old[i] = -1
		for ; next < end; next++ {
			if path := pathOf(&entries[next]); string(path) == d.files[i].Path {
				d.old[i], next = next, next+1
				break
			} else if string(path) > d.files[i].Path {
				break
			}
			d.removed = append(d.removed, next)
		}
	}
	for ; next < end; next++ {
		d.removed = append(d.removed, next)
	}
}

// carried returns a copy of each file's entry in s, or an empty one.
func (d *Diff) carried(s *repostore.Snapshot) []repostore.Entry {
	before := s.Entries()
	if d.samePaths {
		return slices.Clone(before) // in half the time
	}
	entries := make([]repostore.Entry, len(d.files))
	for i, old := range d.old {
		if old >= 0 {
			entries[i] = before[old]
		}
	}
	return entries
}

// currentOf is the inverse of old.
func (d *Diff) currentOf(s *repostore.Snapshot) []int32 {
	if d.samePaths {
		return d.old
	}
	current := slices.Repeat([]int32{-1}, int(s.Len()))
	for i, old := range d.old {
		if old >= 0 {
			current[old] = int32(i)
		}
	}
	return current
}

func (d *Diff) settle(ctx context.Context, root string, s *repostore.Snapshot, doubtful []int32) error {
	type verdict struct {
		same    bool
		recheck uint32
	}
	now := time.Now()
	judge := func(n int) verdict {
		f, old := &d.files[doubtful[n]], d.old[doubtful[n]]
		if old < 0 || s.Entry(old).Stat.Size != f.Stat.Size {
			return verdict{}
		}
		raw, err := readFile(root, f.Path)
		if err != nil {
			return verdict{s.Entry(old).Hash == 0 && s.Reason(old) == read.Reason(err), recheckAfter(err, f.Stat, now)}
		}
		return verdict{xxh3.Hash(raw) == s.Entry(old).Hash, recheck(f.Stat, now)}
	}
	d.touched = map[int32]uint32{}
	return par.Ordered(ctx, len(doubtful), func() func(int) verdict { return judge }, func(n int, v verdict) {
		i := doubtful[n]
		if !v.same {
			d.changed = append(d.changed, i)
		} else if e := s.Entry(d.old[i]); e.Stat != d.files[i].Stat || e.Recheck != v.recheck {
			d.touched[i] = v.recheck
		}
	})
}

// recheckAfter is recheck after a failed read: all but a refusal may pass without the file changing.
func recheckAfter(err error, s walk.Stat, now time.Time) uint32 {
	if _, lasting := errors.AsType[read.Refusal](err); !lasting {
		return 1
	}
	return recheck(s, now)
}
