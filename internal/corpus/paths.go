package corpus

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Relative turns a path as a user gave it into one of a corpus; the root is "".
// anchored says that it was absolute or began with "./". It fails outside the root.
func (v *View) Relative(corpus int32, name string) (rel string, anchored, ok bool) {
	anchored = strings.HasPrefix(name, "./")
	if filepath.IsAbs(name) {
		root := v.Corpus(corpus).Root
		within, err := filepath.Rel(root, name)
		if err != nil || !filepath.IsLocal(within) {
			// The same folder by way of a link, as /tmp is on macOS.
			real, _ := filepath.EvalSymlinks(name)
			if within, err = filepath.Rel(root, real); err != nil {
				return "", false, false
			}
		}
		name, anchored = within, true
	}
	if name = path.Clean(filepath.ToSlash(name)); name == "." {
		return "", true, true
	}
	return name, anchored, filepath.IsLocal(name)
}

// InScope reports whether a path is, or lies under, what a pattern names at
// any depth: "api" and "api/*" both hold src/api/v1/users.py. A leading "/" or "./" anchors the pattern.
func InScope(pattern, file string) bool {
	anchored := strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "./")
	if pattern = strings.Trim(path.Clean(pattern), "/"); pattern == "" || pattern == "." {
		return true
	}
	// Literally first: app/[id] is a folder before it is a glob.
	if at := strings.Index("/"+file+"/", "/"+pattern+"/"); at == 0 || at > 0 && !anchored {
		return true
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return false
	}
	if !anchored {
		pattern = "**/" + pattern
	}
	ok, _ := doublestar.Match(pattern, file)
	if !ok {
		ok, _ = doublestar.Match(pattern+"/**", file)
	}
	return ok
}
