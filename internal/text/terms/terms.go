// Package terms turns text into terms, alike for documents and queries.
package terms

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// Version rises whenever the same text gives other terms.
const Version = 3

// A Term is the hash of a folded, stemmed word.
type Term uint64

// maxWord drops what no one types: hashes, base64, long numbers.
const maxWord = 96

// A Tokenizer is ready to use as its zero value, by one goroutine.
type Tokenizer struct {
	// Model appends a model's tokens for a text. Only AppendWithTokens needs it.
	Model func(dst []int32, text []byte) []int32

	memo   memo
	words  int
	buf    []byte
	whole  []byte
	parts  []byte
	tokens []int32
}

// Append appends the terms of src: for an identifier its parts and then, if it
// has several, the whole; for CJK text each character and each pair.
func (t *Tokenizer) Append(dst []Term, src []byte) []Term {
	return t.read(dst, nil, src)
}

// AppendWithTokens is Append that also gives the Model's tokens for AppendParts of the first limit bytes.
// A word is looked up once for both, which takes a sixteenth off a cold index of Go.
func (t *Tokenizer) AppendWithTokens(dst []Term, tokens []int32, src []byte, limit int) ([]Term, []int32) {
	head := src[:min(len(src), limit)]
	// Word by word is right for whole words of ASCII. In CJK text a token may span several.
	plain := asciiPrefix(head)
	for plain > 0 && plain < len(src) && wordByte[src[plain-1]] {
		plain--
	}
	dst = t.read(dst, &tokens, src[:plain])
	if plain < len(head) {
		t.parts = t.AppendParts(t.parts[:0], head[plain:])
		tokens = t.Model(tokens, t.parts)
	}
	return t.read(dst, nil, src[plain:]), tokens
}

func asciiPrefix(text []byte) int {
	const highBits = 0x8080808080808080
	n := 0
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// read is Append. Unless tokens is nil, it also appends those of each word to it.
func (t *Tokenizer) read(dst []Term, tokens *[]int32, src []byte) []Term {
	for i := 0; i < len(src); {
		if c := src[i]; c < utf8.RuneSelf && !wordByte[c] {
			i++
			continue
		}
		start := i
		var hash uint64
		for ; i < len(src) && wordByte[src[i]]; i++ {
			hash = hashByte(hash, src[i])
		}
		if i < len(src) && src[i] >= utf8.RuneSelf {
			for end := wordEnd(src, i); i < end; i++ {
				hash = hashByte(hash, src[i])
			}
		}
		if i == start {
			var size int
			dst, size = appendCharacter(dst, src[i:])
			i += size
			continue
		}
		dst = t.appendKnown(dst, tokens, src[start:i], hash)
	}
	return dst
}

// appendCharacter reads the first character of src, which is part of no word, and returns its size.
func appendCharacter(dst []Term, src []byte) ([]Term, int) {
	r, size := utf8.DecodeRune(src)
	if isCJK(r) {
		dst = append(dst, Term(xxh3.Hash(src[:size])))
		if next, n := utf8.DecodeRune(src[size:]); isCJK(next) {
			dst = append(dst, Term(xxh3.Hash(src[:size+n])))
		}
	}
	return dst, size
}

// Terms is Append for a short string.
func Terms(s string) []Term {
	var t Tokenizer
	return t.Append(nil, []byte(s))
}

var wordByte = func() (table [256]bool) {
	for c := range utf8.RuneSelf {
		table[c] = c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func wordEnd(src []byte, i int) int {
	for i < len(src) {
		if wordByte[src[i]] {
			i++
			continue
		}
		if src[i] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRune(src[i:])
		if isCJK(r) || !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			break
		}
		i += size
	}
	return i
}

// isCJK holds for scripts that are written without spaces between words.
func isCJK(r rune) bool {
	return r >= 0xE00 &&
		(r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// appendKnown appends what a word gave before, if the memo has it.
func (t *Tokenizer) appendKnown(dst []Term, tokens *[]int32, word []byte, hash uint64) []Term {
	if t.memo.used == 0 {
		return t.appendNew(dst, tokens, word, hash)
	}
	slot := t.memo.slot(hash)
	if slot.word == 0 || tokens != nil && !slot.hasTokens {
		return t.appendNew(dst, tokens, word, hash)
	}
	values := t.memo.values[slot.at:]
	for _, term := range values[:slot.terms] {
		dst = append(dst, Term(term))
	}
	if tokens != nil {
		for _, token := range values[slot.terms:][:slot.tokens] {
			*tokens = append(*tokens, int32(token))
		}
	}
	return dst
}

func (t *Tokenizer) appendNew(dst []Term, tokens *[]int32, word []byte, hash uint64) []Term {
	if len(word) > maxWord { // it has no terms
		if tokens != nil {
			t.parts = t.AppendParts(t.parts[:0], word)
			*tokens = t.Model(*tokens, t.parts)
		}
		return dst
	}
	t.words++
	remember := t.words > warmUp
	start := len(dst)
	t.parts = t.parts[:0]
	parts := t.split(word, func(part []byte) {
		dst = append(dst, t.term(part))
		t.parts = append(append(t.parts, part...), ' ')
	})
	if parts > 1 {
		dst = append(dst, t.term(t.whole))
	}
	// Many words never go into a vector, so their tokens wait until one does. With translations, that saves 4%.
	t.tokens = t.tokens[:0]
	if tokens != nil {
		t.tokens = t.Model(t.tokens, t.parts)
		*tokens = append(*tokens, t.tokens...)
	}
	if remember {
		t.memo.add(hash, dst[start:], t.tokens, tokens != nil)
	}
	return dst
}

// split cuts at underscores, digits and changes of case: HTTPServer2 is http,
// server, 2. It leaves the parts, joined, in t.whole and returns their number.
func (t *Tokenizer) split(word []byte, each func(part []byte)) (parts int) {
	t.whole = t.whole[:0]
	start := 0
	flush := func() {
		if len(t.whole) > start {
			each(t.whole[start:])
			parts, start = parts+1, len(t.whole)
		}
	}
	var prev class
	for i := 0; i < len(word); {
		if isLower(word[i]) && prev != digit { // most letters, which start no part
			t.whole = append(t.whole, word[i])
			prev = lower
			i++
			continue
		}
		r, kind, size := classify(word[i:])
		i += size
		if kind != prev && (kind >= upper || prev == digit) || kind == upper && startsWord(word[i:]) {
			flush()
		}
		prev = kind
		if kind != underscore {
			t.whole = utf8.AppendRune(t.whole, r)
		}
	}
	flush()
	return parts
}

func (t *Tokenizer) term(lower []byte) Term {
	t.buf = append(t.buf[:0], lower...)
	return Term(xxh3.Hash(stem(t.buf)))
}

// A class is a sort of character within a word.
type class uint8

const (
	caseless class = iota
	lower
	upper
	digit
	underscore
)

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// classify returns the first character of s in lower case, its class and its size.
func classify(s []byte) (rune, class, int) {
	switch c := s[0]; {
	case isLower(c):
		return rune(c), lower, 1
	case 'A' <= c && c <= 'Z':
		return rune(c | 0x20), upper, 1
	case c == '_':
		return '_', underscore, 1
	case c < utf8.RuneSelf:
		return rune(c), digit, 1
	}
	r, size := utf8.DecodeRune(s)
	kind := caseless
	switch {
	case unicode.IsLower(r):
		kind = lower
	case unicode.IsUpper(r):
		kind = upper
	case unicode.IsDigit(r):
		kind = digit
	}
	return unicode.ToLower(r), kind, size
}

// startsWord reports whether the capital before rest starts a word, as the last of a run does unless it is a plural: IDs.
func startsWord(rest []byte) bool {
	if len(rest) == 0 {
		return false
	}
	next, kind, _ := classify(rest)
	return kind == lower && (next != 's' || len(rest) > 1 && rest[1] >= 'a')
}
