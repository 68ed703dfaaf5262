package build

import (
	"context"
	"runtime"
	"slices"

	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/index/grams"
	"github.com/lode/lode/internal/index/repostore"
	"github.com/lode/lode/internal/index/segment"
	"github.com/lode/lode/internal/text/embed"
)

// A Job brings a repository's index up to date. Its methods run under blob.Guard.
type Job struct {
	Root  string
	Langs lang.Table
	// Packages is nil when none is indexed.
	Packages corpus.Packages
	// Model gives the model for new text, or nil. It is called only when it is needed.
	Model     func() *embed.Model
	ModelName string
	// Vectors asks that every chunk have a vector by Model, and ExactRanks that PageRank not lag.
	Vectors, ExactRanks bool
	NoGraph             bool
	// Progress may be nil.
	Progress func(task string, done, total int64)
}

// Counts say how much work an update took.
type Counts struct {
	// Parsed and Skipped count files read anew; Embedded, chunks; Resolved, files whose edges were found anew.
	Parsed, Skipped, Embedded, Resolved int
	// Fault is the first error in the resolver's own code.
	Fault error
}

func (j *Job) packagesKey() uint64 {
	if j.Packages == nil {
		return 0
	}
	return j.Packages.Key()
}

func (j *Job) progress(task string, done, total int) {
	if j.Progress != nil {
		j.Progress(task, int64(done), int64(total))
	}
}

// Needed reports whether s, which may be nil, cannot serve as it is.
func (j *Job) Needed(s *repostore.Snapshot, d *Diff) bool {
	switch {
	case s == nil || d.Stale() > 0:
		return true
	case !j.NoGraph && (!s.Linked() || s.Packages != j.packagesKey() || j.ExactRanks && s.Ranked != s.Graph):
		return true
	case !j.Vectors || j.Model() == nil:
		return false
	}
	return slices.ContainsFunc(s.Segments, func(seg *segment.Segment) bool { return seg.Model().ID != j.Model().ID() })
}

// Touched reports whether an update would spare later queries some reading.
func (d *Diff) Touched() bool { return len(d.touched) > 0 || d.listing.CacheIsPoor() }

// An update is the state of one run of a Job.
type update struct {
	*Job
	w      *repostore.Writer
	old    *repostore.Snapshot
	diff   *Diff
	draft  repostore.Draft
	counts Counts
	// current holds, per entry of old, its file or -1.
	current []int32
	// reread are the files that were read anew.
	reread []int32
}

// Run commits the state that d leads to from old, which may be nil. The caller closes the result.
func (j *Job) Run(
	ctx context.Context,
	w *repostore.Writer,
	old *repostore.Snapshot,
	d *Diff,
) (*repostore.Snapshot, Counts, error) {
	needed := j.Needed(old, d)
	if old == nil {
		old = (&repostore.Draft{}).Snapshot()
		defer old.Close()
	}
	u := &update{Job: j, w: w, old: old, diff: d}
	defer runtime.KeepAlive(ballast(d))
	u.carryOver()
	if needed {
		if err := u.writeSegments(ctx); err != nil {
			return nil, u.counts, err
		}
		if err := u.writeGraph(ctx); err != nil {
			return nil, u.counts, err
		}
	}
	if err := u.writeGrams(ctx); err != nil {
		return nil, u.counts, err
	}
	return w.Commit(&u.draft), u.counts, nil
}

// ballast is memory that is never touched, but lets the heap grow by as much before each collection. The heap of a
// build starts near nothing, so the collector would run dozens of times, for a tenth of the CPU time.
// Unlike debug.SetGCPercent, it adds a fixed amount, and changes no setting of a program that embeds lode.
func ballast(d *Diff) []byte {
	const bytesPerByte, least, most = 32, 8 << 20, 24 << 20
	size := int64(0)
	for _, i := range d.changed {
		size += bytesPerByte * d.files[i].Stat.Size
	}
	if size < least {
		return nil
	}
	return make([]byte, min(size, most))
}

// carryOver starts the draft as the old snapshot, less what changed.
func (u *update) carryOver() {
	u.draft = repostore.Draft{
		Meta: u.old.Meta, Parts: u.old.Parts, Model: u.old.Model(),
		Entries: u.diff.carried(u.old), Reasons: map[int32]string{},
	}
	u.draft.Recipe = Recipe(u.Langs)
	u.draft.PathsSum = u.diff.listing.PathsSum
	u.current = u.diff.currentOf(u.old)
	for old, reason := range u.old.Skipped() {
		if i := u.current[old]; i >= 0 {
			u.draft.Reasons[i] = reason
		}
	}
	for i, recheck := range u.diff.touched {
		e := &u.draft.Entries[i]
		e.Recheck = recheck
		if stat := u.diff.files[i].Stat; e.Stat != stat {
			e.Stat, e.Grams = stat, grams.Range{}
		}
	}
	for _, i := range u.diff.changed {
		u.draft.Entries[i].Reset(u.diff.files[i].Stat)
		delete(u.draft.Reasons, i)
	}
	if len(u.diff.removed) > 0 || int(u.old.Len()) != len(u.diff.files) {
		u.w.PutPaths(&u.draft, u.diff.files)
	}
	if u.diff.listing.CacheIsPoor() {
		u.draft.Folders = walk.Cache{Blob: u.w.Put(walk.CacheFormat, u.diff.listing.NewCache())}
	}
}
