package calls

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/text"
)

// A name in more files than this is a common word, and its occurrences say nothing.
const maxOccurrenceFiles = 40

// Unseen says how a definition may run although no site names it, or "" if nothing suggests that it does.
func (g *Graph) Unseen(n Node) string {
	d := g.Def(n)
	owner, isMember := g.Owner(n)
	switch decorator := g.registrar(n); {
	case d.Is(facts.Test):
		return "a test runner calls it"
	case decorator != "":
		return decorator + " may register it"
	case strings.HasPrefix(d.Name, "__") && d.Kind != facts.Variable && !d.Is(facts.Constructor) && (strings.HasSuffix(d.Name, "__") || g.Lang(n.File) == "php"):
		return "the language calls it without naming it"
	case d.Kind == facts.Function && (d.Name == "main" || d.Name == "init" && g.Lang(n.File) == "go"):
		return "it is an entry point"
	case strings.HasPrefix(d.Signature, "export default"):
		return "a framework may load a default export by its file"
	case !isMember || d.Kind != facts.Method:
	case g.Lang(n.File) == "go" && d.Is(facts.Exported):
		return "a library may call it through an interface of its own"
	case g.hasOutsideBase(owner):
		return "its class has a base outside the repository, which may call it"
	}
	return ""
}

// registrar returns the first decorator of n that is not one of the languages' own.
func (g *Graph) registrar(n Node) string {
	d := g.Record(n)
	for line := d.Start; line <= d.Line; line++ {
		rest, ok := strings.CutPrefix(g.Line(n.File, line), "@")
		if end := strings.IndexFunc(rest, func(r rune) bool { return r != '.' && !inWord(r) }); end >= 0 {
			rest = rest[:end]
		}
		switch rest[strings.LastIndexByte(rest, '.')+1:] {
		case "", "staticmethod", "classmethod", "property", "cached_property", "setter", "abstractmethod", "overload", "override", "final",
			"dataclass", "cache", "lru_cache", "wraps", "contextmanager", "asynccontextmanager", "Override", "Deprecated", "SuppressWarnings":
		default:
			if ok {
				return "@" + rest
			}
		}
	}
	return ""
}

// hasOutsideBase reports whether a class or an ancestor names a base that the repository does not define.
func (g *Graph) hasOutsideBase(class Node) bool {
	inherits := func(e Edge) (Node, bool) { return e.To, e.Kind == facts.Inherits }
	return slices.ContainsFunc(append(closure([]Node{class}, g.Out, inherits), class), func(c Node) bool {
		if c.File.Corpus != class.File.Corpus {
			return true
		}
		d := g.Def(c)
		_, bases, _ := strings.Cut(d.Signature, d.Name)
		switch {
		case slices.ContainsFunc(g.Out(c), func(e Edge) bool { return e.Kind == facts.Inherits }):
			return false
		case g.Lang(c.File) == "python":
			first, _, _ := strings.Cut(strings.Trim(bases, "():"), "[")
			return !slices.Contains([]string{"", "object", "ABC", "Generic", "Protocol"}, first[strings.LastIndexByte(first, '.')+1:])
		}
		return slices.ContainsFunc([]string{" extends ", " implements ", " : ", " < "}, func(mark string) bool { return strings.Contains(bases, mark) })
	})
}

// throughShapes returns the calls of same-named interface methods, in languages
// where a class or an object fits an interface without naming it.
func (g *Graph) throughShapes(nodes []Node) []Edge {
	inInterface := func(n Node) bool { owner, ok := g.Owner(n); return ok && g.Record(owner).Is(facts.Interface) }
	var sites []Edge
	asked := map[string]bool{}
	for _, n := range nodes {
		d, l := g.Brief(n), g.Langs.Named(g.Lang(n.File))
		key := g.Family(n.File) + " " + d.Name
		if d.Kind != facts.Method || d.Is(facts.Constructor) || l == nil || l.Rules == nil || !l.Rules.DuckTyped || asked[key] || inInterface(n) {
			continue
		}
		asked[key] = true
		known := append(g.Overridden(nodes), nodes...)
		for _, method := range g.Named(n.File.Corpus, d.Name) {
			if g.Brief(method).Name == d.Name && g.Family(method.File) == g.Family(n.File) && !slices.Contains(known, method) && inInterface(method) {
				sites = append(sites, slices.DeleteFunc(g.In(method), func(e Edge) bool { return e.Kind != facts.Call })...)
			}
		}
	}
	return sites
}

// Occurrences returns the lines of the repository, outside nodes, that hold
// their name as a word: in a string, a template or a config. Only Owner and Line
// are set. It gives none where the word is common or also names something else.
func (g *Graph) Occurrences(nodes []Node) []Edge {
	name := g.Brief(nodes[0]).Name
	terms := text.Terms(name)
	namesake := func(n Node) bool {
		return g.Record(n).Kind != facts.Text && g.Brief(n).Name == name && !slices.Contains(nodes, n)
	}
	if len(terms) == 0 || slices.ContainsFunc(g.Named(0, name), namesake) {
		return nil
	}
	files := g.filesWith(terms[len(terms)-1])
	if len(files) > maxOccurrenceFiles {
		return nil
	}
	var sites []Edge
	for _, f := range files {
		src, _ := g.Source(f)
		var line int32
		own := func(n Node) bool { return n.File == f && g.Record(n).Start <= line && line <= g.Record(n).End }
		for content := range bytes.Lines(src) {
			if line++; holdsWord(content, name) && !slices.ContainsFunc(nodes, own) {
				sites = append(sites, Edge{Owner: f, Line: line})
			}
		}
	}
	return sites
}

// filesWith returns the repository's files that hold a term, and stops once they are too many.
func (g *Graph) filesWith(term text.Term) []corpus.File {
	var files []corpus.File
	for _, part := range g.Corpus(0).Parts {
		file := int32(-1)
		for list := part.Postings(term); len(files) <= maxOccurrenceFiles; {
			chunk, _, ok := list.Next()
			if !ok {
				break
			}
			last := file
			for file < 0 || part.File(file+1).FirstChunk <= chunk {
				file++
			}
			if file != last && part.ID(file) >= 0 {
				files = append(files, corpus.File{ID: part.ID(file)})
			}
		}
	}
	slices.SortFunc(files, corpus.CompareFiles)
	return files
}

func holdsWord(line []byte, word string) bool {
	for at := 0; ; at++ {
		i := bytes.Index(line[at:], []byte(word))
		if i < 0 {
			return false
		}
		at += i
		before, _ := utf8.DecodeLastRune(line[:at])
		if after, _ := utf8.DecodeRune(line[at+len(word):]); !inWord(before) && !inWord(after) {
			return true
		}
	}
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
