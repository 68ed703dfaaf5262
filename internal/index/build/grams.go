package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/grams"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
)

const (
	// From largeText on, the gram filter covers every file. In less, which is soon read, it covers only those whose
	// words the postings lack: they were nine tenths of what a refs read in Caddy.
	largeText = 16 << 20
	// The filter is never patched. It is made anew once the files outside it are one byte in uncoveredShare,
	// and at least minUncovered.
	uncoveredShare = 32
	minUncovered   = 64 << 10
	// gramBatch is the text that one worker takes at a time.
	gramBatch = 4 << 20
	// An update of broadUpdate files, such as a change of branch, also looks whether the skipped folders have changed.
	broadUpdate = 16
)

// A gramFile is a file that the filter should cover.
type gramFile struct {
	*walk.File
	// entry is nil for a file that the walk skipped.
	entry *repostore.Entry
}

// writeGrams makes the gram filter, if too much of the text lies outside the one that there is.
// It covers skipped files too, since searches read them all the same. They are a fifth of Linux and of Go's src.
func (u *update) writeGrams(ctx context.Context) error {
	isBroad := u.old.Len() == 0 || u.diff.Stale()+len(u.diff.touched) >= broadUpdate
	if u.w.Err() != nil || !isBroad && u.mostlyCovered() {
		return nil
	}
	entries := u.gramEntries()
	if !isBroad && !u.lacksTooMuch(u.worthCovering(entries)) {
		return nil
	}
	skips, err := u.gramSkips(ctx)
	if err != nil {
		return err
	}
	files := u.worthCovering(append(entries, skips...))
	if !u.lacksTooMuch(files) {
		return nil
	}
	return u.remakeGrams(ctx, files)
}

func (u *update) remakeGrams(ctx context.Context, files []gramFile) error {
	type part struct {
		rows   grams.Writer
		ranges []grams.Range
	}
	batches := gramBatches(files)
	readBatch := func(n int) *part {
		p := new(part)
		for _, f := range batches[n] {
			p.ranges = append(p.ranges, addGrams(&p.rows, filepath.Join(u.Root, f.Path)))
		}
		return p
	}
	for i := range u.draft.Entries {
		u.draft.Entries[i].Grams = grams.Range{}
	}
	var all grams.Writer
	err := par.Ordered(ctx, len(batches), func() func(int) *part { return readBatch }, func(n int, p *part) {
		all.Append(&p.rows, p.ranges)
		for i, f := range batches[n] {
			if f.entry != nil {
				f.entry.Grams = p.ranges[i]
			} else {
				all.Remember(f.Sum(), p.ranges[i])
			}
		}
	})
	if err == nil {
		u.draft.Grams = grams.Filter{Blob: u.w.Put(grams.Format, all.Finish())}
	}
	return err
}

// mostlyCovered is a quick test that spares most edits of a large tree the exact one.
func (u *update) mostlyCovered() bool {
	var covered, uncovered int64
	for i := range u.draft.Entries {
		if e := &u.draft.Entries[i]; e.Grams.Covered() {
			covered += e.Stat.Size
		} else if !u.isBinary(i) {
			uncovered += e.Stat.Size
		}
	}
	return uncovered < covered/uncoveredShare
}

func (u *update) lacksTooMuch(files []gramFile) bool {
	uncovered := lists.Filter(files, func(f gramFile) bool {
		if f.entry != nil {
			return !f.entry.Grams.Covered()
		}
		return !u.draft.Grams.RangeOf(f.Sum()).Covered()
	})
	return sizeOf(uncovered) >= max(sizeOf(files)/uncoveredShare, minUncovered)
}

func sizeOf(files []gramFile) (size int64) {
	for _, f := range files {
		size += f.Stat.Size
	}
	return size
}

func (u *update) gramEntries() []gramFile {
	files := make([]gramFile, 0, len(u.draft.Entries))
	for i := range u.draft.Entries {
		if !u.isBinary(i) {
			files = append(files, gramFile{&u.diff.files[i], &u.draft.Entries[i]})
		}
	}
	return files
}

// gramSkips lists the files that the walk skipped, and a search still reads.
func (u *update) gramSkips(ctx context.Context) ([]gramFile, error) {
	bySkip, err := walk.SkippedFiles(ctx, u.Root, u.diff.listing.Skipped)
	var files []gramFile
	for _, file := range slices.Concat(bySkip...) {
		if !walk.IsEnvironmentFile(file.Path) {
			files = append(files, gramFile{File: &file})
		}
	}
	return files, err
}

func (u *update) worthCovering(files []gramFile) []gramFile {
	now := time.Now()
	// Rows hold for as long as a file's Stat does, so that must vouch for the content.
	files = lists.Filter(files, func(f gramFile) bool { return recheck(f.Stat, now) == 0 })
	if sizeOf(files) >= largeText {
		return files
	}
	return slices.DeleteFunc(files, u.hasAllWordsListed)
}

func (u *update) isBinary(i int) bool {
	return u.draft.Entries[i].Segment == repostore.Nowhere && u.draft.Reasons[int32(i)] == string(read.ErrBinary)
}

func (u *update) hasAllWordsListed(f gramFile) bool {
	if f.entry == nil || f.entry.Segment == repostore.Nowhere {
		return false
	}
	at := f.entry.Segment
	return u.draft.Segments[at.Part].File(at.File).Flags&segment.UnlistedWords == 0
}

func gramBatches(files []gramFile) [][]gramFile {
	var batches [][]gramFile
	var room int64
	for _, f := range files {
		if room <= 0 {
			batches = append(batches, nil)
			room = gramBatch
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], f)
		room -= f.Stat.Size
	}
	return batches
}

func addGrams(w *grams.Writer, path string) (rows grams.Range) {
	err := read.Searchable(path, func(text []byte) { rows = w.Add(text) })
	switch {
	case errors.Is(err, read.ErrBinary), errors.Is(err, read.ErrPrivateKey):
		return w.Add(nil)
	case err != nil:
		return w.AddUnknown()
	}
	return rows
}
