// Package python extracts the facts of Python files.
package python

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "python", Extensions: []string{".py", ".pyi"}}}
