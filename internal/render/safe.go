package render

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Safe returns s as one line of valid UTF-8 that a terminal shows and does not
// obey. Control characters other than tabs, and the marks that reorder text,
// are spelled out.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, obeyed) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case !obeyed(r):
			b.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// SafeLines is Safe for each line of s.
func SafeLines(s string) string {
	lines := Split(s)
	for i, l := range lines {
		lines[i] = Safe(l)
	}
	return strings.Join(lines, "\n")
}

// SafeJSON escapes what encoding/json leaves as it is and a terminal obeys. The value is the same.
func SafeJSON(encoded []byte) []byte {
	raw := func(r rune) bool { return r >= 0x7f && obeyed(r) }
	var out []byte
	for {
		i := bytes.IndexFunc(encoded, raw)
		if i < 0 && out == nil {
			return encoded
		} else if i < 0 {
			return append(out, encoded...)
		}
		r, size := utf8.DecodeRune(encoded[i:])
		out, encoded = fmt.Appendf(append(out, encoded[:i]...), `\u%04x`, r), encoded[i+size:]
	}
}

func obeyed(r rune) bool {
	return r < ' ' && r != '\t' || r >= 0x7f && r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// Split returns the lines of s without their ends.
func Split(s string) []string {
	var lines []string
	for l := range strings.Lines(s) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(l, "\n"), "\r"))
	}
	return lines
}

// Clip cuts s to at most n characters, the last being "…" if any were lost.
func Clip(s string, n int) string {
	count, last := 0, 0
	for i := range s {
		if count == n {
			return strings.TrimRight(s[:last], " ") + "…"
		}
		count, last = count+1, i
	}
	return s
}

// OneLine collapses the white space of s and clips it to n characters.
func OneLine(s string, n int) string {
	return Clip(strings.Join(strings.Fields(s), " "), n)
}

// Summary is the first sentence of a doc comment, in at most n characters.
func Summary(doc string, n int) string {
	doc, _, _ = strings.Cut(strings.TrimSpace(doc), "\n\n")
	doc, _, _ = strings.Cut(doc, "\n@")
	doc = strings.Join(strings.Fields(doc), " ")
	for i := 0; i+2 < len(doc); i++ {
		if doc[i] == '.' && doc[i+1] == ' ' && (doc[i+2] < 'a' || doc[i+2] > 'z') {
			return Clip(doc[:i+1], n)
		}
	}
	return Clip(doc, n)
}

// Count is "1 file" or "3 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %s", n, Plural(noun))
}

// Plural is the plural of a regular English noun.
func Plural(noun string) string {
	for _, end := range [...]string{"s", "x", "ch"} {
		if strings.HasSuffix(noun, end) {
			return noun + "es"
		}
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok && stem != "" && !strings.Contains("aeiou", stem[len(stem)-1:]) {
		return stem + "ies"
	}
	return noun + "s"
}

// Some lists the first n names and counts the rest: "a, b (+3 more)".
func Some(names []string, n int) string {
	if len(names) <= n {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s (+%d more)", strings.Join(names[:n], ", "), len(names)-n)
}

// Range is "path:3-9", or "path:3" for a single line.
func Range(path string, start, end int) string {
	if end <= start {
		return fmt.Sprintf("%s:%d", path, start)
	}
	return fmt.Sprintf("%s:%d-%d", path, start, end)
}

// Bytes is a size as people read it: "12 B", "3.4 MB".
func Bytes(n int64) string {
	if n < 1000 {
		return fmt.Sprintf("%d B", n)
	}
	size, unit := float64(n)/1000, 0
	for ; size >= 999.95 && unit < 3; unit++ {
		size /= 1000
	}
	return fmt.Sprintf("%.1f %cB", size, "kMGT"[unit])
}

// Tokens estimates what s costs a language model: a token for four bytes of
// ASCII, and one for any other character.
func Tokens(s string) int { return (quarters(s) + 3) / 4 }

func quarters(s string) int {
	n := 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			n++
		} else {
			n += 4
		}
	}
	return n
}
