// Package rust extracts the facts of Rust files.
package rust

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "rust", Extensions: []string{".rs"}}}
