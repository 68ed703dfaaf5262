// Package lua extracts the facts of Lua files.
package lua

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "lua", Extensions: []string{".lua"}}}
