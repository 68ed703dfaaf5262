package main

import "testing"

func TestScore(t *testing.T) {
	sites, err := parseTruth("a\t1\t2\tf\tb\t5\t6\n" + "a\t1\t2\tf\tc\t1\t1\n" + "a\t3\t3\tg\t-\t0\t0\n" + "a\t4\t4\th\tb\t9\t9\n")
	if err != nil {
		t.Fatal(err)
	}
	s := score(sites, []edge{
		{"a", 2, "f", "b", 6},
		{"a", 2, "f", "b", 6}, // counted once
		{"a", 3, "g", "b", 7}, // the call leaves the folder
		{"a", 8, "k", "b", 1},
	})
	if s.precision() != 0.5 || s.recall() != 0.5 || s.unjudged != 1 || s.missed[0].name != "h" {
		t.Errorf("got %+v", s)
	}
}
