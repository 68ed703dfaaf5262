// Package typescript extracts the facts of TypeScript and JavaScript files.
package typescript

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "typescript", Extensions: []string{".ts", ".tsx"}}}
