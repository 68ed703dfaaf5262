package cfamily

import "strings"

// This file tells what a run of tokens is. Nothing here records a fact.

func (e *extractor) kind(i int) kind    { return e.tokens[i].kind }
func (e *extractor) lineOf(i int) int32 { return e.tokens[i].line }
func (e *extractor) mate(i int) int     { return int(e.tokens[i].mate) }
func (e *extractor) text(i int) string  { return e.src[e.tokens[i].start:e.tokens[i].end] }

// next steps over a token, or over a pair of brackets.
func (e *extractor) next(i int) int {
	if t := &e.tokens[i]; t.kind.opens() {
		return int(t.mate) + 1
	}
	return i + 1
}

// pastParens steps over the parentheses at i, if there are any.
func (e *extractor) pastParens(i int) int {
	if e.kind(i) == openParen {
		return e.mate(i) + 1
	}
	return i
}

// until finds the next token of kind k, or else the end of the statement.
func (e *extractor) until(i int, k kind) int {
	for e.kind(i) != k && e.kind(i) != semicolon && !e.kind(i).ends() && e.fuel >= 0 {
		i = e.next(i)
		e.fuel--
	}
	return i
}

func isCapitals(name string) bool {
	for i := range len(name) {
		if name[i]-'a' < 26 {
			return false
		}
	}
	return len(name) > 1
}

// looksLikeMacro goes by convention: ALL_CAPITALS, or a reserved name such as __init.
func (e *extractor) looksLikeMacro(i int) bool {
	name := e.text(i)
	return e.kind(i) == ident && (strings.HasPrefix(name, "__") || isCapitals(name) || len(name) > 3 && name[0] == '_' && name[1]-'A' < 26)
}

// maxLookahead bounds the tokens that are tried for one reading, which keeps a file's cost linear.
const maxLookahead = 300

// angleEnd returns the index after the template arguments that open at i, or 0.
func (e *extractor) angleEnd(i int, inExpression bool) int {
	depth := 0
	for n := 0; n < maxLookahead && e.fuel >= 0; n++ {
		e.fuel--
		switch k := e.kind(i); {
		case k == less:
			if depth == 0 || e.kind(i-1).isWord() {
				depth++
			}
		case k == greater:
			if depth--; depth == 0 {
				return i + 1
			}
		case k.ends() || k == semicolon || k.startsStatement():
			return 0
		case inExpression && depth == 1 && (k == orOr || k == question || k == assign || k == andAnd && e.kind(i+1) != greater && e.kind(i+1) != comma):
			return 0
		}
		i = e.next(i)
	}
	return 0
}

// A name is a run such as a::b<c>::d, whose last part starts at last.
type name struct{ first, last, end int }

func (e *extractor) startsName(i int) bool {
	switch e.kind(i) {
	case ident, kwOperator:
		return true
	case scopeOp:
		return e.kind(i+1) == ident || e.kind(i+1) == kwOperator
	}
	return false
}

func (e *extractor) nameAt(i int, inExpression bool) name {
	n := name{i, i, i + 1}
	if !e.cpp && e.kind(i) == ident && e.kind(i+1) != scopeOp {
		return n
	}
	if e.kind(i) == scopeOp {
		i++
	}
	for range maxLookahead {
		n.last, n.end = i, e.partEnd(i)
		if e.kind(n.end) == less {
			if end := e.angleEnd(n.end, inExpression); end != 0 && (!inExpression || followsTemplate(e.kind(end))) {
				n.end = end
			}
		}
		if i = n.end + 1; e.kind(n.end) != scopeOp {
			break
		}
		if e.kind(i) == kwTemplate {
			i++
		}
		if k := e.kind(i); k != ident && k != kwOperator && (k != tilde || e.kind(i+1) != ident) {
			break
		}
	}
	return n
}

func followsTemplate(k kind) bool {
	return k.ends() || k == openParen || k == openBrace || k == scopeOp || k == comma || k == semicolon || k == greater || k == andAnd || k == orOr || k == ellipsis
}

// partEnd steps over an identifier, a destructor's name or an operator's.
func (e *extractor) partEnd(i int) int {
	switch e.kind(i) {
	case tilde:
		return i + 2
	case kwOperator:
		if i++; e.kind(i) == openParen && e.mate(i) == i+1 {
			return i + 2
		}
		for n := 0; n < 32 && e.kind(i) != openParen && e.kind(i) != semicolon && !e.kind(i).ends(); n++ {
			i = e.next(i)
		}
		return i
	}
	return i + 1
}

func (e *extractor) partText(i int) string {
	if e.kind(i) == ident {
		return e.text(i)
	}
	var b strings.Builder
	for j, end := i, e.partEnd(i); j < end; j++ {
		if j > i && e.kind(j).isWord() && e.kind(j-1).isWord() {
			b.WriteByte(' ')
		}
		b.WriteString(e.text(j))
	}
	return b.String()
}

// A declarator is the part of a declaration that belongs to one name, with the specifiers before it.
type declarator struct {
	specifiers
	name name
	// params opens the parameters of a function, and pointee those of a pointer to one.
	params, pointee int
	pointer         bool
	// call is the name of a macro that stands in place of a declaration.
	call int
	end  int
}

type specifiers struct {
	// typ is the first token of the type, and body the brace of a struct or enum that is defined here.
	typ, body                       int
	static, extern, typedef, friend bool
}

// A place is where a declaration stands.
type place uint8

const (
	inFile place = iota
	inClass
	inBody
	inParams
)

// declarator reads from i to the end of one declared name. Words that are
// neither the type nor the name are taken for macros, and passed over.
func (e *extractor) declarator(i int, s specifiers, at place) declarator {
	d := declarator{specifiers: s}
	// take makes n the name, and the name so far the type, unless one of them is rather a macro.
	take := func(n name) {
		switch old := d.name.first; {
		case old == 0:
		case d.typ == 0:
			d.typ = old
		case e.looksLikeMacro(n.first) && !e.looksLikeMacro(old) && e.kind(n.end) != openParen:
			return
		case !d.pointer && e.kind(d.typ) == ident && (!e.looksLikeMacro(old) || e.looksLikeMacro(d.typ)):
			d.typ = old
		}
		d.name = n
	}
	for range maxLookahead {
		switch k := e.kind(i); {
		case d.body != 0 && k >= kwPrimitive && k <= kwTypeof:
			d.name, d.end = name{}, i // a semicolon is missing
			return d
		case d.body != 0 && e.followsRecord(i, d):
			i = e.pastParens(i + 1)
			continue
		case k == kwStatic:
			d.static = true
		case k == kwExtern:
			if d.extern = true; e.kind(i+1) == stringLit {
				i++
			}
		case k == kwTypedef:
			d.typedef = true
		case k == kwFriend:
			d.friend = true
		case k == kwQualifier || k == ellipsis || k == openBracket && e.kind(i+1) == openBracket:
		case k == kwAttribute || k == kwAsm:
			i = e.pastParens(i + 1)
			continue
		case k == kwPrimitive || k == kwAuto:
			if d.typ == 0 || e.kind(d.typ) != kwPrimitive {
				d.typ = i
			}
			d.name = name{}
		case k == kwTypeof:
			d.typ, d.name, i = i, name{}, e.pastParens(i+1)
			if e.kind(i) == scopeOp && e.startsName(i) {
				i = e.nameAt(i, false).end
			}
			continue
		case k == kwStruct || k == kwClass || k == kwEnum:
			d.typ, d.name = i, name{}
			r := e.recordAt(i)
			if d.body, i = r.body, r.end; r.body != 0 {
				i = e.next(r.body)
			}
			continue
		case k.isPointer():
			if d.name.first != 0 {
				take(name{})
			}
			d.name, d.pointer = name{}, true
		case k == scopeOp && e.kind(i+1) == star:
			d.name = name{}
		case e.startsName(i) || k == tilde && e.kind(i+1) == ident:
			n := e.nameAt(i, false)
			if i = n.end; e.kind(i) != openParen || e.isNested(i) && e.kind(n.last) == ident {
				take(n)
				continue
			}
			if d.typ != 0 && e.kind(i+1) == ident && e.mate(i) == i+2 && e.kind(i+3) == openParen {
				return e.nested(d, i) // a macro decorates the name
			}
			switch e.beforeParens(&d, n, at) {
			case aFunction:
				take(n)
				d.params, d.end = i, e.next(i)
				return d
			case aVariable:
				take(n)
				d.end = i
				return d
			case aCall:
				d.call, d.name, d.end = n.last, name{}, e.next(i)
				return d
			}
			if d.typ == 0 && d.name.first == 0 && e.kind(e.next(i)) != kwStatic {
				d.typ = n.first
			}
		case k == openParen && (e.isNested(i) || d.typ != 0 && d.name.first == 0 && e.mate(i) == i+2 && e.kind(i+1) == ident):
			return e.nested(d, i)
		default:
			if d.typ == 0 && (at == inParams || d.name.first != d.name.last) {
				d.typ, d.name = d.name.first, name{}
			}
			d.end = i
			return d
		}
		i = e.next(i)
	}
	d.end = i
	return d
}

// followsRecord reports whether i is an attribute after the body of a struct, as in "} __packed;".
func (e *extractor) followsRecord(i int, d declarator) bool {
	if !e.looksLikeMacro(i) || d.pointer {
		return false
	}
	if e.kind(i+1) == openParen {
		return !e.isNested(i + 1)
	}
	return !d.typedef && (e.kind(i+1) == semicolon || e.looksLikeMacro(i+1)) && (e.text(i)[0] == '_' || e.kind(d.body-1) == ident)
}

// isNested reports whether the parentheses at i hold a declarator, as in "int (*f)(void)".
func (e *extractor) isNested(i int) bool {
	if after := e.kind(e.next(i)); after != openParen && after != openBracket {
		return false
	}
	if i++; e.kind(i) == ident {
		if e.kind(i+1) == closeParen {
			return e.kind(i+2) == openParen && !isCapitals(e.text(i-2))
		}
		if i = e.nameAt(i, false).end; e.kind(i) == scopeOp {
			return true
		}
		if !e.looksLikeMacro(i - 1) {
			return false
		}
	}
	return e.kind(i).isPointer() || e.text(i) == "^"
}

func (e *extractor) nested(d declarator, open int) declarator {
	if d.typ == 0 {
		d.typ = d.name.first
	}
	d.name, d.end = name{}, e.next(open)
	pointer := false
	for i := open + 1; !e.kind(i).ends(); i = e.next(i) {
		switch k := e.kind(i); {
		case k.isPointer():
			d.name, pointer = name{}, true
		case k == ident:
			d.name = name{i, i, i + 1}
		case k == openParen && e.kind(i-1) == ident:
			d.params = i
		}
	}
	if e.kind(d.end) == openParen {
		if pointer {
			d.pointee = d.end
		} else if d.params == 0 {
			d.params = d.end
		}
		d.end = e.next(d.end)
	}
	d.pointer = d.pointer || pointer
	return d
}

// What a name before parentheses may be.
type reading uint8

const (
	anAttribute reading = iota
	aFunction
	aVariable
	aCall
)

func (e *extractor) beforeParens(d *declarator, n name, at place) reading {
	after := e.kind(e.next(n.end))
	typed, named := d.typ != 0 || d.name.first != 0, d.typ != 0 && d.name.first != 0
	macro := n.first == n.last && e.looksLikeMacro(n.last)
	surely, possibly := e.holdsParams(n.end)
	switch {
	case e.kind(n.last) != ident || e.isConstructor(n) && at != inBody:
		return aFunction
	case macro && named && !e.looksLikeMacro(d.name.first) && !surely && (d.pointer || !e.looksLikeMacro(d.typ)) && (after != openBrace || e.kind(e.next(e.next(n.end))) == semicolon):
		return anAttribute
	case macro && !typed && after == ident && e.kind(e.next(n.end)+1) == openBrace && e.looksLikeMacro(e.next(n.end)):
		return aCall
	case macro && !surely && (after == ident || after == kwOperator || after == tilde || after.startsType() && (after != kwQualifier || !typed) || after == star):
		return anAttribute
	case at == inParams && macro && !surely && !typed:
		return anAttribute
	case !typed || d.name.first != 0 && d.typ == 0 && macro && !possibly:
		if possibly && !isCapitals(e.text(n.last)) && at == inFile && (after == openBrace || n.first != n.last && after != semicolon) {
			return aFunction
		}
		return aCall
	case d.typedef || at == inParams:
		return aFunction
	case at == inBody && e.cpp && !d.extern:
		return aVariable
	case surely || possibly && (at == inClass || after != semicolon || !e.cpp || e.header || e.namesType(n.end+1)):
		return aFunction
	case e.cpp && !macro:
		return aVariable
	}
	return aCall
}

// namesType guesses from its spelling that the name at i is no variable or constant.
func (e *extractor) namesType(i int) bool {
	text := e.text(e.nameAt(i, false).last)
	return text != "" && text[0]-'A' < 26 && !isCapitals(text) || strings.HasSuffix(text, "_t") || e.text(i) == "std"
}

func (e *extractor) isConstructor(n name) bool {
	if n.first == n.last {
		return e.text(n.last) == e.class
	}
	return e.qualifiers(n, true) == e.text(n.last)
}

// qualifiers joins the parts of n before the last with dots, or gives only the innermost.
func (e *extractor) qualifiers(n name, innermost bool) (out string) {
	for i := n.first; i < n.last; i = e.next(i) {
		switch k := e.kind(i); {
		case k == less:
			i = max(i, e.angleEnd(i, false)-1)
		case k == ident && innermost:
			out = e.text(i)
		case k == ident:
			out = dotted(out, e.text(i))
		}
	}
	return out
}

func dotted(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "." + b
}

// holdsParams reports whether the parentheses at i must hold parameters, and whether they may.
func (e *extractor) holdsParams(open int) (surely, possibly bool) {
	for i := open + 1; ; i++ {
		switch k := e.kind(i); {
		case k == closeParen:
			return i == open+1, true
		case k.startsType() && e.kind(i+1) != openBrace || k == ellipsis || k == kwAttribute || k == kwThis && e.kind(i+1).isWord() || k == openBracket && e.kind(i+1) == openBracket:
			return i == open+1 || e.cpp || !isCapitals(e.text(open-1)), true
		case !e.startsName(i):
			return false, false
		}
		first := i
		if i = e.nameAt(i, false).end; e.kind(i) == openParen && e.isNested(i) {
			return true, true
		} else if e.looksLikeMacro(first) && e.kind(e.pastParens(i)) != closeParen {
			i = e.pastParens(i)
		}
		switch k := e.kind(i); {
		case k == ident || k.isPointer() || k.startsType() || k == ellipsis || k == scopeOp:
			return first == open+1 || e.cpp || !isCapitals(e.text(open-1)), true
		case k != comma:
			return false, k == closeParen || k == assign || k == openBracket
		}
	}
}

// A record is the head of a struct, class, union or enum.
type record struct {
	name name
	// bases is the colon and body the brace, if there are any. end follows the name.
	bases, body, end int
}

func (e *extractor) recordAt(keyword int) record {
	i := keyword + 1
	if k := e.kind(i); e.kind(keyword) == kwEnum && (k == kwClass || k == kwStruct) {
		i++
	}
	mention, r := record{end: i}, record{}
	for range 16 {
		switch k := e.kind(i); {
		case k == kwAttribute:
			i = e.pastParens(i + 1)
		case k == openBracket && e.kind(i+1) == openBracket:
			i = e.next(i)
		case k == ident && e.kind(i+1) == openParen && e.looksLikeMacro(i) && r.name.first == 0:
			i = e.next(i + 1)
		case e.startsName(i) && k != kwOperator:
			n := e.nameAt(i, false)
			if mention.name.first == 0 {
				mention = record{name: n, end: n.end}
			}
			if old := r.name.first; old == 0 || e.looksLikeMacro(old) && e.text(i) != "final" {
				r.name = n
			} else if e.text(i) != "final" && !e.looksLikeMacro(i) {
				return mention
			}
			i = n.end
		case k == colon && e.kind(i+1) != number:
			for r.bases, i = i, i+1; i-r.bases < 4*maxLookahead && e.kind(i) != openBrace; i = e.next(i) {
				if k := e.kind(i); k.ends() || k == semicolon {
					return mention
				} else if k == less {
					i = max(i, e.angleEnd(i, false)-1)
				}
			}
		case k == openBrace:
			r.body = i
			return r
		case k == semicolon && e.cpp && r.name != mention.name && (e.kind(keyword) == kwClass || e.namesType(r.name.first)):
			return record{name: r.name, end: i} // class EXPORT Name;
		default:
			return mention
		}
	}
	return mention
}

// startsDeclaration tells a declaration from an expression at the start of a statement or a condition.
func (e *extractor) startsDeclaration(i int, condition bool) bool {
	if k := e.kind(i); k.startsType() || k == kwAttribute {
		return k != kwPrimitive || e.kind(i+1) != openParen || e.isNested(i+1)
	} else if k == kwOperator || !e.startsName(i) {
		return false
	}
	i = e.nameAt(i, false).end
	switch k := e.kind(i); {
	case k == ident:
		word := e.text(i - 1)
		return (e.lineOf(i) == e.lineOf(i-1) || !isCapitals(word)) && word != "emit" && word != "Q_EMIT"
	case k.startsType():
		return true
	case k == openParen:
		return e.kind(i+1) == star && e.mate(i) == i+3 && e.kind(i+4) == openParen && !condition
	case !k.isPointer():
		return false
	}
	for e.kind(i).isPointer() || e.kind(i) == kwQualifier {
		i++
	}
	if e.kind(i) != ident {
		return false
	}
	switch e.kind(i + 1) {
	case assign, colon, openBrace:
		return true
	case semicolon, comma, openBracket, ident:
		return !condition
	}
	return false
}
