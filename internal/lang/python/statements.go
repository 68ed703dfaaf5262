package python

import (
	"strings"

	"github.com/lode/lode/internal/facts"
)

func (e *extractor) statement(n node) {
	switch n.Kind() {
	case "":
	case "expression_statement":
		for c := range n.Children() {
			e.value(c)
		}
	case "module", "block", "ERROR":
		for c := range n.Children() {
			e.statement(c)
		}
	case "function_definition":
		e.function(n, n)
	case "class_definition":
		e.class(n, n)
	case "decorated_definition":
		if d := n.Field("definition"); d.Kind() == "class_definition" {
			e.class(d, n)
		} else if d.OK() {
			e.function(d, n)
		}
	case "return_statement":
		if value := e.value(n.First()); e.frame.inFunction() {
			e.Return(value)
		}
	case "if_statement":
		e.conditional(n)
	case "for_statement":
		items := e.value(n.Field("right"))
		e.OpenBranch()
		e.assign(n.Field("left"), e.element(items, n.FirstToken().Kind() == "async"), node{})
		e.statement(n.Field("body"))
		e.Close()
		e.statement(n.Field("alternative"))
	case "while_statement", "try_statement", "else_clause", "finally_clause":
		for c := range n.Children() {
			if c.Kind() == "block" && n.Kind() != "finally_clause" {
				e.branch(c, n.Field("condition"))
			} else {
				e.statement(c)
			}
		}
	case "except_clause":
		e.except(n)
	case "with_statement":
		e.with(n)
	case "match_statement":
		e.match(n)
	case "assert_statement":
		e.value(n.First())
		e.value(n.First().Next())
		e.narrow(n.First(), true)
	case "import_statement":
		e.importModules(n)
	case "import_from_statement":
		e.importNames(n)
	case "future_import_statement":
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			global := n.Kind() == "global_statement"
			e.frame.set(name.View(), variable{global: global, nonlocal: !global})
		}
	case "type_alias_statement":
		e.typeAlias(n)
	default:
		e.value(n)
	}
}

// branch reads a block that runs only if condition, which may be absent, holds.
func (e *extractor) branch(block, condition node) {
	e.OpenBranch()
	e.narrow(condition, true)
	e.statement(block)
	e.Close()
}

func (e *extractor) conditional(n node) {
	condition, body := n.Field("condition"), n.Field("consequence")
	e.value(condition)
	e.branch(body, condition)
	for c := range n.Children() {
		switch c.Kind() {
		case "elif_clause":
			e.OpenBranch()
			e.narrow(condition, false)
			e.conditional(c)
			e.Close()
		case "else_clause":
			e.OpenBranch()
			e.narrow(condition, false)
			e.statement(c.Field("body"))
			e.Close()
		case "ERROR":
			e.statement(c)
		}
	}
	switch body.Last().Kind() {
	case "return_statement", "raise_statement", "continue_statement", "break_statement":
		if !n.Field("alternative").OK() {
			e.narrow(condition, false)
		}
	}
}

// narrow applies what isinstance tells, given that condition came out as holds.
func (e *extractor) narrow(condition node, holds bool) {
	switch condition.Kind() {
	case "parenthesized_expression":
		e.narrow(condition.First(), holds)
	case "not_operator":
		e.narrow(condition.First(), !holds)
	case "boolean_operator":
		if condition.Field("operator").Is("and") == holds {
			e.narrow(condition.Field("left"), holds)
			e.narrow(condition.Field("right"), holds)
		}
	case "call":
		subject := condition.Field("arguments").First()
		if holds && condition.Field("function").Is("isinstance") && subject.Kind() == "identifier" {
			e.Narrow(subject.View(), e.classes(subject.Next()))
		}
	}
}

// classes is the type that isinstance or except tests for.
func (e *extractor) classes(n node) expr {
	var types []expr
	for _, name := range alternatives(n, nil) {
		types = append(types, e.dottedAgain(name))
	}
	return e.Union(types...)
}

func (e *extractor) except(n node) {
	e.OpenBranch()
	for c := range n.Children() {
		switch {
		case c.Kind() == "as_pattern":
			e.value(c.First())
			e.assign(c.Field("alias").First(), e.Instance(e.classes(c.First())), node{})
		case c.FieldName() == "alias":
			e.assign(c, e.Instance(e.classes(c.Prev())), node{})
		default:
			e.statement(c)
		}
	}
	e.Close()
}

func (e *extractor) with(n node) {
	enter := "__enter__"
	if n.FirstToken().Kind() == "async" {
		enter = "__aenter__"
	}
	for item := range n.Find("with_clause").Children() {
		value := item.First()
		for value.Kind() == "parenthesized_expression" {
			value = value.First()
		}
		if value.Kind() != "as_pattern" {
			e.value(value)
			continue
		}
		entered := e.Call(e.Member(e.value(value.First()), enter))
		e.assign(value.Field("alias").First(), entered, node{})
	}
	e.statement(n.Field("body"))
}

func (e *extractor) match(n node) {
	var subject expr
	for s := range n.Fields("subject") {
		subject = e.value(s)
	}
	name := n.Field("subject")
	if name.Next().FieldName() == "subject" {
		name, subject = node{}, unknown
	}
	for clause := range n.Field("body").Children() {
		e.OpenBranch()
		for c := range clause.Children() {
			if c.Kind() != "case_pattern" {
				e.statement(c)
			} else if typ := e.pattern(c, subject); name.Kind() == "identifier" {
				e.Narrow(name.View(), typ)
			}
		}
		e.Close()
	}
}

// pattern binds the names that a case captures from value, and returns the class that it matches.
func (e *extractor) pattern(n node, value expr) expr {
	switch n.Kind() {
	case "case_pattern":
		return e.pattern(n.First(), value)
	case "union_pattern":
		var types []expr
		for c := range n.Children() {
			types = append(types, e.pattern(c, value))
		}
		return e.Union(types...)
	case "as_pattern":
		typ := e.pattern(n.First(), value)
		e.bind(n.Last().View(), facts.Binding{Type: typ, Value: value})
		return typ
	case "class_pattern":
		typ := e.dottedName(n.First())
		for c := n.First().Next(); c.OK(); c = c.Next() {
			if k := c.First(); k.Kind() == "keyword_pattern" {
				e.pattern(k.First().Next(), e.Member(e.Instance(typ), k.First().View()))
			} else {
				e.pattern(c, unknown)
			}
		}
		return typ
	case "dotted_name", "splat_pattern":
		if n.Count() > 1 {
			e.dottedName(n)
		} else {
			e.bind(n.First().View(), facts.Binding{Value: value})
		}
	default:
		for c := range n.Children() {
			e.pattern(c, unknown)
		}
	}
	return unknown
}

func (e *extractor) dottedName(n node) expr {
	x := e.Ref(n.Line(), e.Name(n.First().View()))
	for part := n.First().Next(); part.OK(); part = part.Next() {
		x = e.Ref(part.Line(), e.Member(x, part.View()))
	}
	return x
}

// bind gives name a meaning in the scope where an assignment to it lands.
func (e *extractor) bind(name string, b facts.Binding) {
	b.Name = name
	switch v := e.frame.variables[name]; {
	case v.global:
		e.BindIn(facts.TopLevel, b)
	case v.nonlocal:
		e.Assign(name, b.Value)
	case e.frame.inFunction() && v.typ != unknown && b.Type == unknown && b.Def == 0:
		b.Value = e.All(b.Value, e.Instance(v.typ))
		fallthrough
	default:
		e.Bind(b)
	}
}

// assignment reads "a = b = value" and "a: T = value".
func (e *extractor) assignment(n node) expr {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	statement := n.Parent()
	for statement.Kind() == "assignment" {
		statement = statement.Parent()
	}
	if left.Is("__all__") && e.frame.kind == facts.Module {
		e.exportList(right)
		return unknown
	}
	isAlias := strings.HasSuffix(annotation.View(), "TypeAlias")
	var def int32
	if left.Kind() == "identifier" {
		if def = e.variableDef(statement, left); def != 0 {
			defer e.Within(e.Within(def))
		}
	}
	var typ, value expr
	switch {
	case isAlias:
		value = e.annotation(right)
	case e.frame.kind == facts.Module && left.Kind() == "identifier":
		typ, value = e.annotation(annotation), e.tableValue(left, right)
	default:
		typ, value = e.annotation(annotation), e.value(right)
	}
	if !annotation.OK() {
		typ = e.typeComment(statement)
	}
	if e.frame.kind == facts.Module && left.Kind() == "subscript" && lastName(right) != "" {
		e.Register(n.Line(), e.dottedAgain(left.Field("value")), value)
	}

	owner, name := e.variable(left)
	if owner == nil {
		e.assign(left, value, statement)
		return value
	}
	if v, empty := owner.variables[name], emptyContainer(right); typ != unknown || empty != v.empty {
		if typ != unknown {
			v.typ = typ
		}
		v.empty = empty
		owner.set(name, v)
	}
	if b := (facts.Binding{Name: name, Def: def, Type: typ, Value: value}); left.Kind() == "identifier" {
		e.bind(name, b)
	} else {
		e.reference(left)
		e.BindIn(owner.scope, b)
	}
	return value
}

// variable returns the frame that holds x or self.x, or nil for any other target.
func (e *extractor) variable(n node) (owner *frame, name string) {
	switch {
	case n.Kind() == "identifier":
		return e.frame, n.View()
	case n.Kind() == "attribute" && e.frame.self != "" && n.First().Is(e.frame.self):
		return e.frame.class, lastName(n)
	}
	return nil, ""
}

// variableDef makes a definition of the first assignment to a name of a module or class.
func (e *extractor) variableDef(statement, name node) int32 {
	if e.frame.inFunction() || !statement.OK() {
		return 0
	}
	v := e.frame.variables[name.View()]
	if v.def == 0 {
		d := variableHeader(statement, name, facts.Variable)
		if e.frame.kind == facts.Class {
			d.Flags = facts.Field
		}
		v.def = e.Def(d)
		e.frame.set(name.View(), v)
	}
	return v.def
}

// assign binds the names in target. With a statement, those of a module or class become definitions.
func (e *extractor) assign(target node, value expr, statement node) {
	switch target.Kind() {
	case "identifier":
		e.bind(target.View(), facts.Binding{Def: e.variableDef(statement, target), Value: value})
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list":
		i := 0
		for part := range target.Children() {
			e.assign(part, e.Pick(value, i), statement)
			if i++; strings.HasPrefix(part.View(), "*") {
				value = unknown
			}
		}
	case "list_splat_pattern", "list_splat":
		e.assign(target.First(), unknown, statement)
	case "parenthesized_expression":
		e.assign(target.First(), value, statement)
	case "subscript":
		e.value(target)
		e.fill(target.Field("value"), "dict", value)
	default:
		e.value(target)
		if owner, name := e.variable(target); owner != nil {
			e.BindIn(owner.scope, facts.Binding{Name: name, Value: value})
		}
	}
}

func emptyContainer(n node) string {
	switch n.View() {
	case "[]", "list()", "deque()", "collections.deque()":
		return "list"
	case "{}", "dict()", "OrderedDict()", "collections.OrderedDict()":
		return "dict"
	case "set()":
		return "set"
	}
	return ""
}

// fill gives a container that began empty and untyped the type of what is put in it.
func (e *extractor) fill(target node, kind string, item expr) {
	owner, name := e.variable(target)
	if owner == nil || item == unknown {
		return
	}
	if v := owner.variables[name]; v.empty == kind && v.typ == unknown {
		filled := e.Instance(e.container(kind, unknown, e.TypeOf(item)))
		if owner.inFunction() {
			e.Assign(name, filled)
		} else {
			e.BindIn(owner.scope, facts.Binding{Name: name, Def: v.def, Value: filled})
		}
	}
}

// tableValue reads the value of a module's variable, registering the functions that it lists.
func (e *extractor) tableValue(name, value node) expr {
	switch value.Kind() {
	case "list", "tuple", "set", "dictionary", "expression_list":
	default:
		if !value.Field("function").Is("dict") {
			return e.value(value)
		}
	}
	e.table = e.Name(name.View())
	defer func() { e.table = unknown }()
	return e.value(value)
}
