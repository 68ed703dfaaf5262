// Package cfamily extracts the facts of C and C++ files.
package cfamily

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "c", Extensions: []string{".c", ".h"}}}
