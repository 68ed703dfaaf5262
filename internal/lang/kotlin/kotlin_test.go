package kotlin

import (
	"strings"
	"testing"

	"github.com/lode/lode/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, Languages, "testdata/*.txtar") }

func FuzzExtract(f *testing.F) {
	langtest.Seed(f, "testdata/*.txtar")
	f.Fuzz(func(t *testing.T, src string) { langtest.Survives(t, Languages, "a.kt", src) })
}

func TestDeepOrEndlessInput(t *testing.T) {
	for _, piece := range []string{"(", "{", "a<", "if (a) ", "!", `"${`, "a.", "@a ", "fun f() = ", "object : A by ", "a + ", "() -> ", "val a: (", "private "} {
		langtest.Survives(t, Languages, "a.kt", "val x = "+strings.Repeat(piece, 20000))
	}
}
