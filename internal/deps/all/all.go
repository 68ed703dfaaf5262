// Package all lists the ecosystems.
package all

import (
	"github.com/lode/lode/internal/deps"
	"github.com/lode/lode/internal/deps/cargo"
	"github.com/lode/lode/internal/deps/golang"
	"github.com/lode/lode/internal/deps/maven"
	"github.com/lode/lode/internal/deps/npm"
	"github.com/lode/lode/internal/deps/python"
)

// Ecosystems is the table of everything that lode can find installed.
var Ecosystems = deps.Table{
	cargo.Ecosystem,
	golang.Ecosystem,
	maven.Ecosystem,
	npm.Ecosystem,
	python.Ecosystem,
}
