//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB is a process's largest resident size. On Linux it is never less than this program's own.
func peakMB(p *os.ProcessState) float64 {
	usage, ok := p.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	} else if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}
