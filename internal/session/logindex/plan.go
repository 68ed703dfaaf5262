package logindex

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/session"
	"github.com/lode/lode/internal/session/agents"
)

// A plan is the difference between an index and what it should hold.
type plan struct {
	manifest *manifest
	catalog  *catalog // as it will be, but for the parts still to be written
	wanted   []task
	// changed is set if anything is to be written, if only the catalog.
	changed bool
	bytes   int64 // on disk
}

// A task is a log that the index should hold.
type task struct {
	log   *session.Session
	entry *entry
}

func (t task) fresh() bool { return len(t.entry.Parts) > 0 && t.entry.Read == t.log.Content }

func (j *Job) plan() (*plan, error) {
	m, err := loadManifest(j.Dir)
	if errors.Is(err, ErrNoIndex) {
		m = new(manifest)
	} else if err != nil {
		return nil, err
	}
	old := loadCatalog(j.Dir, m)
	// The logs are listed after the manifest is read, so that the plan is never older than the index.
	var found []*session.Session
	if len(j.Workspaces) > 0 {
		found = j.Agents.Find(j.Nested)
	}
	next := &catalog{
		Scope:   xxh3.HashString(strings.Join(j.Workspaces, "\x00")),
		Options: session.Mix(uint64(j.ChunkBytes), uint64(j.MaxFileBytes)),
		Entries: make([]entry, 0, len(found)+len(j.Logs)),
	}
	p := &plan{manifest: m, catalog: next, wanted: make([]task, 0, len(old.Entries))}
	if j.Force || old.Options != next.Options {
		old = new(catalog)
	}
	known := make(map[uint64]*entry, len(old.Entries))
	for i := range old.Entries {
		known[old.Entries[i].Key] = &old.Entries[i]
	}
	entries := make(map[*session.Session]*entry, cap(next.Entries))
	var unread []*session.Session
	for i, s := range slices.Concat(j.Logs, found) {
		e := entry{Key: keyOf(s)}
		before, listed := known[e.Key]
		if listed && before == nil {
			continue // named twice
		} else if listed {
			e = *before
		}
		known[e.Key] = nil
		if named := i < len(j.Logs); named {
			p.changed = p.changed || e.Stamp != s.Stamp || e.Foreign
			e.Foreign = false
			e.remember(s)
		} else if e.Stamp != s.Stamp || old.Scope != next.Scope {
			unread = append(unread, s)
		} else if !e.Foreign {
			e.recall(s)
		}
		next.Entries = append(next.Entries, e)
		entries[s] = &next.Entries[len(next.Entries)-1]
	}
	agents.Describe(unread)
	for _, s := range unread {
		e := entries[s]
		e.Foreign = !agents.WorksIn(s, j.Workspaces)
		e.remember(s)
	}
	if notice := agents.Unplaced(unread); notice != "" {
		j.Notice(notice)
	}
	ours := slices.DeleteFunc(slices.Clone(found), func(s *session.Session) bool { return entries[s] == nil || entries[s].Foreign })
	ours = slices.DeleteFunc(agents.Newest(ours), func(s *session.Session) bool { return !s.ActiveSince(j.Since) })
	for _, s := range slices.Concat(j.Logs, ours) {
		if e := entries[s]; e != nil {
			p.wanted = append(p.wanted, task{s, e})
			delete(entries, s)
		}
	}
	for _, e := range entries { // older copies, and logs outside the period
		p.changed, e.Parts = p.changed || len(e.Parts) > 0, nil
	}
	p.changed = p.changed || len(unread) > 0 || len(next.Entries) != len(old.Entries) || m.Format == "" || m.Model != j.ModelName
	j.checkPacks(p)
	return p, nil
}

// checkPacks forgets the packs whose text has gone, and finds out if any part or pack needs work.
func (j *Job) checkPacks(p *plan) {
	live := map[string]int{}
	p.manifest.Packs = slices.DeleteFunc(p.manifest.Packs, func(k pack) bool {
		info, err := os.Stat(filepath.Join(j.Dir, k.Name+textExt))
		if err != nil {
			return true
		}
		p.bytes, live[k.Name] = p.bytes+info.Size(), k.Parts-len(k.Dead)
		if info, err = os.Stat(filepath.Join(j.Dir, k.Name+segmentExt)); err == nil {
			p.bytes += info.Size()
		}
		p.changed = p.changed || err != nil || j.outdated(k)
		return false
	})
	for _, t := range p.wanted {
		if slices.ContainsFunc(t.entry.Parts, func(at place) bool { _, ok := live[at.Pack]; return !ok }) {
			t.entry.Parts = nil
		}
		for _, at := range t.entry.Parts {
			live[at.Pack]--
		}
		p.changed = p.changed || !t.fresh()
	}
	for _, strays := range live {
		p.changed = p.changed || strays != 0
	}
}

// outdated reports whether a pack's segment has to be made again.
func (j *Job) outdated(k pack) bool {
	return k.Analysis != analysisVersion || j.Model != nil && k.Vectors != j.Model.ID()
}
