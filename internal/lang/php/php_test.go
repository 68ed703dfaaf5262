package php

import (
	"testing"

	"github.com/lode/lode/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, Languages, "testdata/*.txtar") }
