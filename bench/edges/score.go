package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An edge is a row of `lode ge`.
type edge struct {
	Path       string `json:"path"`
	Line       int    `json:"lineno"`
	Name       string `json:"callee_name"`
	TargetPath string `json:"callee_path"`
	TargetLine int    `json:"callee_lineno"`
}

// A span is some lines of a file.
type span struct {
	path        string
	first, last int
}

// outside is the path of a definition that is not in the folder.
const outside = "-"

// A site is a call, with the definitions that are right for it.
type site struct {
	span
	name    string
	targets []span
}

// parseTruth reads an oracle's table. A row holds the call's file, its first
// line and that of the called name; the definition's name and file; and the first and
// last line that count as the definition. A site with several right answers has several rows.
func parseTruth(table string) ([]site, error) {
	type key struct {
		span
		name string
	}
	var sites []site
	index := map[key]int{}
	for row := range strings.Lines(table) {
		fields := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(fields) != 7 {
			return nil, fmt.Errorf("the oracle's row %q does not have 7 columns", row)
		}
		var n [4]int
		for i, column := range [...]int{1, 2, 5, 6} {
			var err error
			if n[i], err = strconv.Atoi(fields[column]); err != nil {
				return nil, fmt.Errorf("the oracle's row %q: %w", row, err)
			}
		}
		k := key{span{fields[0], n[0], n[1]}, fields[3]}
		i, ok := index[k]
		if !ok {
			i, index[k] = len(sites), len(sites)
			sites = append(sites, site{span: k.span, name: k.name})
		}
		sites[i].targets = append(sites[i].targets, span{fields[4], n[2], n[3]})
	}
	return sites, nil
}

type scores struct {
	wrong  []edge
	missed []site
	// sites counts the calls whose target is in the folder.
	right, sites, unjudged int
}

func (s scores) precision() float64 { return float64(s.right) / float64(max(1, s.right+len(s.wrong))) }
func (s scores) recall() float64    { return float64(s.sites-len(s.missed)) / float64(max(1, s.sites)) }

func score(sites []site, edges []edge) (s scores) {
	at := map[edge][]int{}
	for i, site := range sites {
		for line := site.first; line <= site.last; line++ {
			key := edge{Path: site.path, Line: line, Name: site.name}
			at[key] = append(at[key], i)
		}
	}
	found, seen := make([]bool, len(sites)), map[edge]bool{}
	for _, e := range edges {
		if seen[e] {
			continue
		}
		seen[e] = true
		candidates, right := at[edge{Path: e.Path, Line: e.Line, Name: e.Name}], false
		for _, i := range candidates {
			if slices.ContainsFunc(sites[i].targets, func(t span) bool {
				return t.path == e.TargetPath && t.first <= e.TargetLine && e.TargetLine <= t.last
			}) {
				found[i], right = true, true
			}
		}
		switch {
		case len(candidates) == 0:
			s.unjudged++
		case right:
			s.right++
		default:
			s.wrong = append(s.wrong, e)
		}
	}
	for i, site := range sites {
		if slices.ContainsFunc(site.targets, func(t span) bool { return t.path != outside }) {
			if s.sites++; !found[i] {
				s.missed = append(s.missed, site)
			}
		}
	}
	return s
}
