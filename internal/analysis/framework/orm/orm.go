// Package orm gives models the members that their frameworks make at run time:
// finders, relations and scopes. Each file is one framework.
package orm

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework"
	"github.com/lode/lode/internal/analysis/framework/code"
)

const version = 3

// Frameworks are this package's lines in the table of frameworks.
var Frameworks = []*framework.Framework{
	{Name: "django models", Version: version, Families: []string{"python"}, Names: djangoNames, Read: readDjango},
	{Name: "django lookups", Version: version, Families: []string{"python"}, Read: readLookups},
	{Name: "sqlalchemy", Version: version, Families: []string{"python"}, Read: readSQLAlchemy},
	{Name: "active record", Version: version, Families: []string{"ruby"}, Names: recordNames, Read: readActiveRecord},
	{Name: "eloquent", Version: version, Families: []string{"php"}, Names: eloquentNames, Read: readEloquent},
}

// finders are the methods of a query, by what they give. Names are separated by spaces.
type finders struct {
	// one give a record, many another query, and pair a record and whether it is new.
	one, many, pair string
}

func (api finders) bind(f *framework.File, record, query facts.Expr) {
	for _, group := range []struct {
		names  string
		result facts.Expr
	}{{api.one, record}, {api.many, query}, {api.pair, f.Tuple(record, facts.Unknown)}} {
		method := f.Returning(group.result)
		for name := range strings.FieldsSeq(group.names) {
			f.Bind(facts.Binding{Name: name, Value: method})
		}
	}
	f.Bind(facts.Binding{Name: facts.ElemMember, Type: record})
}

// queryClass makes the generic class of the queries for a model.
func (api finders) queryClass(f *framework.File) facts.Expr {
	f.OpenClass(0)
	record := f.TypeParam("Record", facts.Unknown)
	api.bind(f, record, f.This())
	f.Bind(facts.Binding{Name: "__getitem__", Value: f.Returning(f.All(record, f.This()))}) // an index or a slice
	return f.Close()
}

// inherit gives the open class its finders, where a model's class also stands for its queries.
func (api finders) inherit(f *framework.File) {
	model := f.Scope()
	f.OpenClass(0)
	api.bind(f, f.This(), f.Meta(f.This()))
	f.BaseOf(model, 0, f.Close())
}

// extends reports whether one of a class's bases has one of the names.
func extends(class *code.Node, names ...string) bool {
	return slices.ContainsFunc(class.Items, func(base *code.Node) bool { return slices.Contains(names, base.Name()) })
}

// eachClass runs read inside each class that is a definition.
func eachClass(f *framework.File, read func(class *code.Node)) {
	for class := range f.Root().All(code.Class) {
		if def := f.DefOf(class); def != 0 {
			leave := f.Enter(def)
			read(class)
			leave()
		}
	}
}

// fieldOf returns the name and the call of "name = call(…)", and otherwise nothing.
func fieldOf(statement *code.Node) (name string, call *code.Node) {
	if !statement.Is(code.Assign) || len(statement.Items) != 1 || !statement.X.Is(code.Call) {
		return "", nil
	}
	return statement.Items[0].Name(), statement.X
}
