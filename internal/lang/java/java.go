// Package java extracts the facts of Java files.
package java

import "github.com/lode/lode/internal/lang"

// Languages are this package's lines in the table of languages.
var Languages = []*lang.Language{{Name: "java", Extensions: []string{".java"}}}
