// Package scala extracts the facts of Scala files.
package scala

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "scala", Extensions: []string{".scala"}}}
