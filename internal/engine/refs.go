package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/errs"
	"github.com/lode/lode/internal/query/occurrence"
	"github.com/lode/lode/internal/text/format"
)

// Refs are the sites around a name, and all other lines that hold it.
type Refs struct {
	callgraph.Refs
	Remainder []occurrence.Rest
}

// Refs accounts for every line that holds the name in spec. With anyWord, nothing needs to define that name.
func (v *View) Refs(
	ctx context.Context, g *callgraph.Graph, spec string, direction callgraph.Direction, anyWord bool,
) (Refs, error) {
	word := lastWord(spec)
	nodes, err := v.RefsTargets(ctx, spec, direction)
	if notFound, ok := errors.AsType[*errs.NotFound](err); ok && word != "" && direction != callgraph.Callees {
		if !anyWord {
			return Refs{}, v.pointToText(ctx, g, notFound, word)
		}
		err = nil
	}
	if err != nil {
		return Refs{}, err
	}
	if _, isPlace := corpus.CutLines(corpus.Tidy(spec)); isPlace && direction == callgraph.Callers {
		nodes = withMethodsOnLine(g, nodes)
	}
	if direction == callgraph.Callees {
		v.noticePartlyParsed(ctx, lists.Map(nodes, corpus.FileOf), "so callees may be missing")
		v.noticeLimitsWithin(ctx, g, nodes)
		return Refs{Refs: g.Refs(nodes, direction)}, nil
	}

	names := occurrence.NamesOf(g, nodes)
	isOwnName := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
	isAlias := !isOwnName && len(nodes) > 0 && !nodes[0].IsModule()
	if word != "" && (isAlias || anyWord && (len(nodes) == 0 || word == spec)) {
		names = append(names, word)
	}
	sites, lines, err := v.sitesAndLines(ctx, g, nodes, direction, names)
	if err != nil {
		return Refs{}, err
	}
	v.noticeUnparsed(ctx, g, lines)
	v.noticeLimitsOnUses(ctx, names)
	return Refs{Refs: sites, Remainder: occurrence.Remainder(g, sites, lines)}, nil
}

// sitesAndLines asks the graph about nodes while it scans the text for names, which takes a tenth off a large refs.
// Lines that are sites may be left out.
func (v *View) sitesAndLines(
	ctx context.Context, g *callgraph.Graph, nodes []corpus.Node, direction callgraph.Direction, names []string,
) (sites callgraph.Refs, lines []occurrence.Line, err error) {
	finder := v.finder(v.Graph())
	// Most lines are sites, and to explain them again took a third of the time. Only noticeUnparsed needs some.
	var listed atomic.Pointer[occurrence.Places]
	if len(v.brokenManifests()) == 0 {
		finder.Known = func(f corpus.File, line int32) bool {
			places := listed.Load()
			return places != nil && places.Has(f, line) && !v.isPartlyParsed(f)
		}
	}
	var both par.Group
	both.Go(func() (err error) {
		lines, err = finder.Find(ctx, names...)
		return err
	})
	both.Run(func() error {
		sites = g.Refs(nodes, direction)
		listed.Store(new(occurrence.Listed(sites)))
		return nil
	})
	err = both.Wait()
	g.TakeLines(finder.Graph)
	return sites, lines, err
}

// withMethodsOnLine adds to each type among nodes the methods that are named on its line, since a line may mean either.
func withMethodsOnLine(g *callgraph.Graph, nodes []corpus.Node) []corpus.Node {
	all := slices.Clone(nodes)
	for _, n := range nodes {
		outer := g.Record(n)
		if !outer.Kind.IsType() {
			continue
		}
		for child := range g.Children(n) {
			if member := g.Record(child); member.Line == outer.Line && member.Kind.IsCallable() {
				all = append(all, child)
			}
		}
	}
	return all
}

// pointToText adds to the error for an undefined name that lines still hold it, as they may after a rename.
func (v *View) pointToText(ctx context.Context, g *callgraph.Graph, notFound *errs.NotFound, word string) error {
	lines, err := v.finder(g).Find(ctx, word)
	if err != nil {
		return err
	}
	if len(lines) > 0 {
		hint := fmt.Sprintf("%s stands on %s, which --all lists", word, format.Count(len(lines), "line"))
		notFound.Hint = strings.TrimPrefix(notFound.Hint+"; "+hint, "; ")
	}
	return notFound
}

// lastWord is the name with which a user's spec ends, or "" if the spec is a path or a pattern.
func lastWord(spec string) string {
	tidy := corpus.Tidy(spec)
	_, isPlace := corpus.CutLines(tidy)
	word := corpus.LastPart(corpus.Dotted(tidy))
	if isPlace || strings.Contains(tidy, "/") || strings.Contains(word, "*") {
		return ""
	}
	return word
}
