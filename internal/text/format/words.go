package format

import (
	"fmt"
	"strings"
)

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
	if len(s) <= n {
		return s
	}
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
