package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/graphalg"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/files/role"
	"github.com/lode/lode/internal/text/format"
)

func runImpact(ctx context.Context, r *lode.Repo, a Args) (Answer, error) {
	found, err := r.Impact(ctx, lode.ImpactRequest{Nodes: a.List("node"), Base: a.Str("base"), Depth: a.Int("depth")})
	answer := Answer{Value: found, Text: func(p *render.Page) { impactText(p, found, a.Int("limit")) }}
	note := func(format string, args ...any) { answer.Notes = append(answer.Notes, fmt.Sprintf(format, args...)) }
	if len(found.OtherFiles) > 0 {
		note("Also changed, with effects that the graph cannot see: %s.", format.Some(found.OtherFiles, 5))
	}
	switch {
	case len(found.UnboundFiles) > 0:
		note("Not followed: a changed name also stands, unbound, in %s. `lode refs NAME` shows those lines.",
			format.Some(found.UnboundFiles, 5))
	case found.Unresolved > 0:
		note("Unresolved calls that bear a changed name: %d.", found.Unresolved)
	case len(found.Changed) > 0 && len(found.Broken)+len(found.PossiblyBroken) == 0:
		note("Every occurrence of a changed definition's name is accounted for.")
	}
	if a.Str("format") != "text" && cut(len(found.Affected), a.Int("limit")) < len(found.Affected) {
		note("The nearest %s.", shownOf(a.Int("limit"), len(found.Affected)))
	}
	return drawn(answer, a, func(d *graphalg.Diagram) {
		for _, c := range found.Changed {
			d.Node(c.Node, true)
		}
		for _, n := range found.Affected[:cut(len(found.Affected), a.Int("limit"))] {
			d.Arrow(n.Node, n.Via, strings.TrimPrefix(n.Kind, "call"))
		}
	}), err
}

// cut is how many of n items a limit lets through.
func cut(n, limit int) int {
	if limit > 0 {
		return min(n, limit)
	}
	return n
}

// section writes a titled list, if it has any items.
func section[T any](p *render.Page, title string, items []T, limit int, write func([]T)) {
	if len(items) > 0 {
		shown := items[:cut(len(items), limit)]
		p.Item(title)
		p.Heading("%s: %s", title, shownOf(len(shown), len(items)))
		write(shown)
	}
}

// outermost leaves out the members of a class or function that was itself added, moved or removed.
func outermost(changes []lode.Change) []lode.Change {
	whole := map[lode.Change]bool{}
	key := func(c lode.Change, node string) lode.Change {
		return lode.Change{Site: lode.Site{Node: node, Path: c.Path}, Change: c.Change}
	}
	for _, c := range changes {
		// Line 1 may be that of a module, whose definitions are worth naming.
		whole[key(c, c.Node)] = c.Line > 1 && c.Change != "modified" && c.Change != "named"
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c lode.Change) bool {
		return whole[key(c, c.Node[:max(strings.LastIndexByte(c.Node, '.'), 0)])]
	})
}

// brokenText lists the lines to repair. Those past the limit are given by their numbers alone.
func brokenText(p *render.Page, found lode.Impact, limit int) {
	list := func(title string, refs []lode.Ref, write func(*render.Page, []lode.Ref)) {
		section(p, title, refs, limit, func(shown []lode.Ref) {
			write(p, shown)
			listText(p, "The others", foldOf(refs[len(shown):]).files(withLineNumbers))
		})
	}
	isConformance := func(ref lode.Ref) bool { return ref.Context == "conformance" }
	conformance, byName := lists.Split(found.PossiblyBroken, isConformance)
	skipped, indexed := lists.Split(byName, func(ref lode.Ref) bool { return ref.Skipped != "" })
	list("Broken sites", found.Broken, sitesText)
	list("Possibly broken, holding a removed name", indexed, linesText)
	skippedText(p, skipped)
	list("Possibly broken, through a type or an override", conformance, linesText)
}

// oneForEachGeneratedFile keeps the nearest definition of such a file. Nobody repairs the others by hand.
func oneForEachGeneratedFile(affected []lode.Affected) []lode.Affected {
	return lists.UniqueBy(affected, func(a lode.Affected) lode.Site {
		if role.OfPath(a.Path).Has(role.Generated) {
			return lode.Site{Path: a.Path}
		}
		return a.Site
	})
}

func impactText(p *render.Page, found lode.Impact, limit int) {
	if len(found.Changed) == 0 {
		p.Note("No definition has changed. Name one, or compare with an earlier commit by --base REF.")
		return
	}
	section(p, "Changed", outermost(found.Changed), limit, func(changes []lode.Change) {
		for _, c := range changes {
			tag := ""
			if c.Change != "modified" && c.Change != "named" {
				tag = marked(c.Change)
			}
			p.Row(place(c.Site), "%s%s", located(c.Site), tag)
		}
	})
	brokenText(p, found, limit)
	section(p, "Run", found.Commands, (limit+3)/4, func(commands []string) {
		for _, command := range commands {
			p.Row("a test command", "%s", command)
		}
	})
	code := slices.DeleteFunc(slices.Clone(found.Affected), func(a lode.Affected) bool { return a.Test })
	code = oneForEachGeneratedFile(code)
	if len(code) == 0 {
		p.Row("", "Affected, outside tests: none by bound edges")
	}
	section(p, "Affected, outside tests", code, limit, func(all []lode.Affected) {
		for _, a := range all {
			p.Row(place(a.Site), "%s -> %s%s (depth %d)", located(a.Site), shortName(a.Via), marked(a.Kind), a.Depth)
		}
	})
	if len(found.Tests) == 0 {
		p.Row("", "Tests: none found that reaches the change")
	}
	guesses := slices.IndexFunc(found.Tests, func(t lode.Test) bool { return t.Guess })
	if guesses < 0 {
		guesses = len(found.Tests)
	}
	rows := func(tests []lode.Test) {
		for _, t := range tests {
			p.Row(place(t.Site), "%s", located(t.Site))
		}
	}
	section(p, "Tests", found.Tests[:guesses], (limit+1)/2, rows)
	section(p, "Tests that may reach it through unresolved calls", found.Tests[guesses:], (limit+3)/4, rows)
}
