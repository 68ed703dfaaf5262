package callgraph

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/query/textscan"
)

// AsWritten returns the repository's definitions that its code calls by a name
// which is not theirs: after a variable or a module's alias (client.get, z.string),
// or an alias under which a module re-exports one.
func (g *Graph) AsWritten(spec string) []Node {
	if !strings.Contains(spec, ".") {
		return g.aliased(spec)
	}
	name := corpus.LastPart(spec)
	holds := map[corpus.File]bool{}
	mayHold := func(f corpus.File) bool {
		if _, known := holds[f]; !known && len(holds) < maxReadFiles {
			src, _ := g.Source(f)
			holds[f] = bytes.Contains(src, []byte(spec))
		}
		return holds[f]
	}
	writesSpec := func(e Edge) bool {
		if e.Kind != facts.Call && e.Kind != facts.Reference || !mayHold(e.Owner) {
			return false
		}
		// With the name twice on a line, the edge may be that of the other.
		line := g.Line(e.Owner, e.Line)
		asWord := len(slices.Collect(textscan.WordOffsets(line, spec))) > 0
		return asWord && strings.Count(line, "."+name) == strings.Count(line, spec)
	}
	candidates := append(g.NamedExactly(corpus.Repo, name), g.aliased(name)...)
	slices.SortFunc(candidates, corpus.Compare)
	isWrittenSo := func(n Node) bool { return slices.ContainsFunc(g.In(n), writesSpec) }
	return lists.Filter(slices.Compact(candidates), isWrittenSo)
}

// Inherited returns what Class.member means where only a base or an embedded type defines the member.
func (g *Graph) Inherited(spec string) []Node {
	class, member := CutMember(spec)
	if class == "" {
		return nil
	}
	var nodes []Node
	for _, c := range g.Defined(corpus.Repo, class) {
		nodes = append(nodes, g.generated(c, member)...)
		for _, base := range g.Supertypes(c) {
			if found := g.Defined(base.File.Corpus, g.Name(base)+"."+member); len(found) > 0 {
				nodes = append(nodes, found...)
				break
			}
		}
	}
	slices.SortFunc(nodes, corpus.Compare)
	return slices.Compact(nodes)
}

// generated returns the field behind an accessor of class that the compiler or a library writes.
func (g *Graph) generated(class Node, accessor string) []Node {
	file := g.Facts(class.File)
	var fields []Node
	for _, e := range file.Entries {
		if e.Def != 0 && file.Scopes[e.Scope].Def == class.Def && file.Names[e.Name] == accessor {
			fields = append(fields, Node{File: class.File, Def: e.Def})
		}
	}
	return fields
}

// Supertypes returns the classes and types that n inherits from, nearest first.
func (g *Graph) Supertypes(n Node) []Node {
	bases := func(class Node) []Edge { return g.memo.bases.get(class, g.OutOfKind(facts.Inherits)) }
	return closure([]Node{n}, bases, func(e Edge) (Node, bool) { return e.To, true })
}

// CutMember splits a qualified name before its last part. owner is "" for a plain name.
func CutMember(spec string) (owner, member string) {
	dotted := corpus.Dotted(spec)
	dot := strings.LastIndexByte(dotted, '.')
	return dotted[:max(dot, 0)], dotted[dot+1:]
}

func (g *Graph) aliased(name string) []Node {
	var nodes []Node
	for _, f := range lists.Head(g.filesWith(name), maxReadFiles) {
		for _, e := range g.Own(corpus.ModuleOf(f), facts.Exports) {
			if e.Name == name {
				nodes = append(nodes, e.To)
			}
		}
	}
	slices.SortFunc(nodes, corpus.Compare)
	return slices.Compact(nodes)
}
