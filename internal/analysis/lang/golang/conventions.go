package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/base/lazy"
)

var conventions = lang.Conventions{
	Initializer:        "init",
	ImplicitInterfaces: true,
	VariablesOfType:    variablesOfType,
	AssertsInterface:   func(line string) bool { return importedAssertion().MatchString(line) },
	StandardMethod:     standardMethod,
	FolderIsModule:     true,
	ImportedStem:       importedStem,
	ShortName:          withoutMajorVersion,
	ProgramPackage:     "main",
	UsedByConvention:   usedByConvention,
	SetsUpFolder:       setsUpPackage,
	BenchmarkPrefix:    "Benchmark",
}

var (
	importedAssertion = lazy.Regexp(`^(var )?_ +\w+\.\w+ += `)
	assignment        = lazy.Regexp(`(\w+)(?:, \w+)* :?= `)
	// typedName matches "x T", "x *T" and "x pkg.T".
	typedName = lazy.Regexp(`(\w+) \*?(?:\w+\.)?(\w+)(?:[,)]| =|$)`)
)

func variablesOfType(line, typeName string) []string {
	var names []string
	if match := assignment().FindStringSubmatch(line); match != nil {
		names = append(names, match[1])
	}
	for _, match := range typedName().FindAllStringSubmatch(line, -1) {
		if match[2] == typeName {
			names = append(names, match[1])
		}
	}
	return names
}

// optionalMethods are those that the standard library or GORM looks for, besides the standard ones.
var optionalMethods = []string{
	"Is", "As", "GoString", "Timeout", "Temporary", "Header", "WriteString", "Push", "Pop", "Set", "Open",
	"Stat", "ReadDir", "LogValue", "IsZero", "TableName",
}

// usedByConvention includes the constants of an iota list, each of which gives the next its value.
func usedByConvention(_ string, d *facts.Def) bool {
	if d.Kind == facts.Method {
		return slices.Contains(optionalMethods, d.Name)
	}
	isCounted := strings.Contains(d.Signature, "iota") || !strings.Contains(d.Signature, "=")
	return strings.HasPrefix(d.Signature, "const ") && isCounted
}

func setsUpPackage(_, name string) bool { return name == "TestMain" || name == "init" }

func standardMethod(name string) bool {
	switch name {
	case "ServeHTTP", "RoundTrip", "String", "Error", "Unwrap", "Format", "Read", "Write", "Close",
		"Len", "Less", "Swap", "Scan", "Value",
		"Flush", "Hijack", "WriteHeader", "ReadFrom", "WriteTo", "ReadAt", "Seek":
		return true
	}
	return strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal")
}

// importedStem passes over a path of one part, which is the standard library's.
func importedStem(spec string, members []string) string {
	if !strings.Contains(spec, "/") || len(members) > 0 {
		return ""
	}
	return path.Base(spec)
}

// withoutMajorVersion drops the version from a dotted name: code calls the package chi/v5 chi.
func withoutMajorVersion(dotted string) string {
	isVersion := func(part string) bool {
		number, ok := strings.CutPrefix(part, "v")
		return ok && number != "" && strings.Trim(number, "0123456789") == ""
	}
	return strings.Join(slices.DeleteFunc(strings.Split(dotted, "."), isVersion), ".")
}
