// Package comments tells a file's comments and strings from the rest without parsing it, so it also serves
// broken files and formats that have no grammar here. In doubt it says code: what it calls a comment may be hidden.
package comments

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lode/lode/internal/base/lazy"
	"github.com/lode/lode/internal/base/lists"
)

// A Kind is the sort of text at a place.
type Kind uint8

// The kinds. A program may act on all that come before Comment.
const (
	Code Kind = iota
	String
	Template
	Config
	Comment
	Doc
)

func (k Kind) String() string {
	return [...]string{"code", "string", "template", "config", "comment", "doc"}[k]
}

// IsProse reports whether only people read such text.
func (k Kind) IsProse() bool { return k >= Comment }

// A Map gives the kind of text at each offset of one file.
type Map struct {
	outside Kind
	spans   []span
}

type span struct {
	start, end int
	kind       Kind
}

// At returns the kind of text at a byte offset.
func (m Map) At(offset int) Kind {
	i, _ := slices.BinarySearchFunc(m.spans, offset, func(s span, offset int) int {
		if s.end <= offset {
			return -1
		}
		return 1
	})
	if i < len(m.spans) && m.spans[i].start <= offset {
		return m.spans[i].kind
	}
	return m.outside
}

// Scan maps the text of the file with that path.
func Scan(file string, text []byte) Map { return ScanTo(file, text, len(text)) }

// ScanTo is Scan for a caller that asks only about the offsets before end.
func ScanTo(file string, text []byte, end int) Map {
	s := scanner{syntax: syntaxOf(file), text: text, unclosed: map[string]bool{}}
	s.run(end)
	return Map{outside: s.outside, spans: s.spans}
}

type scanner struct {
	*syntax
	text  []byte
	spans []span
	// depth counts the open brackets.
	depth int
	// heredoc ends the here-document that starts on the next line.
	heredoc string
	// unclosed has the closers that the rest of the text lacks, so that none is sought twice.
	unclosed map[string]bool
}

// openers returns the bytes that may start a comment or a string, or change the scanner's state.
// With those of every format, the scan took up to a sixth of a refs.
func (s *syntax) openers() (isOpener [256]bool) {
	openers := []byte(s.quotes)
	for _, marker := range s.lineComments {
		openers = append(openers, marker[0])
	}
	for _, d := range slices.Concat(s.blockComments, s.longStrings) {
		openers = append(openers, d.open[0])
	}
	if s.heredocs {
		openers = append(openers, "<\n"...)
	}
	for _, c := range openers {
		isOpener[c] = true
	}
	return isOpener
}

func (s *scanner) run(stop int) {
	isOpener := s.openers()
	for at := s.skipCode(0, stop, &isOpener); at < stop; at = s.skipCode(at, stop, &isOpener) {
		end, kind := s.token(at)
		if end == at {
			s.noteHeredoc(at)
			at++
			continue
		}
		s.spans = append(lists.Grow(s.spans, 1), span{at, end, kind})
		at = end
	}
}

// depthChange is what a byte adds to the number of open brackets.
var depthChange = [256]int8{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

// skipCode returns the first offset from at on that holds an opener, or is not before stop.
func (s *scanner) skipCode(at, stop int, isOpener *[256]bool) int {
	text := s.text[:stop]
	if !s.docstrings {
		for at < len(text) && !isOpener[text[at]] {
			at++
		}
		return at
	}
	// A branch for each bracket took about a third of the scan of Python.
	depth := s.depth
	for ; at < len(text) && !isOpener[text[at]]; at++ {
		depth = max(depth+int(depthChange[text[at]]), 0)
	}
	s.depth = depth
	return at
}

// token returns the end of the comment or string that starts at an offset, or that offset if none does.
func (s *scanner) token(at int) (end int, kind Kind) {
	if s.text[at] == '\n' {
		return s.heredocEnd(at), String
	}
	// No comment starts with a quote.
	isQuote := s.text[at] == '"' || s.text[at] == '\''
	if !isQuote {
		if end := s.commentEnd(at); end > at {
			return end, Comment
		}
	}
	if end := s.delimitedEnd(at, s.longStrings); end > at {
		if s.docstrings && s.depth == 0 && s.startsStatement(at) {
			return end, Comment
		}
		return end, String
	}
	if strings.IndexByte(s.quotes, s.text[at]) >= 0 {
		return s.quotedEnd(at), String
	}
	return at, s.outside
}

var heredocStart = lazy.Regexp(`^<<[<~-]?\s?["']?([A-Z][A-Z_0-9]+)`)

// noteHeredoc notes the here-document that is announced at an offset, if one is.
func (s *scanner) noteHeredoc(at int) {
	if !s.heredocs || !s.has(at, "<<") {
		return
	}
	const longestStart = 64
	if match := heredocStart().FindSubmatch(s.text[at:min(at+longestStart, len(s.text))]); match != nil {
		s.heredoc = string(match[1])
	}
}

func (s *scanner) has(at int, marker string) bool {
	return len(s.text)-at >= len(marker) && string(s.text[at:at+len(marker)]) == marker
}

func (s *scanner) hasAny(at int, markers []string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool { return s.has(at, marker) })
}

func (s *scanner) commentEnd(at int) int {
	// After anything else, the marker is more often part of a URL, a glob or a regular expression.
	standsApart := at == 0 || strings.IndexByte(" \t\n;,{(>", s.text[at-1]) >= 0
	if !standsApart || s.hasAny(at, s.directives) {
		return at
	}
	if end := s.delimitedEnd(at, s.blockComments); end > at {
		return end
	}
	afterSpace := at == 0 || s.text[at-1] <= ' '
	if afterSpace && s.hasAny(at, s.lineComments) {
		return s.lineEnd(at)
	}
	return at
}

func (s *scanner) lineEnd(at int) int {
	if length := bytes.IndexByte(s.text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(s.text)
}

// delimitedEnd takes an opener that is never closed for ordinary text, as it is in a file in mid-edit.
func (s *scanner) delimitedEnd(at int, kinds []delimiters) int {
	for _, d := range kinds {
		if !s.has(at, d.open) || s.unclosed[d.close] {
			continue
		}
		escapes := !d.raw && d.open == d.close
		body := at + len(d.open)
		for from := body; ; from++ {
			skipped := bytes.Index(s.text[from:], []byte(d.close))
			if skipped < 0 {
				break
			}
			from += skipped
			if !escapes || !endsInEscape(s.text[body:from]) {
				return from + len(d.close)
			}
		}
		s.unclosed[d.close] = true
	}
	return at
}

func endsInEscape(text []byte) bool {
	backslashes := len(text) - len(bytes.TrimRight(text, `\`))
	return backslashes%2 == 1
}

// quotedEnd takes a quote without a partner on its line for an apostrophe.
func (s *scanner) quotedEnd(at int) int {
	text, quote := s.text, s.text[at]
	for end := at + 1; end < len(text) && text[end] != '\n'; end++ {
		switch text[end] {
		case '\\':
			end++
		case quote:
			return end + 1
		}
	}
	return at
}

// heredocEnd returns the end of the here-document that follows a line break, if one does.
func (s *scanner) heredocEnd(lineBreak int) int {
	terminator := s.heredoc
	s.heredoc = ""
	if terminator == "" || s.unclosed[terminator] {
		return lineBreak
	}
	end := lineBreak
	for line := range bytes.Lines(s.text[lineBreak:]) {
		if string(bytes.Trim(line, " \t\n;,)")) == terminator {
			return end
		}
		end += len(line)
	}
	s.unclosed[terminator] = true
	return lineBreak
}

// startsStatement reports whether a string has only indentation, and perhaps the prefix r or u, before it.
func (s *scanner) startsStatement(at int) bool {
	before := bytes.TrimRight(bytes.TrimRight(s.text[:at], "rRuU"), " \t")
	continued := bytes.HasSuffix(before, []byte("\\\n"))
	return len(before) == 0 || before[len(before)-1] == '\n' && !continued
}
