package npm

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var entryPatterns = sync.OnceValues(func() (assigned, reexported *regexp.Regexp) {
	return regexp.MustCompile(`module\.exports\s*=\s*require\(\s*['"](\.[^'"]+)['"]\s*\)`),
		regexp.MustCompile(`^export\s+(?:type\s+)?(?:\*|\{[^}]*\})\s*from\s*['"]([^.'"][^'"]*)['"]`)
})

// switched returns the builds among which a short main module chooses at run
// time, as for production and development. The last is the usual one.
func switched(main []byte) []string {
	const short = 1 << 10
	if len(main) > short {
		return nil
	}
	assigned, _ := entryPatterns()
	var targets []string
	for _, m := range assigned.FindAllSubmatch(main, -1) {
		targets = append(targets, string(m[1]))
	}
	if len(targets) < 2 {
		return nil
	}
	return targets
}

// forwarded returns the other packages' modules whose names a main module exports as its own.
func forwarded(main []byte) []string {
	_, reexported := entryPatterns()
	var specs []string
	for statement := range strings.SplitSeq("\n"+string(main), "\nexport ") {
		if m := reexported.FindStringSubmatch("export " + statement); m != nil && !slices.Contains(specs, m[1]) {
			specs = append(specs, m[1])
		}
	}
	return specs
}
