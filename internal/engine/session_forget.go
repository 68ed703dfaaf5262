package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lode/lode/internal/base/cachedir"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/notice"
	"github.com/lode/lode/internal/query/errs"
	"github.com/lode/lode/internal/session"
	"github.com/lode/lode/internal/session/agents"
	"github.com/lode/lode/internal/session/kept"
	"github.com/lode/lode/internal/session/logindex"
	"github.com/lode/lode/internal/text/format"
)

// SessionForget is the root package's ForgetSessionsRequest.
type SessionForget struct {
	Sessions      []string
	OlderThanDays int
	All           bool
	Everywhere    bool
	Agent         string
}

func (req SessionForget) check() error {
	ways := []bool{len(req.Sessions) > 0, req.OlderThanDays != 0, req.All}
	if lists.Count(ways, func(isUsed bool) bool { return isUsed }) != 1 {
		return errs.Usagef("say what to forget, in one way: sessions by id, --older-than-days N, or --all")
	}
	return nil
}

// ForgetSessions removes the kept text of sessions from the disk, and makes sure that their logs are not
// taken in again. It returns those sessions, without their sub-agents' transcripts, and the bytes freed.
func (r *Repo) ForgetSessions(ctx context.Context, req SessionForget) ([]*session.Session, int64, error) {
	if err := req.check(); err != nil {
		return nil, 0, err
	}
	set, cutoff, err := sessionFilter(req.Agent, req.OlderThanDays)
	if err != nil {
		return nil, 0, err
	}
	known := r.knownSessions(ctx, set)
	var chosen []*session.Session
	if len(req.Sessions) > 0 {
		chosen, err = known.named(ctx, set, req.Sessions)
		if err != nil {
			return nil, 0, err
		}
	} else {
		chosen = lists.Filter(known.inScope(req.Everywhere), func(s *session.Session) bool {
			return !known.hasDispatcher(s) && (req.All || s.Updated.Before(cutoff))
		})
	}
	if len(chosen) == 0 {
		return nil, 0, nil
	}
	forgotten, err := kept.Forget(ctx, lists.Map(known.withSubagents(chosen), logindex.IdentityOf))
	if err != nil {
		return nil, 0, fmt.Errorf("nothing was forgotten: %s", cachedir.Reason(err))
	}
	freed, err := known.purge(ctx, forgotten)
	if left := lists.Filter(chosen, func(s *session.Session) bool { return !s.Gone }); len(left) > 0 {
		notice.Printf(ctx, "%s still on the disk, but left out of searches from now on; deleting %s undoes that",
			format.Count(len(left), "log"), kept.ForgottenFile())
	}
	return chosen, freed, err
}

// knownSessions are all that lode has text of or could read, but for those already forgotten.
type knownSessions struct {
	// all has each session once, newest first.
	all []*session.Session
	// own are this repository's, and stored those of which any repository has text.
	own, stored map[logindex.Identity]bool
	folders     map[logindex.Folder][]*logindex.Stored
	// dispatchers has, for a sub-agent's transcript, the session that dispatched it.
	dispatchers map[*session.Session]*session.Session
}

func (r *Repo) knownSessions(ctx context.Context, set agents.Set) *knownSessions {
	known := &knownSessions{
		own: map[logindex.Identity]bool{}, stored: map[logindex.Identity]bool{},
		folders: map[logindex.Folder][]*logindex.Stored{}, dispatchers: map[*session.Session]*session.Session{},
	}
	logs := set.Find(true)
	agents.Describe(logs)
	forgotten := forgottenSessions(ctx)
	logs = slices.DeleteFunc(logs, forgotten.Has)
	checkouts := r.checkouts()
	for _, s := range logs {
		if !r.isTooBroad() && agents.WorksIn(s, checkouts) {
			known.own[logindex.IdentityOf(s)] = true
		}
	}
	// Text of forgotten sessions counts too: a purge may have been interrupted.
	var stored []*session.Session
	presence := logindex.Presence{}
	own, others := r.sessionFolders()
	for i, folder := range slices.Concat(own, others) {
		known.folders[folder] = storedIn(ctx, folder, set)
		for _, s := range known.folders[folder] {
			s.Gone = !presence.HasLogOf(s.Session)
			stored = append(stored, s.Session)
			id := logindex.IdentityOf(s.Session)
			known.stored[id] = true
			known.own[id] = known.own[id] || i < len(own)
		}
	}
	known.all = withGone(logs, stored)
	for _, child := range known.all {
		if child.Relation != session.Subagent {
			continue
		}
		if i := slices.IndexFunc(known.all, func(s *session.Session) bool { return agents.IsChild(child, s) }); i >= 0 {
			known.dispatchers[child] = known.all[i]
		}
	}
	return known
}

func (k *knownSessions) hasDispatcher(s *session.Session) bool { return k.dispatchers[s] != nil }

func (k *knownSessions) inScope(everywhere bool) []*session.Session {
	return lists.Filter(k.all, func(s *session.Session) bool {
		id := logindex.IdentityOf(s)
		return k.own[id] || everywhere && k.stored[id]
	})
}

// named fails unless each name means exactly one session.
func (k *knownSessions) named(ctx context.Context, set agents.Set, names []string) ([]*session.Session, error) {
	var chosen []*session.Session
	for _, name := range names {
		found := agents.Among(k.all, expandHome(name))
		if len(found) == 0 {
			return nil, &errs.NotFound{What: "session", Name: name,
				Hint: "it may be forgotten already; `lode session list --workspace .` lists this repository's"}
		}
		s, err := onlySession(ctx, name, set, found)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, s)
	}
	return lists.Unique(chosen), nil
}

// withSubagents adds the transcripts of the sub-agents that the sessions dispatched, at any depth.
func (k *knownSessions) withSubagents(chosen []*session.Session) []*session.Session {
	isChosen := map[*session.Session]bool{}
	for _, s := range chosen {
		isChosen[s] = true
	}
	return lists.Filter(k.all, func(s *session.Session) bool {
		for depth := 0; s != nil && depth < len(k.all); depth++ { // logs may name each other in a circle
			if isChosen[s] {
				return true
			}
			s = k.dispatchers[s]
		}
		return false
	})
}

// purge rewrites each folder that holds text of a forgotten session.
func (k *knownSessions) purge(ctx context.Context, forgotten logindex.Forgotten) (freed int64, err error) {
	for folder, stored := range k.folders {
		if !slices.ContainsFunc(stored, func(s *logindex.Stored) bool { return forgotten.Has(s.Session) }) {
			continue
		}
		_, before := folder.Usage()
		job := logindex.Job{
			Folder: folder, Retention: logindex.KeepAll, Forgotten: forgotten, ModelName: folder.Model(), MayEmpty: true,
		}
		if _, runErr := job.Run(ctx); runErr != nil {
			err = errors.Join(err, fmt.Errorf("the text is still in %s: %w", folder.Dir, runErr))
		}
		_, after := folder.Usage()
		freed += max(0, before-after)
	}
	return freed, err
}

func forgottenSessions(ctx context.Context) logindex.Forgotten {
	forgotten, err := kept.Forgotten()
	if err != nil {
		notice.Printf(ctx, "forgotten sessions may be shown, since their list cannot be read: %v", err)
	}
	return forgotten
}
