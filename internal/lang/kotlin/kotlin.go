// Package kotlin extracts the facts of Kotlin files.
package kotlin

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "kotlin", Extensions: []string{".kt", ".kts"}}}
