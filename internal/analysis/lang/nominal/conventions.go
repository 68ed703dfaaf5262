package nominal

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/analysis/lang"
	"github.com/lode/lode/internal/base/lazy"
)

// JVMConventions are shared by Java, Kotlin and Scala.
var JVMConventions = lang.Conventions{
	DecoratorFormat:  "@%s",
	PlainDecorators:  []string{"Override", "Deprecated", "SuppressWarnings"},
	UsedByConvention: usedByConvention,
	MustBeAssigned:   isBlankFinal,
}

// implicitMethods are called by the platform, by serialisation, or by Scala's syntax.
var implicitMethods = []string{
	"toString", "equals", "hashCode", "finalize", "clone", "readObject", "writeObject", "readResolve", "writeReplace",
	"apply", "unapply", "unapplySeq", "update", "map", "flatMap", "withFilter", "foreach",
}

// constraintElements are those that Bean Validation requires of an annotation.
var constraintElements = []string{"message", "groups", "payload"}

// accessor matches the methods of a bean, which templates, serialisers and Kotlin use under the property's name.
var accessor = lazy.Regexp(`^(get|set|is)[A-Z]`)

func usedByConvention(_ string, d *facts.Def) bool {
	isAccessor := d.Is(facts.Exported) && accessor().MatchString(d.Name)
	isConstraint := d.Is(facts.Declaration) && slices.Contains(constraintElements, d.Name)
	return d.Kind == facts.Method && (isAccessor || isConstraint || slices.Contains(implicitMethods, d.Name))
}

func isBlankFinal(signature string) bool {
	return slices.Contains(strings.Fields(signature), "final") && !strings.Contains(signature, "=")
}
