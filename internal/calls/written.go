package calls

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/text"
)

// maxWrittenFiles bounds the files that are read to find how a name is written.
const maxWrittenFiles = 200

// AsWritten returns the repository's definitions that its code calls by a name
// which is not theirs: after a variable or a module's alias (client.get, z.string),
// or an alias under which a module passes one on.
func (g *Graph) AsWritten(spec string) []Node {
	dot := strings.LastIndexByte(spec, '.')
	if dot < 0 {
		return g.aliased(spec)
	}
	name, holds := spec[dot+1:], map[corpus.File]bool{}
	mayHold := func(f corpus.File) bool {
		if _, known := holds[f]; !known && len(holds) < maxWrittenFiles {
			src, _ := g.Source(f)
			holds[f] = bytes.Contains(src, []byte(spec))
		}
		return holds[f]
	}
	return slices.DeleteFunc(g.Named(0, name), func(n Node) bool {
		return g.Brief(n).Name != name || !slices.ContainsFunc(g.In(n), func(e Edge) bool {
			if e.Kind != facts.Call && e.Kind != facts.Reference || !mayHold(e.Owner) {
				return false
			}
			// With the name twice on a line, the edge may be that of the other.
			line := g.Line(e.Owner, e.Line)
			return holdsWord([]byte(line), spec) && strings.Count(line, "."+name) == strings.Count(line, spec)
		})
	})
}

func (g *Graph) aliased(name string) []Node {
	terms := text.Terms(name)
	if len(terms) == 0 {
		return nil
	}
	var nodes []Node
	for _, f := range g.filesWith(terms[len(terms)-1]) {
		for _, e := range g.Own(Node{File: f}, facts.Exports) {
			if e.Name == name {
				nodes = append(nodes, e.To)
			}
		}
	}
	slices.SortFunc(nodes, corpus.Compare)
	return slices.Compact(nodes)
}
