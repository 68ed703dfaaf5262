package golang

import (
	"bytes"
	"go/build/constraint"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/lode/lode/internal/deps"
)

// files lists what a build on this platform would compile: the other
// platforms' files define the same names again.
func files(p *deps.Package) ([]deps.File, error) {
	nested := vendoredWithin(p)
	found, err := deps.Walk(p.Root, func(dir string) bool {
		name := path.Base(dir)
		if name == "testdata" || name == "vendor" || name[0] == '_' || strings.Contains(nested, "\n# "+p.Name+"/"+dir+" ") {
			return false
		}
		return !deps.Exists(filepath.Join(p.Root, filepath.FromSlash(dir), "go.mod"))
	}, func(file string) bool {
		name, isGo := strings.CutSuffix(path.Base(file), ".go")
		return deps.IsReadme(file) || isGo && name[0] != '_' && !strings.HasSuffix(name, "_test") && suits(name)
	})
	for i, f := range found {
		found[i].Public = path.Ext(f.Path) == ".go" && !strings.Contains("/"+f.Path, "/internal/")
	}
	return found, err
}

// vendoredWithin returns the list of vendored modules, since vendoring strips
// the go.mod that would mark one module inside another.
func vendoredWithin(p *deps.Package) string {
	vendor, ok := strings.CutSuffix(filepath.ToSlash(p.Root), "/"+p.Name)
	if !ok {
		return ""
	}
	text, _ := deps.ReadText(filepath.Join(filepath.FromSlash(vendor), "modules.txt"))
	return "\n" + string(text)
}

const (
	unixes  = " aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris "
	systems = unixes + "js nacl plan9 wasip1 windows zos "
	arches  = " 386 amd64 amd64p32 arm arm64 loong64 mips mipsle mips64 mips64le ppc ppc64 ppc64le riscv64 s390x sparc64 wasm "
)

func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// suits applies the rule for names that end in _GOOS, _GOARCH or both.
func suits(name string) bool {
	parts := strings.Split(name, "_")[1:]
	if n := len(parts); n > 0 && among(arches, parts[n-1]) {
		if parts[n-1] != runtime.GOARCH {
			return false
		}
		parts = parts[:n-1]
	}
	n := len(parts)
	return n == 0 || !among(systems, parts[n-1]) || parts[n-1] == runtime.GOOS
}

// builds evaluates a file's //go:build line, or else its older +build lines, with the default tags.
func builds(file string, src []byte) bool {
	if path.Ext(file) != ".go" {
		return true
	}
	all := true
	for raw := range bytes.Lines(src) {
		line := strings.TrimSpace(string(raw))
		if strings.HasPrefix(line, "package ") {
			break
		}
		expr, err := constraint.Parse(line)
		if err != nil {
			continue
		}
		holds := expr.Eval(func(tag string) bool {
			return tag == runtime.GOOS || tag == runtime.GOARCH || tag == "gc" || tag == "cgo" ||
				strings.HasPrefix(tag, "go1.") || tag == "unix" && among(unixes, runtime.GOOS)
		})
		if constraint.IsGoBuild(line) {
			return holds
		}
		all = all && holds
	}
	return all
}
