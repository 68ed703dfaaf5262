package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lode/lode/internal/text"
)

// MaxTerms is the number of a query's first distinct words that count.
const MaxTerms = 64

// A term is a word of the query.
type term struct {
	text.Term
	stem string
	// joined is set for a run of words or of an identifier's parts, as one: ratelimit.
	joined bool
	// weight is the term's share of the query; those of the terms that are not joined sum to 1.
	weight float32
}

// An analysis is the text of a query, taken apart.
type analysis struct {
	terms []term
	// symbols are the words that look like names from code, each with the words that qualify it.
	symbols []symbol
	// onlySymbol is set if the query is one name, such as Client.Do or parse.
	onlySymbol bool
	cut        bool
}

type symbol struct {
	name       string
	qualifiers []string // stems
}

func analyze(query string) analysis {
	var a analysis
	fields := strings.Fields(query)
	a.onlySymbol = len(fields) == 1
	words := text.Words(query)
	if n := len(words) - 1; n > 1 && strings.EqualFold(words[0].Text, "how") && text.Stem(words[n].Text) == "work" {
		words = words[:n]
	}
	if slices.ContainsFunc(words, func(w text.Word) bool { return !isStopWord(w) }) && !a.onlySymbol {
		words = slices.DeleteFunc(words, isStopWord)
	}
	for _, w := range words {
		for _, part := range w.Parts {
			if len(w.Parts) > 1 && unicode.IsDigit(rune(part[0])) { // the 256 of sha256 means nothing alone
				part = strings.Join(w.Parts, "")
			}
			a.add(part, false)
		}
	}
	for i, w := range words {
		whole := strings.Join(w.Parts, "")
		if len(w.Parts) > 1 {
			a.add(whole, true)
		}
		if i > 0 && whole[0] < unicode.MaxASCII {
			a.add(strings.Join(words[i-1].Parts, "")+whole, true)
		}
	}
	for i, field := range fields[:min(len(fields), MaxTerms)] {
		if s, ok := symbolIn(field, a.onlySymbol, i == 0); ok {
			a.symbols = append(a.symbols, s)
		}
	}
	return a
}

func (a *analysis) add(lower string, joined bool) {
	stem := text.Stem(lower)
	switch {
	case slices.ContainsFunc(a.terms, func(t term) bool { return t.stem == stem }):
	case len(a.terms) < MaxTerms:
		a.terms = append(a.terms, term{Term: text.TermOf(stem), stem: stem, joined: joined})
	case !joined:
		a.cut = true
	}
}

// symbolIn finds a name in a field of the query. In prose a name has to stand
// out: by several parts, a qualifier, brackets, or a capital within the sentence.
func symbolIn(field string, alone, first bool) (symbol, bool) {
	words := text.Words(field)
	if len(words) == 0 {
		return symbol{}, false
	}
	last := words[len(words)-1]
	s := symbol{name: last.Text}
	for _, w := range words[:len(words)-1] {
		s.qualifiers = append(s.qualifiers, text.Stem(strings.Join(w.Parts, "")))
	}
	qualified := strings.Contains(field, "."+s.name) || strings.Contains(field, "::"+s.name)
	capital := !first && len(words) == 1 && unicode.IsUpper(rune(s.name[0])) && s.name != strings.ToUpper(s.name)
	return s, alone || len(last.Parts) > 1 || qualified || capital || strings.ContainsAny(field, "`_") || strings.Contains(field, s.name+"(")
}

func isStopWord(w text.Word) bool {
	if len(w.Parts) > 1 {
		return false
	}
	switch w.Parts[0] {
	case "a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "by", "for", "from", "with", "as", "into", "via",
		"is", "are", "was", "were", "be", "been", "being", "do", "does", "did", "has", "have", "can", "should", "will",
		"how", "what", "where", "when", "which", "who", "why", "that", "this", "these", "those", "it", "its", "their", "they", "them",
		"i", "we", "my", "our", "you", "s", "if", "than", "then", "there", "so",
		"implemented", "implementation", "implementations", "internals", "internally", "logic", "mechanism":
		return true
	}
	return false
}
