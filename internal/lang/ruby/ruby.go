// Package ruby extracts the facts of Ruby files.
package ruby

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "ruby", Extensions: []string{".rb"}}}
