// Package all is the table of languages.
package all

import (
	"slices"

	"github.com/lode/lode/internal/lang"
	"github.com/lode/lode/internal/lang/bash"
	"github.com/lode/lode/internal/lang/cfamily"
	"github.com/lode/lode/internal/lang/csharp"
	"github.com/lode/lode/internal/lang/golang"
	"github.com/lode/lode/internal/lang/java"
	"github.com/lode/lode/internal/lang/kotlin"
	"github.com/lode/lode/internal/lang/lua"
	"github.com/lode/lode/internal/lang/markdown"
	"github.com/lode/lode/internal/lang/php"
	"github.com/lode/lode/internal/lang/python"
	"github.com/lode/lode/internal/lang/ruby"
	"github.com/lode/lode/internal/lang/rust"
	"github.com/lode/lode/internal/lang/scala"
	"github.com/lode/lode/internal/lang/typescript"
)

// Languages is the table.
var Languages = lang.Table(slices.Concat(
	bash.Languages,
	cfamily.Languages,
	csharp.Languages,
	golang.Languages,
	java.Languages,
	kotlin.Languages,
	lua.Languages,
	markdown.Languages,
	php.Languages,
	python.Languages,
	ruby.Languages,
	rust.Languages,
	scala.Languages,
	typescript.Languages,
))
