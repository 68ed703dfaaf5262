package route

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework/urlpattern"
	"github.com/lode/lode/internal/analysis/resolve"
)

// A Table holds a project's routes with their whole paths, in the order in which their routers try them.
type Table struct {
	Entries []*Entry
	// Cut is set if there were more than MaxEntries.
	Cut bool
	// Computed holds the declarations that are left out, since nothing of their path is known.
	Computed []*resolve.Mark
	byName   map[string][]*Entry
	// fits holds a []fitted for each fitsKey. An application's tests ask for the same URLs again and again.
	fits sync.Map
}

// MaxEntries bounds a table, since each level of mounts can multiply the routes.
const MaxEntries = 50_000

// An Entry is a route as it is reached through one chain of mounts.
type Entry struct {
	Pattern *urlpattern.Pattern
	// Path is the pattern as users see it.
	Path string
	Name string
	// Declaration is the route's mark or, for the action of a controller, that of its mount.
	Declaration *resolve.Mark
	// Partial is set where a prefix of the path may be missing.
	Partial bool

	// file is the path of Declaration.
	file  string
	mark  *resolve.Mark
	flags Flags
	style Style
	root  *router
	// controller is the mark of the mount that names one.
	controller *resolve.Mark
}

// TableOf returns the table of the repository's routes.
func TableOf(c *resolve.Context) *Table {
	return cmp.Or(resolve.OfMarks(c, routesKey, join), &Table{})
}

// A routerID is a definition and a slot, or a file's module and a slot.
type routerID struct {
	node resolve.Node
	slot string
}

type router struct {
	// marks are its routes and mounts, in order.
	marks      []*resolve.Mark
	prefix     *resolve.Mark
	namePrefix string
	standing   Standing
	mounted    bool
	// open is set while its routes are being listed, to stop at a cycle.
	open bool
}

// A joiner builds a table.
type joiner struct {
	c       *resolve.Context
	routers map[routerID]*router
	// children holds the routers that each mark mounts.
	children map[*resolve.Mark][]*router
	table    *Table
	seen     map[entryID]*Entry
	steps    int
}

type entryID struct {
	declaration, controller *resolve.Mark
	path                    string
}

func join(c *resolve.Context, marks []resolve.Mark) *Table {
	j := &joiner{
		c: c, routers: map[routerID]*router{}, children: map[*resolve.Mark][]*router{},
		table: &Table{byName: map[string][]*Entry{}}, seen: map[entryID]*Entry{},
	}
	var routers []*router
	for i := range marks {
		known := len(j.routers)
		r := j.add(&marks[i])
		if len(j.routers) > known {
			routers = append(routers, r)
		}
	}
	var fallbacks []*resolve.Mark
	for i := range marks {
		if marks[i].Text("fallback") != "" {
			fallbacks = append(fallbacks, &marks[i])
		} else {
			j.findChildren(&marks[i])
		}
	}
	fallbacks = slices.DeleteFunc(fallbacks, j.hasMountedChild)
	for _, m := range fallbacks {
		j.findChildren(m)
	}
	for _, r := range routers {
		if !r.mounted && r.standing != Abstract {
			j.list(r, position{root: r, paths: []urlpattern.Path{nil}, partial: r.standing == Module}, nil)
		}
	}
	return j.table
}

func (j *joiner) identify(m *resolve.Mark, field facts.MarkField) routerID {
	if targets := j.c.Eval(m.File, field.Ref).Targets(); len(targets) > 0 {
		return routerID{targets[0], field.Text}
	}
	if strings.HasPrefix(field.Text, globalSlot) {
		return routerID{slot: field.Text}
	}
	if field.Ref != facts.Unknown {
		return routerID{resolve.Node{File: m.File}, unresolvedSlot + strconv.Itoa(int(field.Ref)) + field.Text}
	}
	return routerID{resolve.Node{File: m.File}, field.Text}
}

// unresolvedSlot starts the slot of a router whose name leads nowhere.
const unresolvedSlot = "unresolved:"

// add gives a mark to the router that it is on, and returns that.
func (j *joiner) add(m *resolve.Mark) *router {
	id := j.identify(m, m.Field("on"))
	r := j.routers[id]
	if r == nil {
		r = &router{}
		if strings.HasPrefix(id.slot, unresolvedSlot) || strings.HasPrefix(id.slot, "parameter") {
			r.standing = Module
		}
		j.routers[id] = r
	}
	if m.Text("is") != "router" {
		r.marks = append(r.marks, m)
		return r
	}
	if len(m.All("prefix")) > 0 {
		r.prefix = m
	}
	r.namePrefix = cmp.Or(m.Text("name"), r.namePrefix)
	r.standing = cmp.Or(Standing(m.Text("standing")), r.standing)
	return r
}

func (j *joiner) findChildren(m *resolve.Mark) {
	parent := j.routers[j.identify(m, m.Field("on"))]
	for _, field := range m.All("child") {
		child := j.routers[j.identify(m, field)]
		if child != nil && child != parent && !slices.Contains(j.children[m], child) {
			child.mounted = true
			j.children[m] = append(j.children[m], child)
		}
	}
}

func (j *joiner) hasMountedChild(m *resolve.Mark) bool {
	child := j.routers[j.identify(m, m.Field("child"))]
	return child != nil && child.mounted
}

// A position is where a chain of mounts has led.
type position struct {
	root       *router
	paths      []urlpattern.Path
	namePrefix string
	controller *resolve.Mark
	partial    bool
	// traits are those that mounts pass on to their routes.
	traits Traits
	// placeholders are those of the mounts and routers, the innermost first.
	placeholders []facts.MarkField
}

// below extends the paths by the text that a mark has under that name.
func (j *joiner) below(paths []urlpattern.Path, m *resolve.Mark, name string) []urlpattern.Path {
	style := styleOf(m)
	tails := urlpattern.Parse(style.Syntax, textOf(j.c, m, name))
	var longer []urlpattern.Path
	for _, path := range paths {
		for _, tail := range tails {
			if style.has(Concatenates) {
				longer = append(longer, path.Concat(tail))
			} else {
				longer = append(longer, path.Join(tail))
			}
		}
	}
	return longer[:min(len(longer), maxTexts*maxTexts)]
}

// list adds the routes of r and of all that is mounted on it. mount is nil for a root.
func (j *joiner) list(r *router, at position, mount *resolve.Mark) {
	if r.open {
		return
	}
	r.open = true
	defer func() { r.open = false }()
	at = j.enter(r, at, mount)
	for _, m := range r.marks {
		j.steps++
		if j.steps > MaxEntries {
			j.table.Cut = true
			return
		}
		for _, child := range j.children[m] {
			j.list(child, at, m)
		}
		if m.Text("is") == "route" && len(j.children[m]) == 0 {
			j.addEntries(m, at)
		}
	}
}

func (j *joiner) enter(r *router, at position, mount *resolve.Mark) position {
	namePrefix, ownPrefix := r.namePrefix, r.prefix
	if at.controller != nil {
		namePrefix = "" // that of a base class
	}
	if mount != nil {
		at.traits |= styleOf(mount).Traits & NoTrailingSlash
		at.paths = j.below(at.paths, mount, "prefix")
		at.placeholders = slices.Concat(mount.All("placeholder"), at.placeholders)
		if mount.Text("is") == "mount" {
			namePrefix = cmp.Or(mount.Text("name"), namePrefix)
		}
		if mount.Text("replaces") != "" {
			ownPrefix = nil
		}
		if at.controller == nil && mount.Field("controller").Ref != facts.Unknown {
			at.controller = mount
		}
	}
	if ownPrefix != nil {
		at.paths = j.below(at.paths, ownPrefix, "prefix")
		at.placeholders = slices.Concat(ownPrefix.All("placeholder"), at.placeholders)
	}
	at.namePrefix += namePrefix
	return at
}

func (j *joiner) addEntries(m *resolve.Mark, at position) {
	if needs := m.Text("needs"); needs != "" && !j.c.IsSet(needs) {
		return
	}
	if path := textOf(j.c, m, "path"); path != "" && strings.Trim(path, urlpattern.Hole) == "" {
		j.table.Computed = append(j.table.Computed, m)
		return
	}
	flags, _ := strconv.Atoi(m.Text("flags"))
	if Flags(flags)&Absolute != 0 {
		at.paths = []urlpattern.Path{nil}
	}
	for _, path := range j.below(at.paths, m, "path") {
		for _, field := range m.All("constraint") {
			name, constraint, _ := strings.Cut(field.Text, "=")
			path = path.Constrain(name, constraint)
		}
		for _, field := range slices.Concat(m.All("placeholder"), at.placeholders) {
			placeholder, text, _ := strings.Cut(field.Text, "=")
			path = path.Replace(placeholder, text)
		}
		e := &Entry{
			mark: m, Declaration: cmp.Or(at.controller, m), Partial: at.partial || path.HasHole(),
			flags: Flags(flags), style: styleOf(m), root: at.root, controller: at.controller,
		}
		e.file = j.c.Path(e.Declaration.File)
		e.style.Traits |= at.traits
		e.Pattern = urlpattern.Compile(path, e.style.options())
		e.Path = e.Pattern.String()
		if name := m.Text("name"); name != "" {
			e.Name = at.namePrefix + name
		}
		j.addEntry(e)
	}
}

func (j *joiner) addEntry(e *Entry) {
	id := entryID{e.mark, e.controller, e.Path}
	first := j.seen[id]
	if first == nil {
		j.seen[id] = e
		j.table.Entries = append(j.table.Entries, e)
	} else {
		first.Partial = first.Partial && e.Partial
	}
	if e.Name != "" && (first == nil || first.Name != e.Name) {
		j.table.byName[e.Name] = append(j.table.byName[e.Name], e)
	}
}
