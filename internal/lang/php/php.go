// Package php extracts the facts of PHP files.
package php

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "php", Extensions: []string{".php"}}}
