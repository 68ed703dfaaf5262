//go:build !unix

package session

import "time"

type nearby struct{}

func (nearby) stat(path string) (int64, time.Time, bool) { return statFile(path) }

func (nearby) close() {}
