package textscan

import (
	"bytes"
	"iter"
)

// Words matches any of the given strings as a whole word, as git grep -F -w does.
// It stays fast for thousands of words.
func Words(words ...string) *Pattern {
	set := wordSet{byAnchor: map[string][]anchoredWord{}}
	var texts [][]byte
	for _, word := range words {
		if word != "" {
			set.add([]byte(word))
			texts = append(texts, []byte(word))
		}
	}
	const whole = true
	pattern := &Pattern{find: set.find, keys: keysOf(texts, whole), clauses: wordClauses(texts)}
	if len(texts) == 1 {
		pattern.find = wordFinder(texts[0])
	}
	if len(texts) <= maxNeedles {
		pattern.needles.texts = texts
	}
	return pattern
}

// WordOffsets yields where word stands in line as a whole word.
func WordOffsets(line, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		text, wanted := []byte(line), []byte(word)
		at := indexWord(text, wanted, 0)
		for at >= 0 && yield(at) {
			at = indexWord(text, wanted, at+len(wanted))
		}
	}
}

// Identifiers yields each run of ASCII letters, digits and underscores in text, with its offset.
func Identifiers(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(text); {
			end := wordEnd(text, start)
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// IsIdentifier reports whether all of name is one identifier.
func IsIdentifier(name string) bool {
	for _, first := range Identifiers([]byte(name)) {
		return len(first) == len(name)
	}
	return false
}

func wordFinder(word []byte) func([]byte) (int, int, bool) {
	return func(line []byte) (start, end int, found bool) {
		start = indexWord(line, word, 0)
		return start, start + len(word), start >= 0
	}
}

// indexWord returns the first offset at or after from where word stands whole, or -1.
func indexWord(line, word []byte, from int) int {
	for from < len(line) {
		skipped := bytes.Index(line[from:], word)
		if skipped < 0 {
			break
		}
		start := from + skipped
		if isWholeWord(line, start, start+len(word)) {
			return start
		}
		from = start + 1
	}
	return -1
}

// A wordSet finds words by their first identifier, their anchor: "empty" for Ruby's "empty?".
type wordSet struct {
	byAnchor map[string][]anchoredWord
	// unanchored words have no ASCII letter or digit.
	unanchored [][]byte
}

type anchoredWord struct {
	text         []byte
	anchorOffset int
}

func (s *wordSet) add(word []byte) {
	for offset, anchor := range Identifiers(word) {
		s.byAnchor[string(anchor)] = append(s.byAnchor[string(anchor)], anchoredWord{word, offset})
		return
	}
	s.unanchored = append(s.unanchored, word)
}

func (s *wordSet) find(line []byte) (start, end int, found bool) {
	for offset, identifier := range Identifiers(line) {
		for _, word := range s.byAnchor[string(identifier)] {
			start = offset - word.anchorOffset
			end = start + len(word.text)
			if start >= 0 && bytes.HasPrefix(line[start:], word.text) && isWholeWord(line, start, end) {
				return start, end, true
			}
		}
	}
	for _, word := range s.unanchored {
		start = indexWord(line, word, 0)
		if start >= 0 {
			return start, start + len(word), true
		}
	}
	return 0, 0, false
}

func isWholeWord(line []byte, start, end int) bool {
	joinedBefore := start > 0 && isWordByte(line[start-1])
	joinedAfter := end < len(line) && isWordByte(line[end])
	return start < end && !joinedBefore && !joinedAfter
}

// wordEnd returns the first offset at or after from that is not in a word.
func wordEnd(text []byte, from int) int {
	for from < len(text) && isWordByte(text[from]) {
		from++
	}
	return from
}

// isWordByte knows ASCII only, as git does. A name next to Chinese text is thus still a word.
func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}
