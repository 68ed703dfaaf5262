package lode

import (
	"context"
	"errors"
)

// A ContextRequest is a search.
type ContextRequest struct {
	// Query is plain text, with optional filters such as path:api/* or package:httpx.
	Query string
	Limit int
	// NoRepo and NoEnv leave out the repository and the installed packages.
	NoRepo, NoEnv bool
	// NoGraph leaves out the results' GraphFields.
	NoGraph bool
	// Mode is "auto" (or empty), "hybrid", "lexical" or "semantic".
	Mode string
	// Budget is the number of tokens that the results' content may take; 0 is the default.
	Budget  int
	Explain bool
}

// Context searches by keywords and by meaning.
func (r *Repo) Context(_ context.Context, _ ContextRequest) (List[Result], error) {
	return List[Result]{}, errors.ErrUnsupported
}
