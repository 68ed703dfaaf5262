// Package golang extracts the facts of Go files.
package golang

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "go", Extensions: []string{".go"}}}
