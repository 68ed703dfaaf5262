//go:build unix

package stdio

import (
	"os"

	"golang.org/x/sys/unix"
)

// ClaimStdout returns the only way left to write to standard output. Whatever
// else prints there, from Go, C or a child process, goes to standard error.
func ClaimStdout() *os.File {
	fd, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil || unix.Dup2(2, 1) != nil {
		return os.Stdout
	}
	return os.NewFile(uintptr(fd), "stdout")
}

// ClaimStdin returns standard input. A pipe or socket is read through Go's poller, so that the thread which
// receives a request also answers it. That saves a twentieth of a warm call.
func ClaimStdin() *os.File {
	info, err := os.Stdin.Stat()
	// A terminal is shared with the shell, which must find it as it was.
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 || unix.SetNonblock(0, true) != nil {
		return os.Stdin
	}
	return os.NewFile(0, "stdin")
}
