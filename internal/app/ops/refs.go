package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/text/format"
)

// refsBudget leaves room to name every file that holds a common name.
const refsBudget = 3 * DefaultBudget

func runRefs(ctx context.Context, r *lode.Repo, a Args) (Answer, error) {
	req := lode.RefsRequest{Node: a.Str("node"), Direction: a.Str("direction"), Limit: a.Int("limit"), All: a.Bool("all")}
	if req.All && !a.Has("limit") {
		req.Limit = 0
	}
	found, err := r.Refs(ctx, req)
	if err != nil {
		return Answer{}, err
	}
	answer := refsAnswer{RefsRequest: req, Refs: found, rest: sortRemainder(found)}
	rows, total := answer.rows()
	out := Answer{Value: rows, Text: answer.text, Notes: answer.closingNotes(), DataNotes: answer.unlistedNote()}
	if len(rows) < total {
		out.DataNotes = append(out.DataNotes, cutNote(len(rows), total, answer.noun()))
	}
	if req.Direction == "callees" {
		out.Text = answer.calleesText
	}
	if req.All {
		out.Budget = NoBudget
	}
	return out, nil
}

// A refsAnswer is what refs found, with what was asked.
type refsAnswer struct {
	lode.RefsRequest
	lode.Refs
	rest remainder
}

// A remainder sorts the lines that hold the name and are not sites.
type remainder struct {
	// unbound may be uses: code, strings, templates and configs.
	unbound []lode.Ref
	// imports and declarations are bound to what was asked about. uses are too, but belong to another direction.
	imports, declarations, uses []lode.Ref
	namesakes, prose, skipped   []lode.Ref
}

func sortRemainder(found lode.Refs) remainder {
	var r remainder
	for _, ref := range found.Remainder {
		isHeading := ref.Path == ref.Target.Path && ref.Line == ref.Target.Line &&
			slices.ContainsFunc(found.Definitions, func(d lode.DefinitionRefs) bool { return d.Site == ref.Target })
		switch {
		case ref.Kind == "namesake":
			r.namesakes = append(r.namesakes, ref)
		case ref.Context == "comment", ref.Context == "doc":
			r.prose = append(r.prose, ref)
		case ref.Skipped != "":
			r.skipped = append(r.skipped, ref)
		case ref.Context == "import":
			r.imports = append(r.imports, ref)
		case ref.Context == "use":
			r.uses = append(r.uses, ref)
		case ref.Context != "definition":
			r.unbound = append(r.unbound, ref)
		case !isHeading:
			r.declarations = append(r.declarations, ref)
		}
	}
	return r
}

func (a refsAnswer) noun() string {
	if a.All {
		return "line"
	}
	nouns := map[string]string{
		"callers":         "use",
		"callees":         "site",
		"importers":       "import",
		"implementations": "implementation",
	}
	return nouns[a.Direction]
}

// sites returns the bound sites that fit in the limit, and the number of all.
func (a refsAnswer) sites() (shown []lode.Ref, total int) {
	for _, d := range a.Definitions {
		shown = append(shown, d.Refs.Items...)
		total += d.Refs.Total
	}
	return shown, total
}

// rows are the answer in JSON, and the number of them that there would be without a limit.
func (a refsAnswer) rows() (rows []lode.Ref, total int) {
	sites, total := a.sites()
	rows = append([]lode.Ref{}, slices.Concat(sites, a.Guesses.Items)...)
	slices.SortStableFunc(rows, func(x, y lode.Ref) int { return lists.FalseFirst(x.Test, y.Test) })
	total += a.Guesses.Total
	if !a.All {
		return rows, total
	}
	return lists.Head(append(rows, a.Remainder...), a.Limit), total + len(a.Remainder)
}

// unlistedNote names the files whose lines the text shows, and JSON has only under --all.
func (a refsAnswer) unlistedNote() []string {
	unlisted := slices.Concat(a.rest.unbound, a.rest.skipped)
	if a.All || len(unlisted) == 0 {
		return nil
	}
	const named = 10
	files := format.Some(foldOf(unlisted).files(foldedFile), named)
	return []string{"The name also stands at " + files + "; --all lists those lines."}
}

// closingNotes say what stands between the bound sites and a complete list of uses.
func (a refsAnswer) closingNotes() []string {
	if a.Direction == "callees" {
		return nil
	}
	if len(a.Definitions) == 0 {
		return []string{fmt.Sprintf("Nothing defines %s. Lines that hold it: %d.", a.Node, len(a.Remainder))}
	}
	notes := []string{a.tally()}
	_, sites := a.sites()
	if a.Direction != "callers" && len(a.rest.uses) > 0 {
		notes = append(notes, "--direction callers lists the uses on "+format.Count(len(a.rest.uses), "more line")+".")
	}
	if a.Direction != "callers" || sites > 0 {
		return notes
	}
	reasons := lists.Map(a.Definitions, func(d lode.DefinitionRefs) string { return d.Unseen })
	reasons = slices.DeleteFunc(lists.Unique(reasons), func(reason string) bool { return reason == "" })
	if len(reasons) > 0 {
		notes = append(notes, "No caller does not mean unused: "+format.Some(reasons, 3)+".")
	}
	if a.Guesses.Total == 0 && len(a.rest.unbound) == 0 {
		notes = append(notes, "Reflection is not seen.")
	}
	return notes
}

// tally counts the lines that hold the name and are not bound.
func (a refsAnswer) tally() string {
	var parts []string
	if a.Guesses.Total > 0 {
		parts = append(parts, format.Count(a.Guesses.Total, "guess"))
	}
	if others := len(a.rest.unbound) + len(a.rest.skipped); others > 0 {
		parts = append(parts, format.Count(others, "other line"))
	}
	prose := len(a.rest.prose)
	switch {
	case len(parts) == 0 && prose == 0:
		return "Every occurrence is accounted for."
	case len(parts) == 0:
		return "The rest is " + format.Count(prose, "line") + " of comments or docs."
	case prose > 0:
		parts = append(parts, fmt.Sprintf("%d in comments or docs", prose))
	}
	return "Not bound: " + strings.Join(parts, ", ") + "."
}

// calleesText lists each callee once, under its own file. The limit counts callees here, and not sites.
func (a refsAnswer) calleesText(p *render.Page) {
	const named = 15
	for _, d := range a.Definitions {
		omitted := lists.Filter(a.Omitted, func(ref lode.Ref) bool {
			return ref.Path == d.Path && strings.HasPrefix(ref.Caller+".", d.Node+".")
		})
		sites := slices.Concat(d.Refs.Items, omitted)
		distinct := lists.UniqueBy(sites, func(ref lode.Ref) lode.Site { return ref.Target })
		callees := lists.Map(lists.Head(distinct, a.Limit), func(ref lode.Ref) lode.Ref {
			return lode.Ref{Path: ref.Target.Path, Line: ref.Target.Line, Callee: ref.Callee, Kind: ref.Kind}
		})
		count := format.Count(len(distinct), "callee")
		switch {
		case len(sites) < d.Refs.Total:
			count = fmt.Sprintf("the callees of %d of %d sites (--limit 0 lists all)", len(sites), d.Refs.Total)
		case len(callees) < len(distinct):
			count = fmt.Sprintf("%d of %s (--limit 0 lists all)", len(callees), count)
		case len(distinct) == 0:
			count = "no bound callees"
		}
		p.Item(place(d.Site))
		p.Heading("%s: %s", located(d.Site), count)
		underFiles(
			p,
			callees,
			func(ref, _ lode.Ref) string { return " " + localName(ref.Callee, ref.Path) + marked(ref.Kind) },
		)
		if len(d.Mentions) > 0 {
			names := lists.Map(d.Mentions, func(s lode.Site) string { return localName(s.Node, s.Path) })
			p.Row("data and types", "Data and types: %s", format.Some(names, named))
		}
		if len(d.Unbound) > 0 {
			p.Row("unresolved", "Unresolved or not indexed: %s", format.Some(d.Unbound, named))
		}
	}
}
