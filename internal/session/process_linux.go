package session

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// processStart reports whether a process runs, and since when if that can be told.
func processStart(pid int) (time.Time, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return time.Time{}, !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
	}
	// The command's name, in brackets, can hold spaces; state is the field after it.
	const startField, ticksPerSecond = 19, 100
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var system syscall.Sysinfo_t
	if len(fields) <= startField || syscall.Sysinfo(&system) != nil {
		return time.Time{}, true
	}
	ticks, _ := strconv.ParseInt(fields[startField], 10, 64)
	age := time.Duration(system.Uptime)*time.Second - time.Duration(ticks/ticksPerSecond)*time.Second
	return time.Now().Add(-age), fields[0] != "Z"
}
