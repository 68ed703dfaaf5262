package ops

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/analysis/lang/all"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/text/format"
)

// siteWidth is where the text of a site is clipped, in characters.
const siteWidth = 110

// byFile groups refs by path, in the order in which the paths first appear. Each group has its lines once, in order.
func byFile(refs []lode.Ref) [][]lode.Ref {
	groups := lists.GroupBy(refs, func(ref lode.Ref) string { return ref.Path })
	for i, group := range groups {
		slices.SortStableFunc(group, func(a, b lode.Ref) int { return cmp.Compare(a.Line, b.Line) })
		groups[i] = slices.CompactFunc(group, func(a, b lode.Ref) bool { return a.Line == b.Line })
	}
	return groups
}

// underFiles writes a row for each line, under its path. A file's only row shares the line of the path.
// describe gives what follows the line's number, and is told of the row above.
func underFiles(p *render.Page, refs []lode.Ref, describe func(ref, above lode.Ref) string) {
	for _, group := range byFile(refs) {
		var above lode.Ref
		for i, ref := range group {
			at := format.Range(ref.Path, ref.Line, 0)
			p.Item(at)
			switch {
			case len(group) == 1:
				p.Line("%s%s", at, describe(ref, above))
			case i == 0:
				p.Line("%s", ref.Path)
				fallthrough
			default:
				p.Line(" %d%s", ref.Line, describe(ref, above))
			}
			above = ref
		}
	}
}

// sitesText writes each site with its text. Its caller is named where it differs from the one above.
func sitesText(p *render.Page, refs []lode.Ref) { underFiles(p, refs, describeSite) }

func describeSite(ref, above lode.Ref) string {
	if ref.Context == "import" {
		return " import"
	}
	return callerOf(ref, above) + siteTag(ref) + ": " + excerpt(ref)
}

// callerOf names a site's caller, unless the row above or the file's name already does.
// The names of tests are long, and impact lists them.
func callerOf(ref, above lode.Ref) string {
	name := localName(ref.Caller, ref.Path)
	if all.Languages.ConventionsOfPath(ref.Path).FileIsClass {
		name = withoutFileClass(name, ref.Path)
	}
	sameAsAbove := ref.Caller == above.Caller && above.Context == ""
	if ref.Kind == "import" || ref.Test || sameAsAbove || strings.HasPrefix(path.Base(ref.Path), name+".") {
		return ""
	}
	return " " + name
}

// withoutFileClass makes "show" of Admin.UsersController.show, in users_controller.rb.
func withoutFileClass(name, file string) string {
	class := strings.ReplaceAll(strings.TrimSuffix(path.Base(file), path.Ext(file)), "_", "")
	parts := strings.Split(name, ".")
	at := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return strings.EqualFold(part, class) })
	return strings.Join(parts[at+1:], ".")
}

// linesText writes lines as grep does.
func linesText(p *render.Page, refs []lode.Ref) {
	underFiles(p, refs, func(ref, _ lode.Ref) string { return ": " + excerpt(ref) })
}

// siteTag marks the kinds of site that the text of the line does not show.
func siteTag(ref lode.Ref) string {
	switch {
	case ref.Kind == "dispatch" && ref.Via != "":
		return " [via " + shortName(ref.Via) + "]"
	case slices.Contains([]string{"patch", "route", "request", "render"}, ref.Kind):
		return marked(ref.Kind)
	}
	return ""
}

// excerpt clips a site's line so that the called name stays in view.
func excerpt(ref lode.Ref) string {
	const leading, trailing = siteWidth / 3, 20
	text := ref.Text
	name := ref.Callee[strings.LastIndexAny(ref.Callee, ".:#/")+1:]
	at := strings.Index(text, name)
	if len(text) > siteWidth && at > leading && at+len(name) > siteWidth-trailing {
		text = "…" + strings.ToValidUTF8(text[at-leading:], "")
	}
	return format.Clip(text, siteWidth)
}

func inTest(ref lode.Ref) bool { return ref.Test }
