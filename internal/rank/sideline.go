package rank

import (
	"path"
	"strings"

	"github.com/lode/lode/internal/chunk"
	"github.com/lode/lode/internal/segment"
)

// A role is what a file is for, if not the product itself.
type role uint8

const (
	test role = 1 << iota
	example
	docs
	vendored
	generated
	legacy
)

// roleNamed returns the role that a folder's name, or a word of a query, stands for.
func roleNamed(word string) role {
	switch word {
	case "test", "tests", "testing", "spec", "specs", "testdata", "fixture", "fixtures", "mock", "mocks", "e2e", "unittest", "unittests":
		return test
	case "example", "examples", "sample", "samples", "demo", "demos", "bench", "benches", "benchmark", "benchmarks", "tutorial", "tutorials":
		return example
	case "doc", "docs", "documentation", "readme", "changelog", "guide":
		return docs
	case "vendor", "vendored", "third_party", "thirdparty", "third-party", "3rdparty":
		return vendored
	case "generated":
		return generated
	case "legacy", "compat", "deprecated":
		return legacy
	}
	return 0
}

func roleOf(file string, flags segment.FileFlags) (r role) {
	if flags&segment.Generated != 0 {
		r |= generated
	}
	if flags&segment.Prose != 0 && chunk.IsDocument(file) {
		r |= docs
	}
	dir, name := path.Split(file)
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		// Com.Acme.Tests and __tests__ as well as tests.
		r |= roleNamed(strings.Trim(folder[strings.LastIndexByte(folder, '.')+1:], "_"))
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if i := strings.LastIndexAny(stem, "._-"); i > 0 {
		r |= roleNamed(stem[i+1:]) & (test | example | generated)
	}
	if strings.HasPrefix(stem, "test_") || stem == "tests" || stem == "conftest" || strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") {
		r |= test
	}
	return r
}
