package resolve

import (
	"slices"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
)

// A Linker turns the marks of one file of the repository into edges, after its sites are resolved.
type Linker func(*Context)

// WithLinker sets the linker of a new Resolver, and returns that.
func (r *Resolver) WithLinker(link Linker) *Resolver {
	r.linker = link
	return r
}

// A Context is what a Linker may know. Every question that it asks of other
// files is noted, so its edges are found anew when an answer changes. The lines
// of other files' marks are no part of an answer, and must not decide an edge.
type Context struct{ r *run }

// A Mark is a facts.Mark with its file.
type Mark struct {
	facts.Mark
	File File
}

// Node is the definition in which the mark stands.
func (m *Mark) Node() Node { return Node{m.File, m.From} }

func markKey(key string) facts.Key { return facts.Key(space(inMarks).named(key)) }

func (s *summer) answerMarks() {
	for i := range s.Sites {
		if site := &s.Sites[i]; site.Kind == facts.Marked {
			s.answer(markKey(s.MarkKey(site)), mix(s.def(site.From), s.expr(site.Expr)))
		}
	}
}

func (r *run) linkMarks() {
	isMark := func(s facts.Site) bool { return s.Kind == facts.Marked }
	if r.linker != nil && r.root.file.InRepo() && slices.ContainsFunc(r.root.Sites, isMark) {
		r.linker(&Context{r})
	}
}

// File is the file that is being linked.
func (c *Context) File() File { return c.r.root.file }

// Path is relative to the file's corpus.
func (c *Context) Path(f File) string { return c.r.u.Path(f) }

// Def describes a definition, without its signature and doc comment.
func (c *Context) Def(n Node) *facts.Def { return &c.r.load(n.File).Defs[n.Def] }

// Own lists the marks with that key in the file that is being linked.
func (c *Context) Own(key string) []Mark { return appendMarks(nil, c.r.root, key) }

// Marks lists the repository's marks with that key, by path and then in the order of their making.
func (c *Context) Marks(key string) []Mark {
	var marks []Mark
	for _, f := range c.r.providers(Repo, markKey(key)) {
		marks = appendMarks(marks, c.r.load(f), key)
	}
	return marks
}

func appendMarks(marks []Mark, u *unit, key string) []Mark {
	for _, m := range u.Marks(key) {
		marks = append(marks, Mark{m, u.file})
	}
	return marks
}

// Settings lists what the repository's files have Set under key, in path order.
func (c *Context) Settings(key string) []lang.Setting {
	p := project{r: c.r.Resolver, corpus: Repo}
	settings := p.Settings(key)
	c.r.asked.add(p.asked...)
	return settings
}

// IsSet reports whether any file of the repository has Set key.
func (c *Context) IsSet(key string) bool { return len(c.r.providers(Repo, settingKey(key))) > 0 }

// Add gives the file an edge. A plain reference on that line to the same definition gives way to it.
func (c *Context) Add(e Edge) {
	if e.Kind != facts.Unbound {
		c.r.edges = slices.DeleteFunc(c.r.edges, func(old Edge) bool {
			return old.Kind == facts.Reference && old.Line == e.Line && old.To == e.To
		})
	}
	c.r.edges = append(c.r.edges, e)
}

// NewContext returns a Context that has no file of its own, for one goroutine.
func (r *Resolver) NewContext() *Context {
	run := newRun(r)
	const noFile = -1
	run.root = &unit{File: &facts.File{}, file: File{Corpus: Repo, ID: noFile}}
	return &Context{run}
}

// A Value is what an expression of a mark means. The zero Value is unknown, and every method accepts it.
type Value struct {
	c *Context
	// unit is where the expression stands, whose language decides what a member is.
	unit  *unit
	hits  []hit
	value *value
}

// Eval evaluates the Ref of a field of one of f's marks.
func (c *Context) Eval(f File, x facts.Expr) Value {
	if x == facts.Unknown {
		return Value{}
	}
	u := c.r.load(f)
	defer c.r.visit(u)()
	v := Value{c: c, unit: u, value: c.r.value(u, x, asValue)}
	if u.names(x) {
		v.hits = c.r.meaning(u, x, asValue).hits
	}
	return v
}

// visit lets the run evaluate by the rules of u, until the result is called. Unless u is
// the run's own file, the root becomes a copy of it, so that what is read of u is noted.
func (r *run) visit(u *unit) (leave func()) {
	root, asker := r.root, r.asker
	if u != root {
		standIn := *u
		r.root = &standIn
	}
	r.asker, r.steps = u, 0
	return func() { r.root, r.asker = root, asker }
}

// Known reports whether anything is known of the value.
func (v Value) Known() bool { return v.value != nil || len(v.hits) > 0 }

// Member is v.name.
func (v Value) Member(name string) Value {
	if v.value == nil {
		return Value{}
	}
	r := v.c.r
	defer r.visit(v.unit)()
	hits := r.memberMeaning(v.unit, v.value, wordOf(name), asValue).hits
	return Value{c: v.c, unit: v.unit, hits: hits, value: r.valueOfHits(hits, asValue)}
}

// Method is Member, but where v is a class it is that of an instance, if there is one.
func (v Value) Method(name string) Value {
	if v.value.is(kindMeta) {
		instance := Value{c: v.c, unit: v.unit, value: v.value.args[0]}
		if method := instance.Member(name); method.Known() {
			return method
		}
	}
	return v.Member(name)
}

// Call is the result of calling v without arguments, if it is a function, and otherwise v, as in a template.
func (v Value) Call() Value {
	if !v.value.is(kindFunc) {
		return v
	}
	defer v.c.r.visit(v.unit)()
	return Value{c: v.c, unit: v.unit, value: v.c.r.result(v.value, nil, nil)}
}

// Elem is what a loop over v yields.
func (v Value) Elem() Value {
	if v.value == nil {
		return Value{}
	}
	defer v.c.r.visit(v.unit)()
	return Value{c: v.c, unit: v.unit, value: each(v.value, v.c.r.elem)}
}

// Targets lists the definitions that v names, where edges to it should lead.
func (v Value) Targets() []Node {
	hits := v.hits
	if len(hits) == 1 && hits[0].value.is(kindModule) {
		defer v.c.r.visit(v.unit)()
		hits = v.c.r.moduleValueHits(hits[0].value)
	}
	var nodes []Node
	for _, h := range definitions(slices.Clone(hits)) {
		if n, ok := h.target(); ok {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Class is the definition of the class that v is, or is an instance of.
func (v Value) Class() (Node, bool) {
	instance := v.value
	if instance.is(kindMeta) {
		instance = instance.args[0]
	}
	if !instance.is(kindInstance) {
		return Node{}, false
	}
	class := instance.class
	h := hit{unit: class.unit, def: class.unit.Scopes[class.scope].Def}
	return h.target()
}
