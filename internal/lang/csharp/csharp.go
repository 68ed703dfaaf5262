// Package csharp extracts the facts of C# files.
package csharp

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "csharp", Extensions: []string{".cs"}}}
