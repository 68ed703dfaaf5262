package pkgapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/index/corpus"
)

// A Kind is a sort of change. Those that break code come first.
type Kind int

// The kinds.
const (
	Removed Kind = iota
	Changed
	Added
)

func (k Kind) String() string { return [...]string{"removed", "changed", "added"}[k] }

// A Change is one difference between two APIs.
type Change struct {
	Kind Kind
	Name string
	// Before and After are signatures, empty for what is not there.
	Before, After string
	// Old holds the affected definitions of the earlier version, a removed class's members included.
	Old []corpus.Node
	// Moved is a name that still reaches a definition which has lost another.
	Moved string
	// Annotations is set where only a Python function's type hints differ, which breaks no call.
	Annotations bool
}

// Diff compares public names and their signatures. The members of a class that
// came or went as a whole are not listed apart.
func Diff(before, after *API) []Change {
	var changes []Change
	removed := map[string]int{}
	for _, item := range before.Items {
		lost, kept := after.partition(item.Names)
		if len(lost) > 0 {
			c := Change{Kind: Removed, Name: before.label(item, lost), Before: before.signature(item), Old: item.Nodes}
			if len(kept) > 0 {
				c.Moved = kept[0]
			}
			if !item.Member || after.defines(ownerOf(lost[0])) {
				for _, name := range lost {
					removed[name] = len(changes)
				}
				changes = append(changes, c)
			}
		}
		for _, name := range kept {
			if now := after.find(name); now != nil {
				if was, is := before.signature(item), after.signature(now); !before.sameSignature(item, after, now) {
					changes = append(changes, Change{
						Kind: Changed, Name: before.label(item, kept), Before: was, After: is, Old: item.Nodes,
						Annotations: differInHints(before.g.Conventions(item.Nodes[0].File), was, is),
					})
				}
				break
			}
		}
	}
	for _, item := range before.Items {
		if i, ok := removed[ownerOf(item.Names[0])]; ok && item.Member && changes[i].Moved == "" {
			changes[i].Old = slices.Concat(changes[i].Old, item.Nodes)
		}
	}
	for _, item := range after.Items {
		if gained, had := before.partition(
			item.Names,
		); len(had) == 0 &&
			(!item.Member || before.defines(ownerOf(gained[0]))) {
			changes = append(changes, Change{Kind: Added, Name: after.label(item, gained), After: after.signature(item)})
		}
	}
	slices.SortStableFunc(
		changes,
		func(a, b Change) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) },
	)
	return changes
}

func split(name string) (owner, last string) {
	i := strings.LastIndexAny(name, ".:")
	return strings.TrimSuffix(name[:max(i, 0)], ":"), name[i+1:]
}

func ownerOf(name string) string {
	owner, _ := split(name)
	return owner
}

// label prefers the definition's own full name, which every other command knows it by.
func (a *API) label(item *Item, names []string) string {
	if own := a.g.Name(item.Nodes[0]); slices.Contains(names, own) {
		return own
	}
	return names[0]
}

func (a *API) partition(names []string) (absent, present []string) {
	for _, name := range names {
		if a.has(name) {
			present = append(present, name)
		} else {
			absent = append(absent, name)
		}
	}
	return absent, present
}

// defines is false for a class whose members are not known.
func (a *API) defines(name string) bool { return a.byName[name] != nil }

// has also accepts a name that a module still binds to something that is not
// indexed: what has moved to a dependency is not gone.
func (a *API) has(name string) bool {
	if a.find(name) != nil || a.modules[name] != nil {
		return true
	}
	module, last := split(name)
	for _, f := range a.modules[module] {
		if file := a.g.Facts(f); slices.ContainsFunc(file.Entries, func(e facts.Entry) bool {
			return e.Scope == 0 && e.Flags&(facts.Private|facts.Internal) == 0 && file.Names[e.Name] == last
		}) {
			return true
		}
	}
	return false
}

const maxInheritance = 16

// find returns the item with a name, or the member that its class inherits.
func (a *API) find(name string) *Item {
	if item := a.byName[name]; item != nil {
		return item
	}
	owner, last := split(name)
	if class := a.byName[owner]; class != nil {
		for _, n := range class.Nodes {
			if member, ok := a.inherited(n, last, 0); ok {
				return &Item{Nodes: []corpus.Node{member}}
			}
		}
	}
	return nil
}

func (a *API) inherited(class corpus.Node, name string, depth int) (corpus.Node, bool) {
	for _, e := range a.g.Own(class, facts.Inherits) {
		for _, n := range a.g.Named(e.To.File.Corpus, name) {
			if owner, _ := a.g.Owner(n); owner == e.To && a.g.IsNamed(n, name) {
				return n, true
			}
		}
		if depth < maxInheritance {
			if n, ok := a.inherited(e.To, name, depth+1); ok {
				return n, true
			}
		}
	}
	return corpus.Node{}, false
}

// signature joins the headers of an item's overloads.
func (a *API) signature(item *Item) string {
	var all []string
	for _, n := range item.Nodes {
		if d := a.g.Def(n); !slices.Contains(all, cmp.Or(d.Signature, d.Name)) {
			all = append(all, cmp.Or(d.Signature, d.Name))
		}
	}
	return strings.Join(all, "; ")
}

// sameSignature ignores layout, and the value of a variable.
func (a *API) sameSignature(item *Item, other *API, now *Item) bool {
	if was, is := a.g.Record(
		item.Nodes[0],
	), other.g.Record(
		now.Nodes[0],
	); was.Kind == facts.Variable &&
		is.Kind == facts.Variable {
		return true
	}
	was := essence(a.signature(item))
	is := essence(other.signature(now))
	// Two signatures that were cut for their length need not have been cut at the same place.
	if x, cut := strings.CutSuffix(was, "…"); cut {
		y := strings.TrimSuffix(is, "…")
		return strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
	}
	return was == is
}

// essence drops what a formatter or a bundler changes: spaces, quotes, trailing commas, export keywords, a receiver's name.
func essence(signature string) string {
	if rest, ok := strings.CutPrefix(signature, "func ("); ok {
		if name, after, _ := strings.Cut(rest, " "); !strings.Contains(name, ")") {
			signature = "func (" + after
		}
	}
	for _, word := range []string{"export ", "declare ", "default "} {
		signature = strings.ReplaceAll(signature, word, "")
	}
	signature = strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '"' || c == '\'' {
			return -1
		}
		return c
	}, strings.ReplaceAll(signature, "interface{}", "any"))
	return strings.ReplaceAll(signature, ",)", ")")
}

// differInHints reports whether two signatures are the same but for type hints that do not affect callers.
func differInHints(conventions *lang.Conventions, a, b string) bool {
	strip := conventions.WithoutHints
	return strip != nil && strip(essence(a)) == strip(essence(b))
}
