package lode

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func TestOddFilesCostOnlyThemselves(t *testing.T) {
	const plain = "# café\n\ndef target():\n    return 'é'\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(plain)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	ordinary := map[string]string{
		"plain.py": plain, "bom.py": "\ufeff" + plain, "crlf.py": strings.ReplaceAll(plain, "\n", "\r\n"), "utf16.py": string(wide),
		"latin1.py": strings.ReplaceAll(plain, "é", "\xe9"), "no newline.py": strings.TrimSpace(plain), "half.py": plain + "\ndef broken(a,\n",
	}
	p := newProject(t, ordinary)
	skipped := map[string]string{
		"video.ts": "\x47\x00\x11\x00\x00\x01" + strings.Repeat("\x00\xff", 500), "huge.py": strings.Repeat("x = 1\n", 1<<20),
		"bundle.js": strings.Repeat("var a=function(b){return b+1};", 3000),
	}
	for name, text := range skipped {
		p.write(name, text)
	}
	p.write("empty.py", "")
	p.write("deep.js", strings.Repeat("[\n", 50_000))
	r := p.open(Options{})
	shown, err := r.Show(t.Context(), ShowRequest{Nodes: []string{"target"}})
	check(t, err)
	if shown.Total != len(ordinary) {
		t.Errorf("%d definitions, want %d", shown.Total, len(ordinary))
	}
	for _, s := range shown.Items {
		if s.Metadata.Line != 3 || s.Content != "def target():\n    return 'é'" {
			t.Errorf("%s:%d: %q", s.Metadata.Path, s.Metadata.Line, s.Content)
		}
	}
	status, err := r.Status(t.Context())
	check(t, err)
	for _, s := range status.Skipped {
		if s.Reason != "" {
			delete(skipped, s.Path)
		}
	}
	if len(skipped) > 0 || status.StaleFiles > 0 {
		t.Errorf("status: %+v", status)
	}
}
