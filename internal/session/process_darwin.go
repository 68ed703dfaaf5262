package session

import (
	"time"

	"golang.org/x/sys/unix"
)

// processStart reports whether a process runs, and since when.
func processStart(pid int) (time.Time, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return time.Time{}, false
	}
	return time.Unix(info.Proc.P_starttime.Unix()), true
}
