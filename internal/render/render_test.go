package render

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestHelpers(t *testing.T) {
	for _, c := range [][2]string{
		{Safe("a\x1b[2Jb\tc"), `a\x1b[2Jb` + "\tc"},
		{Safe("x\ny\u202e\u009b"), `x\ny\u202e\x9b`},
		{Safe("caf\xe9"), "caf\ufffd"},
		{SafeLines("a\r\nb\a\n"), "a\nb\\x07"},
		{Clip("日本語です", 3), "日本…"},
		{Clip("abc", 3), "abc"},
		{Summary("Get a key, e.g. the first.\nThen more.", 80), "Get a key, e.g. the first."},
		{Summary("Adds\n@param a one", 80), "Adds"},
		{Count(2, "match") + Count(0, "dependency") + Count(1, "key") + Count(2, "key"), "2 matches0 dependencies1 key2 keys"},
		{Some([]string{"a", "b", "c"}, 2), "a, b (+1 more)"},
		{Bytes(999_960) + Bytes(12), "1.0 MB12 B"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestBudgetNamesWhatIsLeftOut(t *testing.T) {
	var p Page
	for i := range 50 {
		p.Row(fmt.Sprintf("f.go:%d", i), "f.go:%d %s", i, strings.Repeat("x", 60))
	}
	p.Note("A note.")
	got := p.Render(Style{Budget: 200})
	shown := strings.Count(got, "xxx\n")
	want := fmt.Sprintf("Left out: %d more (f.go:%d, ", 50-shown, shown)
	if shown < 5 || !strings.Contains(got, want) || !strings.HasSuffix(got, "A note.\n") {
		t.Errorf("want %q and the note in:\n%s", want, got)
	}
	var need int
	if _, err := fmt.Sscanf(got[strings.Index(got, "A budget"):], "A budget of %d", &need); err != nil {
		t.Fatal(err)
	}
	if p.Render(Style{Budget: need}) != p.Render(Style{}) {
		t.Errorf("the promised budget of %d does not show all", need)
	}
}

func FuzzPage(f *testing.F) {
	f.Add(strings.Repeat("line\n", 400), uint8(3), uint8(40))
	f.Add(strings.Repeat("語", 900), uint8(1), uint8(0))
	f.Add("\x1b]0;title\a\xff", uint8(200), uint8(9))
	f.Fuzz(func(t *testing.T, text string, items, extra uint8) {
		var p Page
		for range items {
			p.Item(text)
			p.Text("  ", text)
		}
		budget := 50 + int(extra)
		got := p.Render(Style{Budget: budget})
		if Tokens(got) > budget {
			t.Errorf("%d tokens for a budget of %d:\n%s", Tokens(got), budget, got)
		}
		if !utf8.ValidString(got) || strings.ContainsFunc(strings.ReplaceAll(got, "\n", ""), obeyed) {
			t.Errorf("unsafe text %q", got)
		}
		if got != p.Render(Style{}) && !strings.Contains(got, "Left out: ") {
			t.Errorf("silent cut: %q", got)
		}
	})
}

func TestSafeJSON(t *testing.T) {
	if got, want := string(SafeJSON([]byte("[\"é\u009b2J\u202e\"]\n"))), `["é\u009b2J\u202e"]`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
