//go:build !linux && !darwin && !windows

package session

import (
	"errors"
	"syscall"
	"time"
)

// processStart reports whether a process runs. Since when is not known here.
func processStart(pid int) (time.Time, bool) {
	return time.Time{}, !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
