package orm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework"
	"github.com/lode/lode/internal/analysis/framework/code"
)

// statement serves a select, a legacy query and the result of running either, since one leads to the other.
var statement = finders{
	one: "first one one_or_none get get_or_404 first_or_404 scalar scalar_one scalar_one_or_none",
	many: "where filter filter_by order_by group_by limit offset join outerjoin options distinct " +
		"with_for_update scalars unique all fetchall",
}

func usesSQLAlchemy(f *framework.File) bool {
	return f.MentionsAny("sqlalchemy", "sqlalchemy.orm", "sqlalchemy.future", "sqlmodel", "flask_sqlalchemy") ||
		f.Mentions("db") && (f.MentionsAny("session", "Model") || bytes.Contains(f.Source, []byte("db.query(")))
}

func readSQLAlchemy(f *framework.File) {
	if !usesSQLAlchemy(f) {
		return
	}
	query := statement.queryClass(f)
	eachClass(f, func(class *code.Node) {
		if slices.ContainsFunc(class.Items, func(base *code.Node) bool { return base.Dotted() == "db.Model" }) {
			f.Bind(facts.Binding{Name: "query", Type: f.Apply(query, f.This())})
		}
		if isMapped(class) {
			enrollModel(f, class)
		}
		for _, member := range class.Body {
			if name, call := fieldOf(member); call.Name() == "relationship" {
				f.Bind(facts.Binding{Name: name, Type: relationship(f, query, member)})
			}
		}
	})
	for call := range f.Root().All(code.Call) {
		if result := sessionResult(f, query, call); result != facts.Unknown {
			f.SetResult(f.Ref(call), result)
		}
	}
}

// mappingSigns are the names of which one stands among the attributes of a class with a table.
var mappingSigns = []string{
	"__tablename__", "__table__", "__mapper_args__", "Column", "mapped_column", "Mapped", "relationship", "Relationship",
}

// isMapped tells a model from the schema of the same name that often stands beside it.
func isMapped(class *code.Node) bool {
	isSign := func(n *code.Node) bool { return slices.Contains(mappingSigns, n.Name()) }
	for _, member := range class.Body {
		if member.Is(code.Assign) && slices.ContainsFunc(slices.Collect(member.Descendants()), isSign) {
			return true
		}
	}
	return class.Get("table") != nil || extends(class, "Model")
}

func sessionResult(f *framework.File, query facts.Expr, call *code.Node) facts.Expr {
	receiver := strings.ToLower(call.Receiver().Name())
	onSession := strings.Contains(receiver, "session") || receiver == "db"
	first := call.Arg(0)
	namesModel := isClassName(first.Name()) && !first.Is(code.Call)
	switch name := call.Name(); {
	case namesModel && len(call.Items) == 1 && (name == "select" || name == "query" && onSession):
		return f.Instance(f.Apply(query, f.Ref(first)))
	case !onSession:
	case namesModel && (name == "get" || name == "get_one" || name == "get_or_404"):
		return f.Instance(f.Ref(first))
	case name == "exec" || name == "execute" || name == "scalars":
		return f.Ref(first)
	case name == "scalar":
		return f.Elem(f.Ref(first))
	}
	return facts.Unknown
}

func isClassName(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && name != strings.ToUpper(name)
}

var (
	collections = []string{"list", "List", "set", "Set", "WriteOnlyMapped", "DynamicMapped"}
	wrappers    = []string{"Mapped", "Optional", "None"}
)

// relationship is the type of such an attribute. Without an annotation, only the database knows if it is a list.
func relationship(f *framework.File, query facts.Expr, assignment *code.Node) facts.Expr {
	target := assignment.X.Arg(0)
	many := false
	for part := range assignment.Type.Descendants() {
		switch {
		case slices.Contains(collections, part.Text):
			many = true
		case target == nil && isClassName(part.Text) && !slices.Contains(wrappers, part.Text):
			target = part
		}
	}
	model := modelNamed(f, target)
	switch {
	case assignment.Type == nil:
		return f.All(model, f.Apply(query, model))
	case many:
		return f.Apply(query, model)
	}
	return model
}
