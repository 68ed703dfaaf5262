package orm

import (
	"path"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/framework"
	"github.com/lode/lode/internal/analysis/framework/code"
)

// A string names a model to avoid an import. So Python's model classes are enrolled by their bare names,
// in a registry for their file, one for their app, and one for all.
const allModels = "models"

func modelsOfFile(file string) string { return allModels + " in " + file }

func modelsOfApp(label string) string { return allModels + " of " + label }

// appLabel is the last part of a folder's path or of a module's name, a "models" aside.
func appLabel(folder string) string { return path.Base(strings.TrimSuffix(folder, "/models")) }

func enrollModel(f *framework.File, class *code.Node) {
	if class.Enclosing(code.Class, code.Func) != nil {
		return
	}
	model := facts.Binding{Name: class.Text, Value: f.Name(class.Text)}
	f.Enroll(modelsOfFile(f.Path), model)
	// The models in a migration of Alembic are its own copies.
	if !f.Mentions("down_revision") {
		f.Enroll(modelsOfApp(appLabel(path.Dir(f.Path))), model)
		f.Enroll(allModels, model)
	}
}

// modelNamed is the class that a name or a string such as "shop.Order" means.
func modelNamed(f *framework.File, n *code.Node) facts.Expr {
	if !n.Is(code.String) {
		return f.Ref(n)
	}
	if n.Text == "self" {
		return f.This()
	}
	qualifier, name := path.Split(strings.ReplaceAll(n.Text, ".", "/"))
	var nearest facts.Expr
	if qualifier == "" {
		nearest = f.All(f.Registry(modelsOfFile(f.Path)), f.Registry(modelsOfApp(appLabel(path.Dir(f.Path)))))
	} else {
		nearest = f.Registry(modelsOfApp(appLabel(path.Clean(qualifier))))
	}
	model := f.Member(f.All(nearest, f.Registry(allModels)), name)
	f.Site(facts.Reference, n.Line, model)
	return model
}
