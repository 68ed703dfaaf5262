package lode

import (
	"path"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/deps"
	"github.com/lode/lode/internal/embed"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/index"
	"github.com/lode/lode/internal/library"
	"github.com/lode/lode/internal/segment"
	"github.com/lode/lode/internal/store"
	"github.com/lode/lode/internal/walk"
)

// A view is what one call answers from.
type view struct {
	*corpus.View
	// model is set if the call needs vectors and there is one.
	model    *embed.Model
	listing  *walk.Listing
	snapshot *store.Snapshot
	dir      store.Dir
	// counts is the work that it took to bring the index up to date.
	counts index.Counts
	// set is nil until the environment is first asked for, where no package is indexed; see installed.
	set      *library.Set
	discover func() (*library.Set, error)
	project  func() deps.Project
}

func (v *view) close() {
	v.snapshot.Close()
	v.set.Close()
}

// lookup returns the definitions that a user's name for a node means, in the
// repository or else in its packages. For none it returns a *NotFoundError.
func (v *view) lookup(spec string) ([]corpus.Node, error) {
	if strings.TrimSpace(spec) == "" {
		return nil, usagef("name a definition: in full, by its end (Client.Do), or as path:line")
	}
	nodes := v.Lookup(0, spec)
	if len(nodes) == 0 {
		var err error
		if nodes, err = v.lookupInPackages(spec); err != nil {
			return nil, err
		}
	}
	if len(nodes) > 0 {
		return nodes, nil
	}
	if file, line, ok := strings.Cut(spec, ":"); ok && strings.Trim(line, "0123456789-") == "" {
		if files := v.FilesLike(0, file); len(files) > 0 {
			return nil, &NotFoundError{What: "line", Name: spec, Hint: "the file has " + plural(int(v.Defs(files[0])[0].End), "line")}
		}
		return nil, v.noFile(file)
	}
	return nil, &NotFoundError{What: "symbol", Name: spec, Suggestions: v.suggestNodes(spec), Hint: v.unindexedHint()}
}

// noFile says why a path is not in the index, as far as that is known.
func (v *view) noFile(name string) error {
	err := &NotFoundError{What: "indexed file", Name: name}
	rel, _, inside := v.Relative(0, name)
	if !inside {
		err.Hint = "it lies outside " + v.Corpus(0).Root + " and its packages"
		return err
	}
	reason := v.SkipReason(rel)
	for _, s := range v.listing.Skipped {
		if s.Path == rel || strings.HasSuffix(s.Path, "/") && strings.HasPrefix(rel+"/", s.Path) {
			reason = s.Reason
		}
	}
	if reason != "" {
		err.Hint = "skipped: " + reason
	} else if _, statErr := walk.StatOf(path.Join(v.Corpus(0).Root, rel)); statErr == nil {
		err.Hint = "it is ignored or holds no text; a ! rule in .lodeignore brings a file back"
	} else {
		err.Suggestions = v.SuggestFiles(0, name)
	}
	return err
}

// kindOf is the kind that users see: a file of prose is text, not a module.
func (v *view) kindOf(n corpus.Node) facts.Kind {
	if n.Def == 0 && v.Flags(n.File)&segment.Prose != 0 {
		return facts.Text
	}
	return v.Record(n).Kind
}

func (v *view) symbol(n corpus.Node) Symbol {
	def := v.Def(n)
	s := Symbol{
		Name: def.Name, ModName: v.Name(n), Kind: v.kindOf(n).String(), Path: v.ShownPath(n.File),
		Line: int(max(def.Line, 1)), EndLine: int(max(def.End, 1)),
		Signature: def.Signature, Docstring: def.Doc, Exported: def.Is(facts.Exported),
	}
	if n.Def == 0 {
		s.Name = path.Base(s.Path)
	}
	for defs, parent := v.Defs(n.File), def.Parent; parent > 0; parent = defs[parent].Parent {
		s.Depth++
	}
	if p := v.PackageOf(n.File.Corpus); p != nil {
		s.Package, s.Version = p.Name, p.Version
	}
	return s
}

// result describes a definition, without its content.
func (v *view) result(n corpus.Node) Result {
	s := v.symbol(n)
	r := Result{Source: "repo", Metadata: Metadata{
		ModName: s.ModName, Name: s.Name, Kind: s.Kind, Type: typeName(v.kindOf(n), v.Record(n).Flags),
		Lang: v.Lang(n.File), Path: s.Path, Line: s.Line, EndLine: s.EndLine,
		Signature: s.Signature, Docstring: s.Docstring, Package: s.Package, Version: s.Version,
	}}
	if r.Metadata.Lang == "" {
		r.Metadata.Lang = "text"
	}
	if n.File.Corpus > 0 {
		r.Source = "env"
	}
	return r
}

// typeName is the name of a kind in Python's ast, or the kind where it has none.
func typeName(kind facts.Kind, flags facts.Flags) string {
	switch kind {
	case facts.Function, facts.Method:
		if flags&facts.Async != 0 {
			return "AsyncFunctionDef"
		}
		return "FunctionDef"
	case facts.Class:
		return "ClassDef"
	case facts.Variable:
		return "Assign"
	}
	return kind.String()
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
