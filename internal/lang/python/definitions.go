package python

import (
	"path"
	"strings"

	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/syntax"
)

// header describes the function or class n. outer is n with its decorators.
func header(n, outer node, kind facts.Kind) facts.Def {
	name, body := n.Field("name"), n.Field("body")
	comment, start := syntax.Doc(outer)
	d := facts.Def{
		Name: name.Text(), Signature: syntax.Signature(n, body), Doc: docstring(body),
		Start: start, Line: name.Line(), End: n.EndLine(), Kind: kind,
	}
	if d.Doc == "" {
		d.Doc = comment
	}
	return d
}

func (e *extractor) class(n, outer node) {
	def := e.Def(header(n, outer, facts.Class))
	from := e.Within(def)
	groups := e.decorators(outer)
	params := e.openTypeParams(n.Field("type_parameters"))
	type base struct {
		line int32
		typ  expr
	}
	var bases []base
	for arg := range n.Field("superclasses").Children() {
		generic := arg
		var args []expr
		if arg.Kind() == "subscript" {
			generic = arg.Field("value")
			for item := range arg.Fields("subscript") {
				args = append(args, e.annotation(item))
			}
		}
		switch lastName(generic) {
		case "":
			e.value(generic)
		case "Protocol":
			e.DefAt(def).Flags |= facts.Interface
			fallthrough
		case "Generic":
			params = append(args, params...)
		case "object":
		default:
			typ := e.named(generic)
			if len(args) > 0 {
				typ = e.Apply(typ, args...)
			}
			bases = append(bases, base{nameLine(generic), typ})
			params = append(params, args...)
		}
	}
	e.OpenClass(def)
	for _, p := range params {
		e.UseTypeParam(p)
	}
	for _, b := range bases {
		e.Base(b.line, b.typ)
	}
	e.frame = &frame{outer: e.frame, kind: facts.Class, scope: e.Scope()}
	e.statement(n.Field("body"))
	e.frame = e.frame.outer
	class := e.Close()
	e.closeTypeParams(n.Field("type_parameters"))
	e.register(groups, def, class)
	e.Within(from)
	e.bind(n.Field("name").View(), facts.Binding{Def: def, Value: class})
}

// openTypeParams declares the T of "def f[T: Bound]" in a block of its own.
func (e *extractor) openTypeParams(list node) (params []expr) {
	if !list.OK() {
		return nil
	}
	e.OpenBlock()
	for p := range list.Children() {
		name, bound := p.First(), unknown
		if name.Kind() == "constrained_type" {
			name, bound = name.First(), e.annotation(name.Last())
		}
		params = append(params, e.TypeParam(strings.TrimLeft(name.View(), "*"), bound))
	}
	return params
}

func (e *extractor) closeTypeParams(list node) {
	if list.OK() {
		e.Close()
	}
}

// traits are what a function's decorators make of it.
type traits struct {
	static, classMethod, getter, setter bool
	declaration, contextManager         bool
	// fixture is the name under which pytest offers the function's result.
	fixture string
	// patched are the classes that fastcore attaches the function to.
	patched []node
}

func traitsOf(n, outer node) (t traits) {
	for d := outer.First(); d.Kind() == "decorator"; d = d.Next() {
		callee, args := d.First(), node{}
		if callee.Kind() == "call" {
			callee, args = callee.Field("function"), callee.Field("arguments")
		}
		switch name := lastName(callee); name {
		case "staticmethod":
			t.static = true
		case "classmethod":
			t.classMethod = true
		case "setter", "deleter":
			t.setter = true
		case "overload", "abstractmethod":
			t.declaration = t.declaration || name == "overload" || isEmpty(n.Field("body"))
		case "contextmanager", "asynccontextmanager":
			t.contextManager = true
		case "fixture":
			if t.fixture = literal(keyword(args, "name")); t.fixture == "" {
				t.fixture = n.Field("name").View()
			}
		case "patch", "patch_to":
			// unittest.mock's patch takes its target by position.
			if first := args.First(); name == "patch_to" {
				t.patched = alternatives(first, nil)
			} else if callee.Kind() == "identifier" && (!first.OK() || first.Kind() == "keyword_argument") {
				t.patched = alternatives(n.Field("parameters").First().Field("type"), nil)
			}
			t.getter = t.getter || keyword(args, "as_prop").Is("True")
			t.classMethod = t.classMethod || keyword(args, "cls_method").Is("True")
		default:
			t.getter = t.getter || name == "reify" || strings.HasSuffix(name, "property") || strings.HasSuffix(name, "Property")
		}
	}
	return t
}

// isEmpty reports whether a body holds only a docstring, pass, "..." or raise.
func isEmpty(body node) bool {
	for s := range body.Children() {
		if kind := s.First().Kind(); s.Kind() != "pass_statement" && s.Kind() != "raise_statement" &&
			(s.Kind() != "expression_statement" || kind != "string" && kind != "ellipsis") {
			return false
		}
	}
	return true
}

// alternatives appends the dotted names in "A", "A | B" or "(A, B)".
func alternatives(n node, list []node) []node {
	switch n.Kind() {
	case "identifier", "attribute":
		return append(list, n)
	case "type", "tuple", "list", "union_type", "binary_operator", "parenthesized_expression":
		for c := range n.Children() {
			list = alternatives(c, list)
		}
	}
	return list
}

func keyword(args node, name string) node {
	for arg := range args.Children() {
		if arg.Kind() == "keyword_argument" && arg.Field("name").Is(name) {
			return arg.Field("value")
		}
	}
	return node{}
}

func (e *extractor) function(n, outer node) {
	t := traitsOf(n, outer)
	d := header(n, outer, facts.Function)
	class := e.frame
	if len(t.patched) > 0 {
		d.Owner = strings.Clone(lastName(t.patched[0]))
		e.OpenExtension(e.named(t.patched[0]), d.Owner)
		class = &frame{kind: facts.Class, scope: e.Scope()}
	}
	if class.kind == facts.Class {
		d.Kind = facts.Method
		t.classMethod = t.classMethod || d.Name == "__new__" || d.Name == "__init_subclass__" || d.Name == "__class_getitem__"
	} else {
		class = nil
	}
	d.Flags = e.functionFlags(n, &d, &t)
	def := e.Def(d)
	from := e.Within(def)
	groups := e.decorators(outer)
	fn := e.callable(n, def, class, &t)
	if class == nil && t.fixture == "" && !d.Is(facts.Test) {
		e.register(groups, def, fn)
	}

	binding := facts.Binding{Name: d.Name, Def: def, Value: fn}
	if t.setter {
		binding.Value = unknown
	}
	if class != nil && (t.getter || t.setter) {
		binding.Flags = facts.Getter
	}
	for i, target := range t.patched {
		if i > 0 {
			e.OpenExtension(e.named(target), lastName(target))
		}
		e.Bind(binding)
		e.Close()
		e.Site(facts.Patch, target.Line(), e.named(target))
	}
	e.Within(from)
	if len(t.patched) == 0 {
		e.bind(d.Name, binding)
	}
	switch {
	case t.fixture != "":
		e.Bind(facts.Binding{Name: fixturePrefix + t.fixture, Value: e.DefValue(def, fn), Flags: facts.Internal})
	case class != nil && d.Name == "__await__":
		e.BindIn(class.scope, facts.Binding{Name: awaited, Value: e.Member(e.Call(fn), returned)})
	}
}

func (e *extractor) functionFlags(n node, d *facts.Def, t *traits) (flags facts.Flags) {
	if n.FirstToken().Kind() == "async" {
		flags |= facts.Async
	}
	if t.declaration {
		flags |= facts.Declaration
	}
	if d.Kind == facts.Method && (t.static || t.classMethod) {
		flags |= facts.Static
	}
	if d.Kind == facts.Method && d.Name == "__init__" {
		flags |= facts.Constructor
	}
	if e.isTest && t.fixture == "" && !e.frame.inFunction() && strings.HasPrefix(d.Name, "test") {
		flags |= facts.Test
	}
	return flags
}

type parameter struct {
	name   string
	typ    expr
	flags  facts.ParamFlags
	splat  string // the container that a starred parameter is
	source node
}

// parameters evaluates annotations and defaults, which belong to the enclosing scope.
func (e *extractor) parameters(list node, params []parameter) []parameter {
	for n := range list.Children() {
		p, name := parameter{source: n}, n
		switch n.Kind() {
		case "keyword_separator", "positional_separator":
			continue
		case "default_parameter", "typed_default_parameter":
			p.flags = facts.Optional
			e.value(n.Field("value"))
			name = n.First()
		case "typed_parameter":
			name = n.First()
		}
		switch name.Kind() {
		case "list_splat_pattern":
			name, p.flags, p.splat = name.First(), facts.Variadic, "list"
		case "dictionary_splat_pattern":
			name, p.flags, p.splat = name.First(), facts.Variadic, "dict"
		}
		p.name, p.typ = name.View(), e.annotation(n.Field("type"))
		params = append(params, p)
	}
	return params
}

func (e *extractor) declare(p parameter) {
	e.Param(p.name, p.typ, p.flags)
	switch {
	case p.splat != "":
		e.Bind(facts.Binding{Name: p.name, Type: e.container(p.splat, unknown, p.typ)})
	case p.typ != unknown:
		e.frame.set(p.name, variable{typ: p.typ})
	}
}

// callable reads a function's parameters, result and body. class is set for a method.
func (e *extractor) callable(n node, def int32, class *frame, t *traits) expr {
	list := n.Field("parameters")
	inner := &frame{outer: e.frame, kind: facts.Function, self: e.frame.self, class: e.frame.class}
	hasReceiver := class != nil && !t.static && list.First().OK() && !strings.HasPrefix(list.First().View(), "*")

	typeParams := e.openTypeParams(n.Field("type_parameters"))
	if hasReceiver && len(t.patched) == 0 {
		e.frame.selfType = receiverVariable(list.First().Field("type"), n.Field("return_type"))
	}
	var buffer [8]parameter
	params := e.parameters(list, buffer[:0])
	result := e.annotation(n.Field("return_type"))
	e.frame.selfType = ""
	d := *e.DefAt(def)
	if !n.Field("return_type").OK() && strings.Contains(d.Doc, "type") {
		result = e.documentedTypes(d.Doc, params)
	}

	e.OpenFunc(def)
	e.frame = inner
	for _, p := range typeParams {
		e.UseTypeParam(p)
	}
	for i, p := range params {
		if i == 0 && hasReceiver {
			self := e.ThisOf(class.scope)
			if t.classMethod {
				self = e.Meta(self)
			}
			inner.self, inner.class = p.name, class
			e.Bind(facts.Binding{Name: p.name, Value: self})
			continue
		}
		if p.name == inner.self {
			inner.self = ""
		}
		e.declare(p)
	}
	if hasReceiver && len(params) > 0 {
		params = params[1:]
	}
	if len(params) > 0 && (t.fixture != "" || d.Is(facts.Test)) {
		e.useFixtures(params, t.fixture)
	}
	e.statement(n.Field("body"))
	e.result(result, t)
	e.frame = inner.outer
	fn := e.Close()
	e.closeTypeParams(n.Field("type_parameters"))
	return fn
}

// result sets the function's result. That of a coroutine is its awaited value,
// since awaiting something that is not awaitable gives the thing itself.
func (e *extractor) result(declared expr, t *traits) {
	yields := e.frame.yields
	if len(yields) == 0 && !t.contextManager {
		e.Result(declared)
		return
	}
	if declared == unknown {
		declared = e.Apply(e.Builtin("Generator"), e.TypeOf(e.Union(yields...)))
	}
	switch yielded := e.TypeOf(e.Elem(e.Instance(declared))); {
	case t.contextManager:
		e.Result(e.Apply(e.Builtin("ContextManager"), yielded))
	case t.fixture != "":
		e.Result(yielded)
	default:
		e.Result(declared)
	}
}

// receiverVariable is the T of "def f(self: T) -> T" and "def f(cls: type[T]) -> T".
func receiverVariable(receiver, result node) string {
	name := strings.Trim(receiver.View(), `"'`)
	if kind, inner, ok := strings.Cut(name, "["); ok && strings.HasSuffix(strings.ToLower(kind), "type") {
		name = strings.Trim(inner, `]"'`)
	}
	if name != "" && name == strings.Trim(result.View(), `"'`) {
		return name
	}
	return ""
}

// fixturePrefix keeps the names of pytest's fixtures apart from those of code.
const fixturePrefix = "fixture "

// useFixtures finds the fixtures that pytest passes for params: in the class, the
// file or a conftest.py above it. A fixture that asks for its own name means an outer one.
func (e *extractor) useFixtures(params []parameter, own string) {
	function, file := e.Scope(), path.Base(e.path)
	e.OpenBlock()
	for up := strings.Count(e.path, "/"); up > 0 || up == 0 && file != "conftest.py"; up-- {
		e.Star(e.Import(strings.Repeat(".", up+1)+"conftest"), false)
	}
	e.OpenBlock()
	e.Star(e.Import("."+strings.TrimSuffix(file, ".py")), false)
	e.Star(e.This(), false)
	for _, overriding := range []bool{false, true} {
		for _, p := range params {
			if p.flags != 0 || overriding != (p.name == own) {
				continue
			}
			fixture := e.Ref(p.source.Line(), e.Name(fixturePrefix+p.name))
			if p.typ == unknown {
				e.BindIn(function, facts.Binding{Name: p.name, Value: e.Call(fixture)})
			}
		}
		e.Close()
	}
}

// A group is an object that a decorator may register its definition with.
type group struct {
	line   int32
	object expr
}

func (e *extractor) decorators(outer node) (groups []group) {
	for d := outer.First(); d.Kind() == "decorator"; d = d.Next() {
		name := d.First()
		var x expr
		if name.Kind() == "call" {
			_, x = e.call(name)
			name = name.Field("function")
		} else {
			x = e.named(name)
		}
		e.Site(facts.Decorator, nameLine(name), x)
		if name.Kind() == "attribute" {
			x = e.dottedAgain(name.Field("object"))
		}
		groups = append(groups, group{d.Line(), x})
	}
	return groups
}

func (e *extractor) register(groups []group, def int32, value expr) {
	for _, g := range groups {
		e.Register(g.line, g.object, e.DefValue(def, value))
	}
}

// typeAlias reads "type Name[T] = value".
func (e *extractor) typeAlias(n node) {
	name := n.Field("left").First()
	var list node
	if name.Kind() == "generic_type" {
		name, list = name.First(), name.Last()
	}
	if name.Kind() != "identifier" {
		// The grammar also reads "type(x).y = z" as an alias.
		for c := range n.Children() {
			e.value(c)
		}
		return
	}
	def := e.Def(variableHeader(n, name, facts.Type))
	from := e.Within(def)
	params := e.openTypeParams(list)
	value := e.Generic(e.annotation(n.Field("right")), params...)
	e.closeTypeParams(list)
	e.Within(from)
	e.bind(name.View(), facts.Binding{Def: def, Value: value})
}

// maxValue is the longest assignment whose signature shows the value.
const maxValue = 100

func variableHeader(statement, name node, kind facts.Kind) facts.Def {
	doc, start := syntax.Doc(statement)
	if below := stringStatement(statement.Next()); below != "" {
		doc = below
	}
	d := facts.Def{Name: name.Text(), Doc: strings.TrimPrefix(doc, ": "), Start: start, Line: name.Line(), End: statement.EndLine(), Kind: kind}
	if value := statement.First().Field("right"); value.OK() && statement.End()-statement.Start() > maxValue {
		d.Signature = syntax.Signature(statement, value) + " …"
	} else {
		d.Signature = syntax.Signature(statement, node{})
	}
	return d
}
