package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/notice"
	"github.com/lode/lode/internal/files/git"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/errs"
	"github.com/lode/lode/internal/session/logindex"
	"github.com/lode/lode/internal/session/mask"
	"github.com/lode/lode/internal/session/why"
	"github.com/lode/lode/internal/text/format"
)

// commitsShown is how many of the latest commits a History has.
const commitsShown = 3

// A History is what past sessions and git know of a definition or file. For a file, Node is its path and Line is 0.
type History struct {
	Node, Path  string
	Line        int
	Turns       []why.Turn
	TotalTurns  int
	Commits     []why.Commit
	Uncommitted bool
}

// A whySubject is what Why was asked about.
type whySubject struct {
	*why.Target
	name string
	line int
	// missing is set for a path that the index lacks. The logs or git may know it all the same.
	missing error
}

// Why finds the turns of past sessions that edited, read or discussed a definition or file.
func (r *Repo) Why(ctx context.Context, spec string, limit int) (History, error) {
	subject, err := Query(ctx, r, Needs{}, func(v *View) (whySubject, error) { return v.whySubject(spec) })
	if err != nil {
		return History{}, err
	}
	target := subject.Target
	target.Checkouts = r.checkouts()
	out := History{Node: subject.name, Path: target.Path, Line: subject.line}

	history, gitErr := why.LoadHistory(ctx, r.root, target.Path)
	commits := history.Commits
	if target.Def != nil && gitErr == nil {
		commits, out.Uncommitted, gitErr = history.Blame(int(target.Def.Start), int(target.Def.End))
	}
	out.Commits = latestCommits(ctx, commits)

	touched := false
	err = r.withOwnSessions(ctx, false, func(ix *logindex.Index) error {
		found, unplaced, err := why.Find(ix, target, history)
		if unplaced > 0 {
			notice.Printf(ctx, "%s of %s could not be placed in a definition; `lode why %s` lists them",
				format.Count(unplaced, "edit"), target.Path, target.Path)
		}
		touched = len(found) > 0 && found[0].Action != why.Mention
		out.TotalTurns = len(found)
		out.Turns = lists.Map(lists.Head(found, limit), func(f why.Finding) why.Turn {
			turn, turnErr := why.ReadTurn(ix, f)
			err = errors.Join(err, turnErr)
			return turn
		})
		return err
	})
	gone := lists.Filter(out.Turns, func(t why.Turn) bool { return t.LogGone })
	noticeGone(ctx, lists.Map(gone, func(t why.Turn) string { return t.Log.Key }))
	if err == nil && subject.missing != nil && !touched && len(commits) == 0 {
		return History{}, subject.missing
	}
	if errors.Is(gitErr, git.ErrNotFetched) {
		gitErr = fmt.Errorf("%w; `git log --follow -p -- %s` fetches it", gitErr, format.ShellQuote(target.Path))
	}
	if gitErr != nil && ctx.Err() == nil {
		notice.Printf(ctx, "no commits to show: %v", gitErr)
	}
	return out, err
}

// latestCommits leaves out the boundary of a shallow clone, which git credits with all that came before it.
func latestCommits(ctx context.Context, commits []why.Commit) []why.Commit {
	known := lists.Filter(commits, func(c why.Commit) bool { return !c.Boundary })
	if len(known) < len(commits) && len(known) < commitsShown {
		notice.Printf(ctx, "this clone is shallow, so it is not known who wrote the older lines; run `git fetch --unshallow`")
	}
	return lists.Head(known, commitsShown)
}

func (v *View) whySubject(spec string) (whySubject, error) {
	n, err := v.whyNode(spec)
	rel, _, inside := v.Relative(corpus.Repo, spec)
	if errors.As(err, new(*errs.NotFound)) && inside && rel != "" {
		if info, statErr := os.Stat(filepath.Join(v.repo.root, rel)); statErr == nil && info.IsDir() {
			return whySubject{}, errs.Usagef(
				"%s is a folder; name a file or a definition (`lode skeleton %s` lists them)",
				rel,
				rel,
			)
		}
		return whySubject{Target: &why.Target{Path: rel}, name: rel, missing: err}, nil
	}
	if err != nil {
		return whySubject{}, err
	}
	if p := v.PackageOf(n.File.Corpus); p != nil {
		return whySubject{}, fmt.Errorf(
			"%s belongs to the package %s; only the repository's own code has a history here",
			spec,
			p.Name,
		)
	}
	if n.IsModule() {
		return whySubject{Target: v.fileTarget(n.File), name: v.Path(n.File)}, nil
	}
	target, err := v.definitionTarget(n)
	return whySubject{Target: target, name: v.Name(n), line: v.NameLine(n)}, err
}

// whyNode returns the one file, or the one definition with a body, that spec names.
func (v *View) whyNode(spec string) (corpus.Node, error) {
	files := v.FilesLike(corpus.Repo, spec)
	if len(files) > 1 {
		return corpus.Node{}, &errs.Ambiguous{Name: spec, Candidates: lists.Map(files, v.Path)}
	}
	if len(files) == 1 {
		return corpus.ModuleOf(files[0]), nil
	}
	nodes, err := v.Nodes(spec)
	if err != nil {
		return corpus.Node{}, err
	}
	bodies := lists.Filter(nodes, func(n corpus.Node) bool { return !v.Record(n).Is(facts.Declaration) })
	switch len(bodies) {
	case 0:
		return nodes[len(nodes)-1], nil
	case 1:
		return bodies[0], nil
	}
	candidates := lists.Map(nodes, func(n corpus.Node) string { return v.place(n) + "  " + v.Name(n) })
	return corpus.Node{}, &errs.Ambiguous{Name: spec, Candidates: candidates}
}

func (v *View) fileTarget(file corpus.File) *why.Target {
	t := &why.Target{Path: v.Path(file)}
	for other := range v.RepoFiles() {
		if other != file && path.Base(v.Path(other)) == path.Base(t.Path) {
			t.Common = true
		}
	}
	return t
}

func (v *View) definitionTarget(n corpus.Node) (*why.Target, error) {
	src, err := v.Source(n.File)
	if err != nil {
		return nil, err
	}
	def := v.Brief(n)
	t := &why.Target{Path: v.Path(n.File), Def: &def, Text: mask.Text(string(src))}
	t.Common = slices.ContainsFunc(v.Named(corpus.Repo, def.Name), func(other corpus.Node) bool {
		return v.Name(other) != v.Name(n) && v.IsNamed(other, def.Name)
	})
	language := v.Langs.Named(v.Lang(n.File))
	t.Extract = func(text string) []facts.Def {
		// The mask's brackets are a syntax error where a bare value stood.
		if f, err := language.Extract(t.Path, []byte(strings.ReplaceAll(text, mask.Secret, "REDACTED"))); err == nil {
			return f.Defs
		}
		return nil
	}
	return t, nil
}
