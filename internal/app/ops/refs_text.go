package ops

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/files/role"
	"github.com/lode/lode/internal/text/format"
)

// maxTestLines is the most lines of tests that an answer with a limit shows. More are folded into a count per file.
const maxTestLines = 8

// A refsPage writes the text of an answer. What it does not show line by line it folds, so every file is named.
type refsPage struct {
	refsAnswer
	*render.Page
	foldTests bool
	// These lines will be named only by their files.
	foldedProduct, foldedTests fold
	// unplacedImports wait for a row in their file.
	unplacedImports []lode.Ref
	// written has the sites that are on the page, each with the definition that it names.
	written map[lode.Site]bool
}

func (a refsAnswer) text(p *render.Page) {
	sites, _ := a.sites()
	testLines := 0
	for _, refs := range [][]lode.Ref{sites, a.Guesses.Items, a.Omitted, a.rest.unbound} {
		testLines += lists.Count(refs, inTest)
	}
	page := refsPage{
		refsAnswer: a, Page: p, foldTests: a.Limit > 0 && testLines > maxTestLines,
		unplacedImports: a.rest.imports, written: map[lode.Site]bool{},
	}
	page.fold(a.Omitted)
	p.NameAllLeftOut()
	page.definitions()
	page.section("Guesses, by name", page.unfolded(a.Guesses.Items), sitesText)
	page.otherLines(len(page.productRows(sites)))
	page.foldedLines()
}

func (p *refsPage) productRows(sites []lode.Ref) []lode.Ref {
	return slices.DeleteFunc(slices.Concat(sites, p.Guesses.Items), inTest)
}

// unfolded returns those of refs that are shown line by line, and keeps the others for foldedLines.
func (p *refsPage) unfolded(refs []lode.Ref) []lode.Ref {
	if !p.foldTests {
		return refs
	}
	tests, product := lists.Split(refs, inTest)
	p.fold(tests)
	return product
}

func (p *refsPage) fold(refs []lode.Ref) {
	for i := range refs {
		if refs[i].Test {
			p.foldedTests.add(&refs[i])
		} else {
			p.foldedProduct.add(&refs[i])
		}
	}
}

func (p *refsPage) section(title string, refs []lode.Ref, write func(*render.Page, []lode.Ref)) {
	if len(refs) > 0 {
		p.Item("")
		p.Heading("%s:", title)
		write(p.Page, refs)
	}
}

func (p *refsPage) definitions() {
	// Definitions with nothing to show come last, so that a budget cuts them first.
	used, unused := lists.Split(p.Definitions, func(d lode.DefinitionRefs) bool { return len(d.Refs.Items) > 0 })
	for _, d := range slices.Concat(used, unused) {
		p.Item(place(d.Site))
		p.Heading("%s%s: %s", located(d.Site), format.Tag(d.Route), p.count(d))
		p.related("implements", d.Implements)
		p.related("implemented by", d.ImplementedBy)
		shown := p.unfolded(d.Refs.Items)
		if p.Direction == "implementations" {
			underFiles(p.Page, shown, func(ref, _ lode.Ref) string { return " " + localName(ref.Caller, ref.Path) })
		} else {
			p.uses(d, shown)
		}
	}
}

// uses writes a definition's sites. A call through an interface reaches many, and is shown under the first.
func (p *refsPage) uses(d lode.DefinitionRefs, sites []lode.Ref) {
	key := func(ref lode.Ref) lode.Site {
		return lode.Site{Node: cmp.Or(ref.Via, ref.Callee), Path: ref.Path, Line: ref.Line}
	}
	// The heading has the route, so the decorator above it says nothing more.
	sites = slices.DeleteFunc(slices.Clone(sites), func(ref lode.Ref) bool { return !p.All && isOwnRoute(ref, d) })
	repeated, fresh := lists.Split(sites, func(ref lode.Ref) bool { return p.written[key(ref)] })
	if len(repeated) == 1 { // its row is hardly longer than the note
		repeated, fresh = nil, sites
	}
	for _, ref := range fresh {
		p.written[key(ref)] = true
	}
	sitesText(p.Page, slices.Concat(fresh, p.takeImports(foldOf(fresh))))
	if len(repeated) > 0 {
		p.Line("(%s shown above)", format.Count(len(repeated), "site"))
	}
}

func isOwnRoute(ref lode.Ref, d lode.DefinitionRefs) bool {
	return ref.Kind == "route" && ref.Path == d.Path && ref.Line == d.Line-1
}

func (p *refsPage) count(d lode.DefinitionRefs) string {
	if d.Refs.Total == 0 {
		return "no bound " + p.Direction
	}
	noun := p.noun()
	if p.All {
		noun = "site"
	}
	total := d.Refs.Total
	if !p.All && slices.ContainsFunc(d.Refs.Items, func(ref lode.Ref) bool { return isOwnRoute(ref, d) }) {
		total--
	}
	return format.Count(total, noun)
}

func (p *refsPage) related(relation string, sites []lode.Site) {
	const named = 5
	if len(sites) > 0 {
		names := lists.Map(sites, func(s lode.Site) string { return shortName(s.Node) + " " + place(s) })
		p.Line("(%s %s)", relation, format.Some(names, named))
	}
}

// takeImports returns the imports of the name in some files, each only once.
func (p *refsPage) takeImports(files *fold) []lode.Ref {
	taken, rest := lists.Split(p.unplacedImports, func(ref lode.Ref) bool { return files.hasFile(ref.Path) })
	p.unplacedImports = rest
	return taken
}

// otherLines writes what may be uses although it is not bound. It gets what the rows left of the limit, and at
// least half of it, since a template's use matters as much as a call.
func (p *refsPage) otherLines(rows int) {
	unbound := p.unfolded(p.rest.unbound)
	if p.Limit > 0 {
		aside, own := lists.Split(unbound, isAside)
		unbound = lists.Head(own, max(p.Limit-rows, (p.Limit+1)/2))
		p.fold(own[len(unbound):])
		p.fold(aside)
	}
	p.section("Other lines", unbound, linesText)
}

// isAside reports whether a line is in a vendored file, or in a page of the docs that is not written as a document.
func isAside(ref lode.Ref) bool {
	roles := role.OfPath(ref.Path)
	return roles.Has(role.Vendored) || roles.Has(role.Docs) && ref.Context != "code"
}

// foldedLines names the files of all that is not shown. Under --all, lines that are surely no uses are shown too.
func (p *refsPage) foldedLines() {
	p.foldedProduct.write(p.Page, fmt.Sprintf("%d more (--limit 0 shows them)", p.foldedProduct.sites))
	p.foldedTests.write(p.Page, fmt.Sprintf("%d in tests (--limit 0 shows them)", p.foldedTests.sites))
	p.takeImports(&p.foldedProduct)
	p.takeImports(&p.foldedTests)
	if sites, total := p.sites(); len(sites)+len(p.Omitted) < total {
		p.Note("More sites are in installed packages; --limit 0 lists all.")
	}

	if p.All && p.Limit == 0 {
		p.section("Also declared", p.rest.declarations, linesText)
		p.section("Imports", p.unplacedImports, linesText)
		p.section("Uses", p.rest.uses, linesText)
		p.section("Namesakes", p.rest.namesakes, linesText)
		p.section("Not indexed", p.rest.skipped, linesText)
		p.section("Comments and docs", p.rest.prose, linesText)
		return
	}
	foldOf(p.rest.declarations).write(p.Page, "Also declared")
	foldOf(p.unplacedImports).write(p.Page, "Imports")
	foldOf(p.rest.namesakes).write(p.Page, "Namesakes")
	skippedText(p.Page, p.rest.skipped)
}
