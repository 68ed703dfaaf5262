// Package markdown extracts the facts of Markdown files.
package markdown

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "markdown", Extensions: []string{".md"}}}
