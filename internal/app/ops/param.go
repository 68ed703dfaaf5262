package ops

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/index/corpus"
)

// Type is what a Param holds.
type Type int

// The types.
const (
	String Type = iota
	// Words is a String that may come as several positional arguments, so that a query needs no quotes.
	Words
	// Int is a whole number, 0 or more.
	Int
	Bool
	// List is strings: all remaining positional arguments, or a flag's comma-separated values.
	List
)

// A Param is one argument of an operation.
type Param struct {
	// Name is the flag, with "-" between words. Callers may use "_" or any of the
	// Aliases. A Bool named "no-x" may also be given as x=false.
	Name    string
	Aliases []string
	// Short is a letter that stands for a switch on the command line.
	Short string
	Type  Type
	// Help is a phrase in lower case. Value names a flag's value in it, such as "GLOB".
	Help, Value string
	// Default is a string or an int.
	Default any
	// Choices are the only values allowed, if there are any.
	Choices []string
	// MaxBytes replaces the usual limit on a value's length. Words have their operation's own.
	MaxBytes int
	// A Positional parameter is required unless it is Optional; a flag only if it is Required.
	Positional, Optional, Required bool
	// Hidden keeps a parameter out of the help; it is there for other tools' scripts.
	Hidden bool
}

// arg is a required positional argument.
func arg(name string, t Type, help string, aliases ...string) Param {
	return Param{Name: name, Type: t, Help: help, Aliases: aliases, Positional: true}
}

func boolFlag(name, help string) Param { return Param{Name: name, Type: Bool, Help: help} }

func stringFlag(name, value, help string) Param { return Param{Name: name, Value: value, Help: help} }

func intFlag(name string, byDefault int, help string) Param {
	return Param{Name: name, Type: Int, Value: "N", Default: byDefault, Help: help}
}

// choiceFlag takes one of the choices, by default the first.
func choiceFlag(name, help string, choices ...string) Param {
	return Param{Name: name, Help: help, Default: choices[0], Choices: choices}
}

// limit is the --limit of an operation that answers with a list.
func limit(byDefault int) Param { return intFlag("limit", byDefault, "list at most N; 0 is all") }

// ignored accepts an argument of another tool that makes no difference here.
func ignored(name string, t Type) Param { return Param{Name: name, Type: t, Hidden: true} }

// Common are the parameters that every operation takes, unless it declares its own.
func Common() []Param {
	return []Param{
		{
			Name: "budget", Type: Int, Value: "TOKENS",
			Help: "cut the text to about this many tokens, naming what is left out; 0 is no limit",
		},
		ignored("limit", Int),
	}
}

// AllParams returns the operation's parameters, and those of Common that it lacks.
func (op Op) AllParams() []Param {
	all := slices.Clone(op.Params)
	for _, c := range Common() {
		if !slices.ContainsFunc(op.Params, func(p Param) bool { return p.AnswersTo(c.Name) }) {
			all = append(all, c)
		}
	}
	return all
}

// Takes reports whether the operation has a parameter by that name.
func (op Op) Takes(name string) bool {
	named := func(p Param) bool { return p.AnswersTo(name) }
	return slices.ContainsFunc(op.Params, named) || slices.ContainsFunc(Common(), named)
}

// AnswersTo reports whether name is the parameter's, or an alias.
func (p Param) AnswersTo(name string) bool {
	name = strings.ReplaceAll(name, "_", "-")
	return p.Name == name ||
		slices.ContainsFunc(p.Aliases, func(a string) bool { return strings.ReplaceAll(a, "_", "-") == name })
}

// Label is the parameter as the help writes it: "QUERY" or "--limit".
func (p Param) Label() string {
	if p.Positional {
		return strings.ToUpper(strings.ReplaceAll(p.Name, "-", "_"))
	}
	return "--" + p.Name
}

// Args are the checked arguments of one call, by their Params' names.
type Args struct{ given, defaults map[string]any }

func get[T any](a Args, name string) T {
	v, ok := a.given[name].(T)
	if !ok {
		v, _ = a.defaults[name].(T)
	}
	return v
}

// Str returns a String or Words argument.
func (a Args) Str(name string) string { return get[string](a, name) }

// Int returns an Int argument.
func (a Args) Int(name string) int { return get[int](a, name) }

// Bool returns a Bool argument.
func (a Args) Bool(name string) bool { return get[bool](a, name) }

// List returns a List argument.
func (a Args) List(name string) []string { return get[[]string](a, name) }

// Has reports whether the caller gave the argument.
func (a Args) Has(name string) bool { return a.given[name] != nil }

func (op Op) bind(given map[string]any) (Args, error) {
	params := op.AllParams()
	a := Args{map[string]any{}, map[string]any{}}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] == nil {
			continue
		}
		i := slices.IndexFunc(params, func(p Param) bool { return p.AnswersTo(key) })
		negated := i < 0
		if negated {
			i = slices.IndexFunc(params, func(p Param) bool { return p.Type == Bool && p.AnswersTo("no-"+key) })
		}
		if i < 0 {
			return a, Usagef("%s has no argument %q; it takes %s", op.Name, key, names(params))
		}
		v, err := params[i].convert(given[key])
		if err != nil {
			return a, err
		}
		if negated {
			v = !v.(bool)
		}
		a.given[params[i].Name] = v
	}
	for _, p := range params {
		a.defaults[p.Name] = p.Default
		needed := p.Required || p.Positional && !p.Optional
		if needed && (!a.Has(p.Name) || p.Type == List && len(a.List(p.Name)) == 0) {
			return a, Usagef("%s needs %s: %s", op.Name, p.Label(), p.Help)
		}
	}
	return a, nil
}

func names(params []Param) string {
	var list []string
	for _, p := range params {
		if !p.Hidden {
			list = append(list, strings.ReplaceAll(p.Name, "-", "_"))
		}
	}
	return strings.Join(list, ", ")
}

// convert is lenient about spelling, since models send "10" for 10 and "a" for ["a"].
func (p Param) convert(v any) (any, error) {
	text, isScalar := scalar(v)
	wrong := func(want string) error { return Usagef("%s takes %s, not %.60q", p.Label(), want, text) }
	var values []string
	switch p.Type {
	case Int:
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 || n > math.MaxInt32 {
			return nil, wrong("a whole number from 0 up")
		}
		return n, nil
	case Bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return nil, wrong("true or false")
		}
		return b, nil
	case List:
		var ok bool
		values, ok = p.list(v)
		if !ok {
			return nil, wrong("a list of strings")
		}
		v = values
	default:
		if !isScalar {
			return nil, wrong("a string")
		}
		values, v = []string{text}, text
	}
	for _, text = range values {
		if limit := cmp.Or(p.MaxBytes, corpus.MaxName); p.Type != Words && len(text) > limit {
			return nil, Usagef("%s takes at most %d bytes, not %d", p.Label(), limit, len(text))
		}
		if p.Choices != nil && !slices.Contains(p.Choices, text) {
			return nil, wrong("one of " + strings.Join(p.Choices, ", "))
		}
	}
	return v, nil
}

func scalar(v any) (string, bool) {
	switch v := v.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case string, int, bool:
		return fmt.Sprint(v), true
	}
	return fmt.Sprint(v), false
}

func (p Param) list(v any) ([]string, bool) {
	var items []string
	switch v := v.(type) {
	case string:
		items = []string{v}
	case []string:
		items = v
	case []any:
		for _, x := range v {
			s, ok := x.(string)
			if !ok {
				return nil, false
			}
			items = append(items, s)
		}
	default:
		return nil, false
	}
	if p.Positional {
		return items, true
	}
	out := []string{}
	for s := range strings.SplitSeq(strings.Join(items, ","), ",") {
		s = strings.TrimSpace(s)
		if s != "" {
			out = append(out, s)
		}
	}
	return out, true
}
