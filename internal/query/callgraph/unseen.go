package callgraph

import (
	"fmt"
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/index/segment"
)

// entryPoint is where a program starts, by rule or by custom.
const entryPoint = "main"

// Unseen says how a definition may run although no site names it, or "" if nothing suggests that it does.
func (g *Graph) Unseen(n Node) string {
	d := g.Def(n)
	conventions := g.Conventions(n.File)
	decorator := g.registrar(n)
	switch {
	case d.Is(facts.Test):
		return "a test runner calls it"
	case decorator != "":
		return decorator + " may register it"
	case conventions.IsSpecial(d.Name) && d.Kind != facts.Variable && !d.Is(facts.Constructor):
		return "the language calls it without naming it"
	case d.Kind == facts.Function && (d.Name == entryPoint || d.Name == conventions.Initializer):
		return "it is an entry point"
	case conventions.LoadedByFile != nil && conventions.LoadedByFile(&d):
		return "a framework may load a default export by its file"
	case g.Flags(n.File)&segment.Partial != 0:
		return "parts of its file did not parse"
	}

	owner, isMember := g.Owner(n)
	switch {
	case !isMember || d.Kind != facts.Method:
		return ""
	case conventions.ImplicitInterfaces && d.Is(facts.Exported):
		return "a library may call it through an interface of its own"
	case g.hasOutsideBase(owner):
		return "its class has a base outside the repository, which may call it"
	}
	return ""
}

// registrar returns the first decorator of n that is not one of the language's own.
func (g *Graph) registrar(n Node) string {
	conventions := g.Conventions(n.File)
	for _, name := range g.Facts(n.File).Decorators(n.Def) {
		if conventions.MayRegister(name) {
			return fmt.Sprintf(conventions.DecoratorFormat, name)
		}
	}
	return ""
}

// hasOutsideBase reports whether a class or an ancestor names a base that the repository does not define.
func (g *Graph) hasOutsideBase(class Node) bool {
	lineage := append(g.Supertypes(class), class)
	return slices.ContainsFunc(lineage, func(c Node) bool {
		return c.File.Corpus != class.File.Corpus || g.hasOnlyUnboundBases(c)
	})
}

func (g *Graph) hasOnlyUnboundBases(class Node) bool {
	if len(g.OutOfKind(facts.Inherits)(class)) > 0 {
		return false
	}
	plain := g.Conventions(class.File).PlainBases
	bases := g.Facts(class.File).BaseNames(class.Def)
	return slices.ContainsFunc(bases, func(name string) bool { return !slices.Contains(plain, name) })
}
