package main

import (
	"slices"
	"testing"
)

func TestCompareCountsSameNamedDefinitions(t *testing.T) {
	want := []def{{"a", "f", "function", 1}, {"a", "f", "function", 2}, {"a", "A::g", "method", 9}}
	got := []def{{"a", "f", "function", 2}, {"a", "g", "method", 10}, {"a", "v", "variable", 3}, {"b", "f", "function", 1}}
	missed, extra := compare(want, got, 1)
	if !slices.Equal(missed, want[:1]) || !slices.Equal(extra, got[3:]) {
		t.Errorf("missed %v, extra %v", missed, extra)
	}
}
