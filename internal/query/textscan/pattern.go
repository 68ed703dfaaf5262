package textscan

import (
	"bytes"
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/lode/lode/internal/query/errs"
	"github.com/lode/lode/internal/text/terms"
)

// MaxPattern is the length in bytes of the longest pattern that is accepted.
const MaxPattern = 16 << 10

// Options are git grep's -F, -i and -w.
type Options struct {
	Fixed, IgnoreCase, WholeWord bool
}

// A Pattern picks lines out of a text. It is safe for concurrent use.
type Pattern struct {
	// find returns the first match in a line.
	find func(line []byte) (start, end int, found bool)
	// needles rule most lines out before find sees them.
	needles needles
	// keys rule most files out: one that matches has one of these terms. There are none if any file may match.
	keys []terms.Term
	// clauses rule files out by the gram filter; see clausesOf.
	clauses [][][]byte
}

// A Line is a line that matched.
type Line struct {
	// Number counts from 1.
	Number int32
	// Text is the whole line, without its end.
	Text string
	// Text[Start:End] is the first match.
	Start, End int
	// Offset is where the line starts in the file's text.
	Offset int
}

// Compile reads an RE2 expression or plain text. As in git grep, each line of expr is an alternative.
// Its errors are of the type errs.Usage.
func Compile(expr string, options Options) (*Pattern, error) {
	if len(expr) > MaxPattern {
		return nil, errs.Usagef("the pattern is longer than %d bytes", MaxPattern)
	}
	source, err := regexpSource(expr, options)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, invalid(err)
	}
	pattern := &Pattern{needles: needlesOf(tree), clauses: clausesOf(tree, options.WholeWord, options.WholeWord)}
	pattern.keys = keysOfExpression(tree, pattern.needles, options.WholeWord)
	isLiteral := tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0
	switch {
	case options.WholeWord && isLiteral && IsIdentifier(string(tree.Rune)):
		pattern.find = wordFinder([]byte(string(tree.Rune)))
	case options.WholeWord:
		pattern.find, err = wholeWordFinder(source)
	default:
		pattern.find, err = plainFinder(source)
	}
	if err != nil {
		return nil, invalid(err)
	}
	return pattern, nil
}

func regexpSource(expr string, options Options) (string, error) {
	var alternatives []string
	for line := range strings.Lines(expr) {
		line = strings.TrimRight(line, "\r\n")
		if options.Fixed {
			line = regexp.QuoteMeta(line)
		}
		// Parsed alone, so that a stray parenthesis cannot pair with ours.
		tree, err := syntax.Parse(line, flagsOf(options))
		if err != nil {
			return "", invalid(err)
		}
		alternatives = append(alternatives, "(?:"+tree.String()+")")
	}
	return strings.Join(alternatives, "|"), nil
}

func flagsOf(options Options) syntax.Flags {
	if options.IgnoreCase {
		return syntax.Perl | syntax.FoldCase
	}
	return syntax.Perl
}

func invalid(err error) error {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return errs.Usagef("not an RE2 pattern: %s in `%.60s`; -F (fixed) searches for plain text", e.Code, e.Expr)
	}
	return errs.Usagef("not an RE2 pattern: %v", err)
}

func plainFinder(source string) (func([]byte) (int, int, bool), error) {
	re, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	return func(line []byte) (start, end int, found bool) {
		match := re.FindIndex(line)
		if match == nil {
			return 0, 0, false
		}
		return match[0], match[1], true
	}, nil
}

// wholeWordFinder follows git grep -w: if the longest match at a place is no whole word,
// the search goes on from the start of the next word.
func wholeWordFinder(source string) (func([]byte) (int, int, bool), error) {
	first, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	// A search from mid-line includes the character before, so that ^ and \b keep their meaning.
	later, err := regexp.Compile(`(?s:.)(?:` + source + `)`)
	if err != nil {
		return nil, err
	}
	first.Longest()
	later.Longest()
	return func(line []byte) (start, end int, found bool) {
		match := first.FindIndex(line)
		for match != nil && !isWholeWord(line, match[0], match[1]) {
			match = findAfterWord(later, line, match[0])
		}
		if match == nil {
			return 0, 0, false
		}
		return match[0], match[1], true
	}, nil
}

// findAfterWord returns the next match after the word that holds the offset at.
func findAfterWord(later *regexp.Regexp, line []byte, at int) []int {
	separator := wordEnd(line, at)
	match := later.FindIndex(line[separator:])
	if match == nil {
		return nil
	}
	_, contextSize := utf8.DecodeRune(line[separator+match[0]:])
	return []int{separator + match[0] + contextSize, separator + match[1]}
}

// Lines returns the lines of text that match, in order. text has "\n" line ends.
func (p *Pattern) Lines(text []byte) []Line {
	var lines []Line
	number, countedTo := 1, 0
	for lineStart, lineEnd := range p.needles.candidates(text) {
		content := text[lineStart:lineEnd]
		start, end, found := p.find(content)
		if !found {
			continue
		}
		number += bytes.Count(text[countedTo:lineStart], newline)
		countedTo = lineStart
		lines = append(lines, Line{Number: int32(number), Text: string(content), Start: start, End: end, Offset: lineStart})
	}
	return lines
}

func (p *Pattern) count(text []byte) int {
	count := 0
	for lineStart, lineEnd := range p.needles.candidates(text) {
		if _, _, found := p.find(text[lineStart:lineEnd]); found {
			count++
		}
	}
	return count
}

var newline = []byte("\n")
