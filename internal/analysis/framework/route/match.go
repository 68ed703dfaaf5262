package route

import (
	"slices"

	"github.com/lode/lode/internal/analysis/framework/urlpattern"
	"github.com/lode/lode/internal/analysis/resolve"
)

// A Match is an endpoint that a request may reach.
type Match struct {
	Endpoint
	Fit urlpattern.Fit
}

// A Query selects the endpoints that a URL may reach.
type Query struct {
	URL urlpattern.URL
	// Method is upper case, or AnyMethod.
	Method string
	// NoPages leaves out the routes that are only for navigation.
	NoPages bool
	// Relative lets the URL lack the first segments of a route.
	Relative bool
}

// maxBaseSegments bounds what a relative URL may lack.
const maxBaseSegments = 3

// Match lists the endpoints that fit, the one that the framework would choose first.
func (t *Table) Match(c *resolve.Context, q Query) []Match { return q.among(c, t.fitting(q)) }

// A fitted is an entry whose pattern fits a URL.
type fitted struct {
	*Entry
	fit urlpattern.Fit
}

func (t *Table) fitting(q Query) []fitted {
	var found []fitted
	for _, e := range t.Entries {
		if fit, ok := q.fit(e.Pattern); ok {
			found = append(found, fitted{e, fit})
		}
	}
	return found
}

type fitsKey struct {
	path     string
	relative bool
}

// fittingPath is fitting, remembered.
func (t *Table) fittingPath(path string, relative bool) []fitted {
	key := fitsKey{path, relative}
	found, ok := t.fits.Load(key)
	if !ok {
		found = t.fitting(Query{URL: urlpattern.ParseURL(path), Relative: relative})
		t.fits.Store(key, found)
	}
	return found.([]fitted)
}

// among is Match, given the entries that fit the URL.
func (q Query) among(c *resolve.Context, entries []fitted) []Match {
	var matches []Match
	for _, e := range entries {
		if q.NoPages && e.flags&Page != 0 {
			continue
		}
		for _, endpoint := range accepting(e.Endpoints(c), q.Method) {
			matches = append(matches, Match{endpoint, e.fit})
		}
	}
	if len(matches) < 2 {
		return matches
	}
	declared := slices.Clone(matches)
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Fit.Compare(b.Fit) })
	best := matches[0]
	shadows := func(m Match) bool {
		return m.style.has(FirstWins) && m.root == best.root && m.Fit.CompareStrain(best.Fit) == 0
	}
	if i := slices.IndexFunc(declared, shadows); i >= 0 {
		first := declared[i]
		matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Endpoint == first.Endpoint })
		matches = slices.Insert(matches, 0, first)
	}
	return matches
}

// maxContextSegments bounds a context path.
const maxContextSegments = 2

// MatchBelowContext is Match for a URL that starts with a prefix which the code does not show: a servlet's context
// path, a base path in a configuration, a proxy's. Only routes whose literals the rest spells out count.
func (t *Table) MatchBelowContext(c *resolve.Context, q Query) (contextPath string, matches []Match) {
	whole := q.URL
	for segments := 1; segments <= maxContextSegments; segments++ {
		prefix, rest, ok := whole.CutPrefix(segments)
		if !ok {
			break
		}
		q.URL = rest
		if matches := t.Match(c, q); telling(matches) {
			return prefix, contenders(matches)
		}
	}
	return "", nil
}

func (q Query) fit(p *urlpattern.Pattern) (urlpattern.Fit, bool) {
	if !q.Relative {
		return p.Match(q.URL)
	}
	for skip := 1; skip <= maxBaseSegments && skip < p.Len(); skip++ {
		if fit, ok := p.MatchFrom(skip, q.URL); ok && fit.Telling() {
			return fit, true
		}
	}
	return urlpattern.Fit{}, false
}

// accepting keeps those of one entry's endpoints that take a method.
func accepting(endpoints []Endpoint, method string) []Endpoint {
	keep := func(wanted func(Endpoint) bool) []Endpoint {
		return slices.DeleteFunc(slices.Clone(endpoints), func(e Endpoint) bool { return !wanted(e) })
	}
	if method == AnyMethod {
		return keep(func(e Endpoint) bool { return !e.Inherited })
	}
	if exact := keep(func(e Endpoint) bool { return e.Method == method }); len(exact) > 0 {
		return exact
	}
	return keep(func(e Endpoint) bool { return e.Method == AnyMethod || method == "HEAD" && e.Method == "GET" })
}

// Named lists the endpoints of the routes with a name. Where only some methods of a
// path bear the name, as in Rails, the others are found through the path.
func (t *Table) Named(c *resolve.Context, name, method string) []Match {
	var matches []Match
	bearers := withoutRivals(c, t.byName[name], func(e *Entry) *Entry { return e })
	for _, e := range bearers {
		for _, endpoint := range accepting(e.Endpoints(c), method) {
			matches = append(matches, Match{Endpoint: endpoint})
		}
	}
	if len(matches) > 0 {
		return matches
	}
	for _, named := range bearers {
		for _, e := range t.Entries {
			if e.Path == named.Path && e.root == named.root {
				for _, endpoint := range accepting(e.Endpoints(c), method) {
					matches = append(matches, Match{Endpoint: endpoint})
				}
			}
		}
	}
	return matches
}

// contenders keeps the first match, and those that fit at least as well.
func contenders(matches []Match) []Match {
	if len(matches) == 0 {
		return nil
	}
	first := matches[0]
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Fit.Compare(first.Fit) > 0 })
}
