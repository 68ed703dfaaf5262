package npm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// entries maps each subpath of a manifest to the files named for it, under any condition.
func entries(doc gjson.Result) map[string][]string {
	named := map[string][]string{}
	var collect func(subpath string, v gjson.Result)
	collect = func(subpath string, v gjson.Result) {
		if v.Type == gjson.String {
			named[subpath] = append(named[subpath], path.Clean(v.Str))
		} else if v.Raw == "null" && named[subpath] == nil {
			named[subpath] = []string{} // withheld, whatever a shorter pattern offers
		} else if v.IsObject() || v.IsArray() {
			var elsewhere []gjson.Result
			for key, inner := range v.ForEach {
				switch {
				case strings.HasPrefix(key.Str, "."):
					collect(key.Str, inner)
				case slices.Contains([]string{"", "types", "node", "import", "require", "default"}, key.Str):
					collect(subpath, inner)
				default: // for browsers and other platforms
					elsewhere = append(elsewhere, inner)
				}
			}
			for _, inner := range elsewhere {
				collect(subpath, inner)
			}
		}
	}
	collect(".", doc.Get("exports"))
	for _, field := range []string{"types", "typings", "main", "module"} {
		collect(".", doc.Get(field))
	}
	named["."] = append(named["."], "index")
	return named
}

// governing returns the key of an export map that decides a subpath: itself, or
// else the matching pattern with the longest start, and among those the longest.
func governing(named map[string][]string, subpath string) string {
	if _, exact := named[subpath]; exact {
		return subpath
	}
	best := ""
	for key := range named {
		before, after, wild := strings.Cut(key, "*")
		if wild && len(subpath) >= len(key) && strings.HasPrefix(subpath, before) && strings.HasSuffix(subpath, after) &&
			cmp.Or(len(before)-strings.IndexByte(best, '*'), len(key)-len(best)) > 0 {
			best = key
		}
	}
	return best
}

// leadsInto reports whether the manifest names a module in a folder at the top.
func leadsInto(named map[string][]string, dir string) bool {
	for _, targets := range named {
		if slices.ContainsFunc(targets, func(target string) bool { return strings.HasPrefix(target, dir+"/") }) {
			return true
		}
	}
	return false
}

// exports maps what users import to the files that are indexed.
func (c *choice) exports(named map[string][]string) map[string]string {
	targets := map[string][]string{}
	for subpath, patterns := range named {
		if !strings.Contains(subpath, "*") {
			targets[subpath] = patterns
			continue
		}
		for _, pattern := range patterns {
			before, after, wild := strings.Cut(pattern, "*")
			for _, f := range c.forms {
				middle, starts := strings.CutPrefix(f.file, before)
				if middle, ends := strings.CutSuffix(middle, after); wild && starts && ends {
					if key := strings.Replace(subpath, "*", middle, 1); governing(named, key) == subpath {
						targets[key] = append(targets[key], f.file)
					}
				}
			}
		}
	}
	exports := map[string]string{"./*": "./*"}
	for _, f := range c.forms {
		// A deep import may name a form that is not indexed.
		if best, ok := c.best[f.id()]; ok && bare(best.file) != bare(f.file) && len(named) == 1 {
			exports["./"+strings.TrimSuffix(bare(f.file), "/index")] = "./" + best.file
		}
	}
	for subpath, files := range targets {
		if file, ok := c.entry(files); ok {
			exports[subpath] = "./" + file
		}
	}
	return exports
}
