package route

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/resolve"
	"github.com/lode/lode/internal/base/lists"
)

// withoutRivals drops the routes of other projects that the file's own project declares too.
func withoutRivals[T any](c *resolve.Context, routes []T, entry func(T) *Entry) []T {
	if len(routes) < 2 {
		return routes
	}
	for _, folder := range c.Projects() {
		isOwn := func(route T) bool { return strings.HasPrefix(entry(route).file, folder) }
		own := lists.Filter(routes, isOwn)
		if len(own) == 0 {
			continue
		}
		return lists.Filter(routes, func(route T) bool {
			return isOwn(route) || !slices.ContainsFunc(own, func(mine T) bool { return entry(mine).equals(entry(route)) })
		})
	}
	return routes
}

// equals reports whether two entries declare the same path and methods.
func (e *Entry) equals(other *Entry) bool {
	sameText := func(a, b facts.MarkField) bool { return a.Text == b.Text }
	return e.Path == other.Path && slices.EqualFunc(e.mark.All("method"), other.mark.All("method"), sameText)
}
