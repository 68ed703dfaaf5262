package facts

import "slices"

// The methods below tell queries how something was written, which edges do not keep.

// Decorators lists the decorators of a definition, named as in the source.
func (l *Links) Decorators(def int32) []string {
	var names []string
	for _, site := range l.Sites {
		if site.Kind == Decorator && site.From == def && site.Name != 0 {
			names = append(names, l.Names[site.Name])
		}
	}
	return names
}

// BaseNames lists the last names of the supertypes that a class declares. A base that a call makes has the name "".
func (l *Links) BaseNames(class int32) []string {
	var names []string
	for _, site := range l.Sites {
		if site.Kind == Inherits && site.From == class {
			names = append(names, l.lastName(site.Expr))
		}
	}
	isComputed := func(base Expr) bool { return l.Nodes[base].Op == OpTypeOf }
	for _, scope := range l.Scopes {
		if scope.Kind == ClassScope && scope.Def == class && slices.ContainsFunc(l.List(scope.Bases), isComputed) {
			names = append(names, "")
		}
	}
	return names
}

// IsGetter reports whether a function is read as a property.
func (l *Links) IsGetter(def int32) bool {
	return slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Def == def && e.Flags&Getter != 0 })
}

// CallsWithoutDispatch reports whether a line uses a method through super, or through the name of its class.
func (l *Links) CallsWithoutDispatch(line int32, class, method string) bool {
	return slices.ContainsFunc(l.Sites, func(site Site) bool {
		member := &l.Nodes[l.Subject(site.Expr)]
		if site.Line != line || member.Op != OpMember || l.Names[member.Name] != method {
			return false
		}
		return l.Nodes[member.X].Op == OpSuper || l.lastName(member.X) == class
	})
}

// Subject is what the expression of a site names, without arguments or type arguments.
func (l *Links) Subject(x Expr) Expr {
	if n := &l.Nodes[x]; n.Op == OpCall {
		x = n.X
	}
	for {
		switch n := &l.Nodes[x]; n.Op {
		case OpApply, OpInstance, OpMeta, OpLocal:
			x = n.X
		default:
			return x
		}
	}
}

// lastName is the name with which a path ends, or "" for any other expression.
func (l *Links) lastName(x Expr) string {
	switch n := &l.Nodes[x]; n.Op {
	case OpName, OpMember:
		return l.Names[n.Name]
	case OpApply, OpMeta:
		return l.lastName(n.X)
	}
	return ""
}

// maxImportSteps bounds ImportPath, since aliases may name each other in a ring.
const maxImportSteps = 16

// ImportPath follows x through the file's Aliases to an import, and lists the members that are read from it.
func (l *Links) ImportPath(x Expr, aliases []Expr) (spec string, members []string, ok bool) {
	// Most paths lead to no import, so this stays on the stack.
	read := make([]string, 0, maxImportSteps)
	for range maxImportSteps {
		switch n := &l.Nodes[x]; n.Op {
		case OpImport:
			slices.Reverse(read)
			return l.Names[n.Name], append(members, read...), true
		case OpMember:
			read = append(read, l.Names[n.Name])
			x = n.X
		case OpVia:
			x = n.X
		case OpName:
			x = aliases[n.Name]
		default:
			return "", nil, false
		}
	}
	return "", nil, false
}

// Aliases gives, for each of Names, what the top level first binds to it without defining it, or Unknown.
func (l *Links) Aliases() []Expr {
	aliases := slices.Repeat([]Expr{Unknown}, len(l.Names))
	for _, e := range slices.Backward(l.Entries) {
		if e.Scope == int32(TopLevel) && e.Def == 0 {
			aliases[e.Name] = e.Value
		}
	}
	return aliases
}

// BindsAtTopLevel reports whether the file gives a name a meaning.
func (l *Links) BindsAtTopLevel(name string) bool {
	return slices.ContainsFunc(l.Entries, func(e Entry) bool {
		return e.Scope == int32(TopLevel) && l.Names[e.Name] == name
	})
}
