package callgraph

import (
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/index/corpus"
)

// ThroughUnfollowed returns the lines that may reach a top-level definition by
// an import that leads nowhere known but ends like its module, as with a
// bundler's alias or an edited sys.path. The resolver takes such a module for a
// library, and keeps no guess of what is read from it. To is unset.
func (g *Graph) ThroughUnfollowed(n Node) []Edge {
	d := g.Brief(n)
	isTopLevel := !n.IsModule() && d.Owner == "" && !d.Is(facts.Local)
	if !n.File.InRepo() || !isTopLevel || g.Conventions(n.File).ImportedStem == nil {
		return nil
	}
	stem := g.Stem(n.File)
	withStem := g.filesWith(stem)
	files := slices.DeleteFunc(g.filesWith(d.Name), func(f corpus.File) bool {
		_, hasStem := slices.BinarySearchFunc(withStem, f, corpus.CompareFiles)
		return !hasStem || g.Family(f) != g.Family(n.File) || g.Stem(f) == stem || g.followsImport(f, stem)
	})
	var sites []Edge
	for _, f := range lists.Head(files, maxImporters) {
		sites = append(sites, g.readsOfImport(f, stem, d.Name)...)
	}
	return sites
}

// followsImport reports whether f has a bound import of a module called stem.
func (g *Graph) followsImport(f corpus.File, stem string) bool {
	imports := g.Own(corpus.ModuleOf(f), facts.Import)
	return slices.ContainsFunc(imports, func(e Edge) bool { return g.Stem(e.To.File) == stem })
}

// readsOfImport returns the sites of f that read name from a module called stem, and that the graph lacks.
func (g *Graph) readsOfImport(f corpus.File, stem, name string) []Edge {
	importedStem := g.Conventions(f).ImportedStem
	if importedStem == nil {
		return nil
	}
	links := g.Facts(f)
	aliases := links.Aliases()
	var sites []Edge
	for _, site := range links.Sites {
		spec, members, ok := links.ImportPath(links.Subject(site.Expr), aliases)
		last := len(members) - 1
		if !ok || last < 0 || members[last] != name {
			continue
		}
		// Calls under the name itself are guesses already; a search for the name would miss those under an alias.
		if site.Kind == facts.Import && links.BindsAtTopLevel(name) {
			continue
		}
		from := Node{File: f, Def: site.From}
		if importedStem(spec, members[:last]) == stem && !g.hasSite(from, site.Line, name) {
			sites = append(sites, Edge{From: from, Owner: f, Name: name, Line: site.Line, Kind: facts.Unbound})
		}
	}
	return sites
}

// Stem is the last part of what an import of f says.
func (g *Graph) Stem(f corpus.File) string {
	dir, base := path.Split(g.Path(f))
	stem, _, _ := strings.Cut(base, ".")
	if conventions := g.Conventions(f); conventions.FolderIsModule || stem == conventions.FolderFile {
		return path.Base(dir)
	}
	return stem
}

// hasSite reports whether the graph already knows of a name on a line, bound or not.
func (g *Graph) hasSite(from Node, line int32, name string) bool {
	return slices.ContainsFunc(g.Out(from), func(e Edge) bool {
		return e.Line == line && (e.Kind == facts.Unbound && e.Name == name || e.Bound() && g.IsNamed(e.To, name))
	})
}
