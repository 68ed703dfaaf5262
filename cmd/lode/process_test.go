//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestClosedPipeEndsQuietly(t *testing.T) {
	_, command := project(t)
	r, w, err := os.Pipe()
	check(t, err)
	check(t, r.Close())
	cmd := command("lode", "symbols", "*")
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = w, &stderr
	if err := cmd.Run(); err != nil || strings.Contains(stderr.String(), "pipe") {
		t.Errorf("%v: %s", err, &stderr)
	}
}

func TestWatchReportsEditsUntilInterrupted(t *testing.T) {
	root, command := project(t)
	cmd := command("lode", "watch")
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	lines := bufio.NewReader(out)
	expect := func(want string) {
		t.Helper()
		if line, err := lines.ReadString('\n'); !strings.Contains(line, want) {
			t.Fatalf("got %q, %v; want %q", line, err, want)
		}
	}
	expect("Indexed")
	check(t, os.WriteFile(filepath.Join(root, "new.py"), []byte("def added(): pass\n"), 0o644))
	expect("(1 parsed)")
	check(t, cmd.Process.Signal(syscall.SIGINT))
	check(t, cmd.Wait())
}

// The input stays open, as it does when another child of the client holds the pipe.
func TestServersEndWithTheirParent(t *testing.T) {
	for _, server := range []string{"mcp", "daemon"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			_, command := project(t)
			in, hold, err := os.Pipe()
			check(t, err)
			defer func() { _ = hold.Close() }()
			out, w, err := os.Pipe()
			check(t, err)
			parent := command("sh", "-c", "lode "+server+"; :")
			parent.Stdin, parent.Stdout = in, w
			check(t, parent.Start())
			check(t, w.Close())
			_, err = hold.WriteString("{}\n")
			check(t, err)
			_, err = bufio.NewReader(out).ReadString('\n')
			check(t, err)
			check(t, parent.Process.Kill())
			_ = parent.Wait()
			_, err = io.ReadAll(out) // returns once the server has gone
			check(t, err)
		})
	}
}
