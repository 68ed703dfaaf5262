package lode

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lode/lode/internal/session"
	"github.com/lode/lode/internal/session/agents"
)

// A SessionRequest names one session of a coding agent.
type SessionRequest struct {
	// Session is an id with or without "sess_", a unique start of one, or a path.
	Session string
	// Agent limits the look-up to kiro, claude, codex, gemini, copilot or opencode; a comma list will do.
	Agent string
}

// A Session is the log of one conversation with a coding agent.
type Session struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Format string `json:"format"`
	// Path is the transcript, or the header while there is no transcript yet.
	Path       string     `json:"path"`
	Title      string     `json:"title"`
	Workspaces []string   `json:"workspaces"`
	Created    *time.Time `json:"created"`
	Updated    *time.Time `json:"updated"`
	Bytes      int64      `json:"bytes"`
	// Lock is "none", "live" or "stale".
	Lock string `json:"lock"`
	// Parent is the id of the session that this one comes from, and Kind says
	// how: "subagent", "rewind", "fork" or the agent's own word.
	Parent *string `json:"parent"`
	Kind   string  `json:"kind,omitempty"`
	// Children have no children of their own filled in.
	Children []Session `json:"children"`
}

// SessionsRequest selects the sessions of a workspace.
type SessionsRequest struct {
	// Workspace is the folder in or below which they ran. Default: the repository and its worktrees.
	Workspace string
	Agent     string
	// SinceDays, if not 0, keeps the sessions active within that many days.
	SinceDays int
	Limit     int
}

// A SessionArea is a folder in which an agent stores sessions.
type SessionArea struct {
	Agent    string `json:"agent"`
	Area     string `json:"area"`
	Sessions int    `json:"sessions"`
	// Bytes includes the transcripts of sub-agents.
	Bytes int64 `json:"bytes"`
}

// LocateSession finds a session and those derived from it.
func (r *Repo) LocateSession(ctx context.Context, req SessionRequest) (Session, error) {
	s, err := findSession(ctx, req)
	if err != nil {
		return Session{}, err
	}
	return sessionOf(s, agents.Children(s)), nil
}

// Sessions lists a workspace's sessions, newest first.
func (r *Repo) Sessions(ctx context.Context, req SessionsRequest) (List[Session], error) {
	set, since, err := sessionFilter(req.Agent, req.SinceDays)
	if err != nil {
		return List[Session]{}, err
	}
	dirs := r.checkouts()
	if req.Workspace != "" {
		dirs = workspaceNames(req.Workspace)
	}
	logs := set.Find(true)
	agents.Describe(logs)
	children := map[string][]*session.Session{}
	if notice := agents.Unplaced(logs); notice != "" {
		noticef(ctx, "%s", notice)
	}
	logs = agents.Newest(slices.DeleteFunc(logs, func(s *session.Session) bool { return !agents.WorksIn(s, dirs) }))
	for _, s := range slices.Backward(logs) {
		children[s.Parent] = append(children[s.Parent], s)
	}
	logs = slices.DeleteFunc(logs, func(s *session.Session) bool { return s.Nested || !s.ActiveSince(since) })
	return listOf(logs, req.Limit, func(s *session.Session) Session { return sessionOf(s, children[s.ID]) }), ctx.Err()
}

// SessionAreas lists where an agent, or with "" every agent, stores sessions on this machine.
func (r *Repo) SessionAreas(ctx context.Context, agent string) (List[SessionArea], error) {
	set, _, err := sessionFilter(agent, 0)
	if err != nil {
		return List[SessionArea]{}, err
	}
	logs := set.Find(true)
	slices.SortFunc(logs, func(a, b *session.Session) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Area, b.Area))
	})
	areas := []SessionArea{}
	for i, s := range logs {
		if i == 0 || s.Agent != logs[i-1].Agent || s.Area != logs[i-1].Area {
			areas = append(areas, SessionArea{Agent: s.Agent, Area: s.Area})
		}
		area := &areas[len(areas)-1]
		if area.Bytes += s.Bytes; s.ByMessage { // they share one file
			area.Bytes = s.Bytes
		}
		if !s.Nested {
			area.Sessions++
		}
	}
	return List[SessionArea]{Items: areas, Total: len(areas)}, ctx.Err()
}

func sessionFilter(agent string, sinceDays int) (set agents.Set, since time.Time, err error) {
	if set, err = agents.Select(agent); err != nil {
		return nil, since, usagef("%v", err)
	}
	if sinceDays < 0 {
		return nil, since, usagef("the number of days cannot be negative")
	} else if sinceDays > 0 {
		since = time.Now().AddDate(0, 0, -min(sinceDays, 100_000))
	}
	return set, since, nil
}

func findSession(ctx context.Context, req SessionRequest) (*session.Session, error) {
	set, _, err := sessionFilter(req.Agent, 0)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(req.Session) == "" {
		return nil, usagef("name a session: its id, the start of its id, or its path")
	}
	found, err := set.Match(expandHome(req.Session))
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, &NotFoundError{What: "session", Name: req.Session, Suggestions: set.Similar(req.Session, 3),
			Hint: "`lode session list` shows where sessions are stored"}
	case len(found) > 1:
		return nil, &AmbiguousError{Name: req.Session, Candidates: listOf(found, 0, func(s *session.Session) string {
			return fmt.Sprintf("%s  %s  %s  %s", s.ID, s.Agent, s.Updated.Format(time.DateOnly), s.Title)
		}).Items}
	}
	if found[0].Warning != "" {
		noticef(ctx, "%s", found[0].Warning)
	}
	return found[0], nil
}

func sessionOf(s *session.Session, children []*session.Session) Session {
	out := Session{
		ID: s.ID, Agent: s.Agent, Format: s.Format, Path: s.Path, Title: s.Title, Workspaces: append([]string{}, s.Workspaces...),
		Created: knownTime(s.Created), Updated: knownTime(s.Updated), Bytes: s.Bytes, Kind: s.Relation,
		Children: listOf(children, 0, func(c *session.Session) Session { return sessionOf(c, nil) }).Items,
	}
	if out.Lock, _ = s.LockState(); s.Parent != "" {
		out.Parent = &s.Parent
	}
	if s.Bytes == 0 && s.Header != "" && !session.Exists(s.Path) {
		out.Path = s.Header
	}
	return out
}

func knownTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

// expandHome serves callers that have no shell to do it.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

// workspaceNames returns the spellings that logs may have for a folder, which need not exist here.
func workspaceNames(dir string) []string {
	names := []string{expandHome(dir)}
	if abs, err := filepath.Abs(names[0]); err == nil && !session.IsAbs(names[0]) {
		names[0] = abs
	}
	if real, err := filepath.EvalSymlinks(names[0]); err == nil && real != names[0] {
		names = append(names, real)
	}
	return names
}
