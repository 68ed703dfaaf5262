package callgraph

import (
	"bytes"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/textscan"
)

// memos keep what a query works out more than once. The overrides of one method share their bases, callers and
// lines: for foldRight in typelevel/cats, that was two thirds of the work.
type memos struct {
	names      memo[Node, string]
	paths      memo[corpus.File, string]
	inTests    memo[Node, bool]
	testFiles  memo[corpus.File, bool]
	lines      memo[place, string]
	edgesIn    memo[Node, []Edge]
	overridden memo[Node, []Edge]
	heirs      memo[Node, []Edge]
	types      memo[Node, *typeNode]
	bases      memo[Node, []Edge]
	declarable memo[Node, map[string]bool]
	superCalls memo[Edge, bool]

	// visits counts the searches of types.
	visits int
	// gathered is the room in which Uses works.
	gathered []Edge

	// The file that was read last is the one most likely to be wanted next.
	textFile  corpus.File
	text      [][]byte
	factsFile corpus.File
	facts     *facts.File
}

type place struct {
	file corpus.File
	line int32
}

// A memo keeps the results of a function. They are shared, and must not be changed.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	value, known := (*m)[key]
	if !known {
		value = compute(key)
		m.put(key, value)
	}
	return value
}

func (m *memo[K, V]) put(key K, value V) {
	if *m == nil {
		*m = memo[K, V]{}
	}
	(*m)[key] = value
}

// Name is the view's.
func (g *Graph) Name(n Node) string { return g.memo.names.get(n, g.View.Name) }

// ShownPath is the view's.
func (g *Graph) ShownPath(f corpus.File) string { return g.memo.paths.get(f, g.View.ShownPath) }

// Facts is the view's.
func (g *Graph) Facts(f corpus.File) *facts.File {
	if g.memo.facts == nil || g.memo.factsFile != f {
		g.memo.factsFile = f
		g.memo.facts = g.View.Facts(f)
	}
	return g.memo.facts
}

// Line returns a line of a file without its indentation, or "" if it cannot be read.
func (g *Graph) Line(f corpus.File, line int32) string {
	return g.memo.lines.get(place{f, line}, g.readLine)
}

// RememberLines spares Line the reading of lines that a scan of the disk has found.
func (g *Graph) RememberLines(f corpus.File, lines []textscan.Line) {
	if len(lines) == 0 {
		return
	}
	// A notebook is shown as its cells, and not as it lies on the disk.
	if l := g.Langs.Named(g.Lang(f)); l != nil && l.Prepare != nil {
		return
	}
	for _, line := range lines {
		g.memo.lines.put(place{f, line.Number}, strings.TrimSpace(line.Text))
	}
}

// TakeLines takes over the lines that another graph of the view remembers.
func (g *Graph) TakeLines(other *Graph) {
	if len(other.memo.lines) > len(g.memo.lines) {
		g.memo.lines = other.memo.lines
	}
	other.memo.lines = nil
}

func (g *Graph) readLine(at place) string {
	if g.memo.text == nil || g.memo.textFile != at.file {
		src, _ := g.Source(at.file)
		g.memo.textFile = at.file
		g.memo.text = bytes.Split(src, []byte("\n"))
	}
	if at.line < 1 || int(at.line) > len(g.memo.text) {
		return ""
	}
	return string(bytes.TrimSpace(g.memo.text[at.line-1]))
}
