package route

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework/urlpattern"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/base/lists"
)

func link(c *resolve.Context) {
	if len(c.Own(routesKey)) > 0 {
		linkRoutes(c)
	}
	requests := c.Own(requestKey)
	if len(requests) == 0 {
		return
	}
	tables := []*Table{TableOf(c)}
	if own := c.Own(testRoutesKey); len(own) > 0 {
		tables = slices.Insert(tables, 0, join(c, own))
	}
	for i := range requests {
		for _, table := range tables {
			if len(table.Entries) > 0 && linkRequest(c, table, &requests[i]) {
				break
			}
		}
	}
}

// linkRoutes leads from each declaration in the file to its handler.
func linkRoutes(c *resolve.Context) {
	for _, e := range TableOf(c).Entries {
		if e.Declaration.File != c.File() {
			continue
		}
		for _, endpoint := range e.Endpoints(c) {
			if endpoint.Handled && !endpoint.Inherited {
				m := e.Declaration
				c.Add(
					resolve.Edge{
						From: m.Node(),
						To:   endpoint.Handler,
						Name: endpoint.String(),
						Line: m.Line,
						Kind: facts.Route,
					},
				)
			}
		}
	}
}

// linkRequest leads from a request to the handlers that it may reach, and reports whether any route fits.
func linkRequest(c *resolve.Context, t *Table, m *resolve.Mark) bool {
	matches, sure := destinations(c, t, m)
	matches = ownApplication(matches, m.File)
	kind := facts.Request
	differs := func(other Match) bool { return other.view() != matches[0].view() }
	if !sure || slices.ContainsFunc(matches, differs) {
		kind = facts.GuessedRequest
	}
	var reached []resolve.Node
	lead := func(to resolve.Node, match *Match) {
		if !slices.Contains(reached, to) {
			reached = append(reached, to)
			c.Add(resolve.Edge{From: m.Node(), To: to, Name: m.Text("link") + match.String(), Line: m.Line, Kind: kind})
		}
	}
	for i := range matches {
		if matches[i].Handled {
			lead(matches[i].Handler, &matches[i])
		}
		if matches[i].OfClass {
			lead(matches[i].Class, &matches[i])
		}
	}
	return len(matches) > 0
}

// ownApplication keeps the matches of the application that the file itself declares routes of, if there are any.
// A repository of examples has many applications, with the same URLs.
func ownApplication(matches []Match, file resolve.File) []Match {
	i := slices.IndexFunc(matches, func(m Match) bool { return m.Declaration.File == file })
	if i < 0 {
		return matches
	}
	root := matches[i].root
	return slices.DeleteFunc(matches, func(m Match) bool { return m.root != root })
}

// view is what makes two matches one destination.
func (m Match) view() resolve.Node {
	if m.OfClass && m.flags&ByMethod != 0 {
		return m.Class
	}
	return m.Handler
}

// destinations finds the best matches of a request. sure is false if something had to be assumed.
func destinations(c *resolve.Context, t *Table, m *resolve.Mark) (matches []Match, sure bool) {
	method := m.Text("method")
	url := textOf(c, m, "url")
	namePrefix := ""
	if through := m.Field("through"); through.Text != "" {
		wrapper := markOn(c, wrapperKey, c.Eval(m.File, through.Ref))
		if wrapper == nil || wrapper.Text("argument") != through.Text {
			return nil, false
		}
		method = cmp.Or(method, wrapper.Text("method"))
		url = textOf(c, wrapper, "prefix") + url
		namePrefix = wrapper.Text("name")
	}
	methods := []string{method}
	if method == "" {
		methods = []string{"GET", AnyMethod}
	}
	for _, method := range methods {
		for _, name := range m.All("name") {
			if matches := t.Named(c, namePrefix+name.Text, method); len(matches) > 0 {
				return matches, m.Text("guess") == ""
			}
		}
	}
	path, origin := splitOrigin(url)
	if origin == elsewhere || url == "" {
		return nil, false
	}
	s := search{c: c, table: t, methods: methods, basesKey: m.Text("bases")}
	// A client with a base URL may well ask another service for a path that its own serves too.
	s.staysHome = origin == here && (s.basesKey == "" || len(s.bases()) == 0)
	matches, sure = s.find(path, origin)
	return matches, sure && (origin == here || m.Text("foreign") == "") && m.Text("guess") == ""
}

// An origin says whose URL it is.
type origin uint8

const (
	here origin = iota
	// unknown is that of a URL that starts with a hole, which may end in a prefix of the path.
	unknown
	// relative is that of a URL that does not start with a slash.
	relative
	elsewhere
)

func splitOrigin(url string) (path string, o origin) {
	beforeQuery, _, _ := strings.Cut(url, "?")
	if scheme, rest, ok := strings.Cut(beforeQuery, "//"); ok && !strings.Contains(scheme, "/") {
		host, path, _ := strings.Cut(rest, "/")
		switch {
		case strings.HasPrefix(host, urlpattern.Hole):
			return "/" + path, unknown
		case isLocal(host):
			return "/" + path, here
		}
		return "", elsewhere
	}
	path = strings.TrimLeft(url, urlpattern.Hole)
	switch {
	case strings.Trim(beforeQuery, urlpattern.Hole) == "":
		return "", elsewhere
	case path != url:
		return "/" + path, unknown
	case !strings.HasPrefix(url, "/"):
		return "/" + url, relative
	}
	return url, here
}

func isLocal(host string) bool {
	host, _, _ = strings.Cut(host, ":")
	return slices.Contains([]string{"localhost", "127.0.0.1", "0.0.0.0", "testserver", "test"}, host)
}

// A search looks for the routes of one URL.
type search struct {
	c       *resolve.Context
	table   *Table
	methods []string
	// basesKey is set for a request for data.
	basesKey string
	// staysHome is set if the request goes to the server of its own project, should that have the route.
	staysHome bool
}

// find tries a path as it is, then below the bases of the project's clients, then below any prefix,
// and last without a context path.
func (s search) find(path string, o origin) (matches []Match, sure bool) {
	if urlpattern.ParseURL(path).Vague() || o == relative && s.basesKey == "" {
		return nil, false
	}
	direct := withoutAssets(s.match(path, false), path)
	assumesBase := false
	if s.basesKey != "" && !telling(direct) {
		var below []Match
		for _, base := range s.bases() {
			below = append(below, s.match(base+path, false)...)
		}
		slices.SortStableFunc(below, func(a, b Match) int { return a.Fit.CompareStrain(b.Fit) })
		if len(below) > 0 && (len(direct) == 0 || telling(below)) {
			direct = slices.DeleteFunc(below, func(m Match) bool { return m.Fit.CompareStrain(below[0].Fit) > 0 })
			assumesBase = o == unknown // what stands before the path may be another server's base
		}
	}
	if len(direct) > 0 {
		fit := direct[0].Fit
		// Parameters alone say little of a route whose prefix is not known.
		fitsByParameters := o == here && !fit.CatchAll() && !direct[0].Partial
		return direct, !assumesBase && fit.Assumed == 0 && (fit.Telling() || fitsByParameters)
	}
	if s.basesKey == "" && o == here {
		return nil, false
	}
	if below := s.match(path, true); len(below) > 0 || s.basesKey == "" {
		return below, false
	}
	q := Query{URL: urlpattern.ParseURL(path), Method: s.methods[0], NoPages: true}
	_, matches = s.table.MatchBelowContext(s.c, q)
	return matches, false
}

// assetExtensions are those of the files that a server or a proxy most likely serves before any route is tried.
var assetExtensions = []string{
	".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".css", ".js", ".woff", ".woff2", ".webmanifest",
}

// withoutAssets drops the routes that fit the URL of such a file by their parameters alone.
func withoutAssets(matches []Match, url string) []Match {
	file, _, _ := strings.Cut(url, "?")
	extension := path.Ext(file)
	if !slices.Contains(assetExtensions, extension) {
		return matches
	}
	return slices.DeleteFunc(matches, func(m Match) bool {
		return !m.Fit.HasLiteral() && !strings.HasSuffix(m.Path, extension)
	})
}

func telling(matches []Match) bool {
	return len(matches) > 0 && matches[0].Fit.Telling() && matches[0].Fit.Assumed == 0 && !matches[0].Fit.CatchAll()
}

func (s search) match(path string, relative bool) []Match {
	entries := s.table.fittingPath(path, relative)
	if s.staysHome {
		entries = withoutRivals(s.c, entries, func(f fitted) *Entry { return f.Entry })
	}
	q := Query{NoPages: s.basesKey != ""}
	for _, q.Method = range s.methods {
		if matches := q.among(s.c, entries); len(matches) > 0 {
			return contenders(matches)
		}
	}
	return nil
}

func (s search) bases() []string {
	return resolve.Shared(s.c, s.basesKey, func(c *resolve.Context) []string {
		var bases []string
		marks := c.Marks(s.basesKey)
		for i := range marks {
			path, o := splitOrigin(textOf(c, &marks[i], "url"))
			path = strings.TrimRight(path, "/")
			if o != elsewhere && path != "" && !slices.Contains(bases, path) {
				bases = append(bases, path)
			}
		}
		return bases
	})
}

// FilesThatMayReach lists the files that declare routes or make requests, if any route has one of the handlers.
func FilesThatMayReach(c *resolve.Context, isWanted func(handler resolve.Node) bool) []resolve.File {
	hasHandler := func(e Endpoint) bool { return e.Handled && isWanted(e.Handler) }
	isWantedRoute := func(e *Entry) bool { return slices.ContainsFunc(e.Endpoints(c), hasHandler) }
	if !slices.ContainsFunc(TableOf(c).Entries, isWantedRoute) {
		return nil
	}
	marks := slices.Concat(c.Marks(routesKey), c.Marks(requestKey))
	return lists.Unique(lists.Map(marks, func(m resolve.Mark) resolve.File { return m.File }))
}
