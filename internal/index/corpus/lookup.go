package corpus

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/index/segment"
)

// Named returns the definitions of a corpus with that name, in any case, in the order of Compare.
func (v *View) Named(corpus int32, name string) []Node {
	var nodes []Node
	for _, part := range v.Corpus(corpus).Parts {
		for def := range part.Named(name) {
			if n, live := part.node(corpus, def); live {
				nodes = append(nodes, n)
			}
		}
	}
	slices.SortFunc(nodes, Compare)
	return nodes
}

// Names yields every definition of a corpus but the modules, with its name,
// which is not a copy. They come in the order of Compare.
func (v *View) Names(corpus int32) iter.Seq2[Node, []byte] {
	return func(yield func(Node, []byte) bool) {
		for f := range v.Files(corpus, "") {
			s, file := v.Segment(f)
			defs := s.Defs(file)
			for i := 1; i < len(defs); i++ {
				if name, _ := s.Name(&defs[i]); !yield(Node{File: f, Def: int32(i)}, name) {
					return
				}
			}
		}
	}
}

// At returns the innermost definition around a line, or the outermost that is named on it.
func (v *View) At(f File, line int32) Node {
	n := Node{File: f}
	for i, d := range v.Defs(f) {
		if i > 0 && d.Line == line {
			return Node{File: f, Def: int32(i)}
		}
		if d.Start <= line && line <= d.End && (d.Kind != facts.Variable || !d.Is(facts.Local)) {
			n.Def = int32(i)
		}
	}
	return n
}

// FilesLike returns the file with that path or, failing that, those whose paths end with it.
// An absolute path must lie under the corpus's root.
func (v *View) FilesLike(corpus int32, name string) []File {
	name, anchored, ok := v.Relative(corpus, name)
	if !ok {
		return nil
	}
	if f, ok := v.FileAt(corpus, name); ok {
		return []File{f}
	}
	var files []File
	if !anchored {
		for f := range v.Files(corpus, "") {
			if strings.HasSuffix(v.Path(f), "/"+name) {
				files = append(files, f)
			}
		}
	}
	return files
}

// Lookup returns what a user's name for a node means in a corpus: path:line, a
// full name, the end of one, a name that a module passes on, a file or a module.
// Forms that other tools print will do too; see Tidy.
func (v *View) Lookup(corpus int32, spec string) []Node {
	nodes := v.lookup(corpus, strings.TrimSuffix(strings.TrimSpace(spec), "()"))
	if tidy := Tidy(spec); len(nodes) == 0 && tidy != spec {
		return v.lookup(corpus, tidy)
	}
	return nodes
}

func (v *View) lookup(corpus int32, spec string) []Node {
	if file, rest, ok := cutLocation(spec); ok {
		if nodes := v.located(corpus, file, rest); len(nodes) > 0 {
			return nodes
		}
	}
	nodes := v.Defined(corpus, spec)
	strong := slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool {
		d := v.Record(n)
		return d.Kind == facts.Text || d.Kind == facts.Variable && d.Is(facts.Local|facts.Field)
	})
	if len(strong) > 0 {
		return strong
	}
	if passed := v.ReExported(corpus, spec); len(passed) > 0 {
		return passed
	}
	if modules := v.Modules(corpus, spec); len(modules) > 0 {
		return modules
	}
	return nodes
}

// cutLocation splits path:line and path:Name, but not a::b.
func cutLocation(spec string) (file, rest string, ok bool) {
	i := strings.LastIndexByte(spec, ':')
	if i <= 0 || spec[i-1] == ':' {
		return "", "", false
	}
	return spec[:i], spec[i+1:], true
}

func (v *View) located(corpus int32, file, rest string) []Node {
	var nodes []Node
	first, last, _ := strings.Cut(rest, "-")
	line, err := strconv.ParseInt(first, 10, 32)
	end, _ := strconv.ParseInt(last, 10, 32)
	for _, f := range v.FilesLike(corpus, file) {
		if err != nil {
			nodes = append(nodes, slices.DeleteFunc(v.Defined(corpus, rest), func(n Node) bool { return n.File != f })...)
		} else if line >= 1 && int32(line) <= v.Defs(f)[0].End {
			nodes = append(nodes, v.between(f, int32(line), int32(end))...)
		}
	}
	return nodes
}

// between returns the definition at the first line, and those that start after it up to the last.
func (v *View) between(f File, first, last int32) []Node {
	var nodes []Node
	at, covered := v.At(f, first), first
	if !at.IsModule() {
		nodes = append(nodes, at)
		covered = v.Record(at).End
	} else if first == 1 && last >= v.Record(at).End {
		return []Node{at}
	}
	for i, d := range v.Defs(f) {
		if i > 0 && covered < d.Line && d.Line <= last {
			nodes = append(nodes, Node{File: f, Def: int32(i)})
			covered = d.End
		}
	}
	if len(nodes) == 0 {
		return []Node{at}
	}
	return nodes
}

// Dotted writes the separators of every language's qualified names as dots.
func Dotted(name string) string {
	if !strings.ContainsAny(name, `:#\/>`) {
		return name
	}
	for _, separator := range []string{"::", "->", ".#", "#", `\`, "/", ":"} {
		name = strings.ReplaceAll(name, separator, ".")
	}
	return name
}

func endsWithParts(name, end string) bool {
	rest, ok := strings.CutSuffix(name, end)
	return ok && (rest == "" || rest[len(rest)-1] == '.')
}

// Defined returns the definitions whose full names are spec or, failing that, end with it.
func (v *View) Defined(corpus int32, spec string) []Node {
	if len(spec) > MaxName {
		return nil
	}
	dotted := Dotted(spec)
	var whole, partial []Node
	// A name may itself hold separators: a heading, an operator, a private member.
	for start := range len(spec) {
		if start > 0 && !strings.ContainsRune(`.:#\/>`, rune(spec[start-1])) {
			continue
		}
		for _, n := range v.Named(corpus, spec[start:]) {
			if !v.IsNamed(n, spec[start:]) {
				continue
			}
			if start == 0 {
				partial = append(partial, n)
			} else if name := Dotted(v.Name(n)); name == dotted {
				whole = append(whole, n)
			} else if endsWithParts(name, dotted) || endsWithParts(v.shortName(n.File, name), dotted) {
				partial = append(partial, n)
			}
		}
	}
	if len(whole) > 0 {
		return whole
	}
	slices.SortFunc(partial, Compare)
	return partial
}

// ReExported finds module.name, or module.name.member, where the module only re-exports name.
func (v *View) ReExported(corpus int32, spec string) []Node {
	parts := strings.Split(Dotted(spec), ".")
	var nodes []Node
	for at := len(parts) - 1; at >= max(1, len(parts)-2) && len(nodes) == 0; at-- {
		for _, module := range v.Modules(corpus, strings.Join(parts[:at], ".")) {
			for _, e := range v.Out(module) {
				if e.Kind != facts.Exports || e.Name != parts[at] {
					continue
				}
				if at == len(parts)-1 {
					nodes = append(nodes, e.To)
				} else {
					nodes = append(nodes, v.Defined(e.To.File.Corpus, v.Name(e.To)+"."+parts[at+1])...)
				}
			}
		}
	}
	slices.SortFunc(nodes, Compare)
	return slices.Compact(nodes)
}

// Modules returns the modules that spec names, by path or by name. One module may have many files.
func (v *View) Modules(corpus int32, spec string) []Node {
	var whole, partial []Node
	for _, f := range v.FilesLike(corpus, spec) {
		whole = append(whole, Node{File: f})
	}
	if len(whole) > 0 || spec == "" {
		return whole
	}
	dotted := Dotted(spec)
	last := strings.ToLower(dotted[strings.LastIndexByte(dotted, '.')+1:])
	for f := range v.Files(corpus, "") {
		// Naming a module costs more than a glance at its path. Only near the top may the name come from a manifest.
		p := v.Path(f)
		if strings.Count(p, "/") > 1 && !strings.Contains(strings.ToLower(path.Base(path.Dir(p))+"/"+path.Base(p)), last) {
			continue
		}
		if v.Flags(f)&segment.Prose != 0 {
			continue
		}
		if name := Dotted(v.ModuleName(f)); name == dotted {
			whole = append(whole, Node{File: f})
		} else if endsWithParts(name, dotted) {
			partial = append(partial, Node{File: f})
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return partial
}
