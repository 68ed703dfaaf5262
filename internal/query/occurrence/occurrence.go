// Package occurrence accounts for every line of a repository that holds a name as a whole word. It joins a scan of
// the text, which misses nothing, with the graph, which knows what some of those words mean.
package occurrence

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang/comments"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/files/role"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/textscan"
)

// A Line is a line that holds a name.
type Line struct {
	Path   string
	Number int32
	// Text is the line without its indentation. Of a long one, it is the part around the name.
	Text string
	Name string
	// Kind is the sort of text that the name stands in. If it stands there several times, it is the nearest to code.
	Kind comments.Kind
	// Count is how often the name stands outside comments and docs. Repeats of a path, such as a.name, count once.
	Count int
	// Accessed is set if the name is written as a member or a call: x.name, name().
	Accessed bool
	// Test is set in tests and their helpers.
	Test bool

	// Skip is set for a file that is not indexed, and the fields below it are then unset.
	Skip *walk.Skip
	// Within is the definition around the line.
	Within callgraph.Node
	// Defines are the name's definitions on this line, and Uses the bound edges from it to any of that name.
	Defines []callgraph.Node
	Uses    []callgraph.Edge
	// UnboundCall is set if the line calls the name, and the target is not known.
	UnboundCall bool
	// Shared is set if the line reads a member in a template that several callers render. It is bound for
	// those that are known to pass a type, and any other may pass another.
	Shared bool
}

// Meanings returns the distinct definitions of the name that the line defines or is bound to.
func (l *Line) Meanings() []callgraph.Node {
	targets := lists.Map(l.Uses, func(e callgraph.Edge) callgraph.Node { return e.To })
	return lists.Unique(slices.Concat(l.Defines, targets))
}

// Explained reports whether the graph has a meaning for each time that the line holds the name.
// Edges have no columns, so a line that reaches one definition in two ways is not explained.
func (l *Line) Explained() bool {
	return l.Count > 0 && !l.UnboundCall && !l.Shared && len(l.Meanings()) >= l.Count
}

// Unexplained reports whether the line may use the name in a way that the graph does not know of.
// Once a definition is gone, these are the lines that it may have broken.
func (l *Line) Unexplained() bool { return !l.Kind.IsProse() && !l.Explained() }

// A Finder searches one repository.
type Finder struct {
	*callgraph.Graph
	// Skipped are the files and folders that belong to the repository, but are not in its index.
	Skipped []walk.Skip
	// Known, if set, picks lines of indexed files that are not wanted. It is called from several goroutines.
	Known func(file corpus.File, line int32) bool
}

// Find returns a Line for each name on each line that holds it, by path and line. Files that are not indexed come last.
func (f Finder) Find(ctx context.Context, names ...string) ([]Line, error) {
	if len(names) == 0 {
		return nil, nil
	}
	indexed, err := f.FindIn(ctx, textscan.Words(names...).Candidates(f.View), names...)
	if err != nil {
		return nil, err
	}
	skipped, err := f.FindSkipped(ctx, names...)
	return append(indexed, skipped...), err
}

// FindIn is Find in some of the indexed files.
func (f Finder) FindIn(ctx context.Context, files []corpus.File, names ...string) ([]Line, error) {
	if len(files) == 0 {
		return nil, nil
	}
	words := newWords(names)
	files = words.pattern.Narrow(f.View, files)
	byFile := make([][]Line, len(files))
	matched := make([][]textscan.Line, len(files))
	err := textscan.EachText(ctx, f.View, files, func(i int, text []byte) {
		matches := words.pattern.Lines(text)
		if f.Known != nil {
			matched[i] = matches
			matches = lists.Filter(matches, func(m textscan.Line) bool { return !f.Known(files[i], m.Number) })
		}
		if len(matches) > 0 {
			byFile[i] = words.describe(f.Path(files[i]), text, matches)
			own := Finder{Graph: callgraph.New(f.View)} // a graph serves one goroutine
			own.addMeanings(files[i], byFile[i])
		}
	})
	if err != nil {
		return nil, err
	}
	for i, lines := range matched {
		f.RememberLines(files[i], lines)
	}
	return slices.Concat(byFile...), nil
}

// FindSkipped is Find in the files that are not indexed.
func (f Finder) FindSkipped(ctx context.Context, names ...string) ([]Line, error) {
	root := f.Corpus(corpus.Repo).Root
	words := newWords(names)
	files, err := words.pattern.SkippedCandidates(ctx, f.View, f.Skipped)
	if err != nil {
		return nil, err
	}
	byFile := make([][]Line, len(files))
	err = par.Each(ctx, len(files), func(i int) {
		path := files[i].Path
		// A file that cannot be read has no lines, and status names it.
		_ = read.Searchable(filepath.Join(root, path), func(text []byte) {
			byFile[i] = words.describe(path, text, words.pattern.Lines(text))
		})
		for j := range byFile[i] {
			line := &byFile[i][j]
			line.Skip = files[i].Skip
			line.Test = role.IsTest(path)
			if walk.IsEnvironmentFile(path) {
				line.Text = "(not shown: it may hold a secret)"
			}
		}
	})
	return slices.Concat(byFile...), err
}

// addMeanings fills in what the graph knows of the lines of one file.
func (f Finder) addMeanings(file corpus.File, lines []Line) {
	onLine := map[int32][]*Line{}
	for i := range lines {
		line := &lines[i]
		line.Within = f.At(file, line.Number)
		line.Test = f.InTests(line.Within)
		onLine[line.Number] = append(onLine[line.Number], line)
	}
	defs := f.Defs(file)
	for i := 1; i < len(defs); i++ {
		n, record := callgraph.Node{File: file, Def: int32(i)}, &defs[i]
		for _, line := range onLine[record.Line] {
			if record.Kind != facts.Text && f.IsNamed(n, line.Name) {
				line.Defines = append(line.Defines, n)
			}
		}
	}
	for _, e := range f.EdgesOnLines(file, slices.Sorted(maps.Keys(onLine))) {
		for _, line := range onLine[e.Line] {
			switch {
			case e.Kind == facts.Unbound:
				line.UnboundCall = line.UnboundCall || e.Name == line.Name
			case e.Bound() && e.Kind != facts.Dispatch && NameOf(f.Graph, e.To) == line.Name:
				line.Uses = append(line.Uses, e)
			}
		}
	}
	if f.Conventions(file).UntypedContext {
		f.markShared(lines)
	}
}

// NameOf is the word by which text refers to a definition or a file.
func NameOf(g *callgraph.Graph, n callgraph.Node) string {
	if !n.IsModule() {
		return g.Brief(n).Name
	}
	// Code is imported without its extension. Templates and other files are named with theirs.
	if file := g.Path(n.File); !comments.IsCode(file) && path.Ext(file) != "" {
		return path.Base(file)
	}
	return g.Stem(n.File)
}

// SortByRelevance puts the product before its tests, and those before generated, vendored and skipped files.
// Within each, names that are written as members or calls come first.
func SortByRelevance(lines []Line) {
	aside := map[string]bool{}
	for _, l := range lines {
		if _, known := aside[l.Path]; !known {
			aside[l.Path] = l.Skip != nil || role.OfPath(l.Path).Has(role.Generated|role.Vendored|role.Docs)
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int {
		return cmp.Or(
			lists.FalseFirst(aside[a.Path], aside[b.Path]),
			lists.FalseFirst(a.Test, b.Test),
			lists.FalseFirst(!a.Accessed, !b.Accessed),
			strings.Compare(a.Path, b.Path),
		)
	})
}
