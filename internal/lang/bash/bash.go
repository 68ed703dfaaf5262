// Package bash extracts the facts of Bash files.
package bash

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "bash", Extensions: []string{".sh", ".bash"}}}
