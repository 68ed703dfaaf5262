package mcp

import (
	"context"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ops"
)

// confine keeps the session operations to the agents' own logs. On the command
// line they read any path; the other operations read only what is indexed.
func confine(_ context.Context, repo *lode.Repo, op ops.Op, given map[string]any) error {
	if op.Name == "session list" {
		given["workspace"] = repo.Root()
	}
	if id, _ := given["session"].(string); strings.ContainsAny(id, `/\.`) {
		return ops.Usagef("session is an id, not a path; the list and search actions give ids")
	}
	return nil
}
