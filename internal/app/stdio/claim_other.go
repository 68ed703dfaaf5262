//go:build !unix

package stdio

import "os"

// ClaimStdout returns standard output, and points os.Stdout at standard error.
func ClaimStdout() *os.File {
	out := os.Stdout
	os.Stdout = os.Stderr
	return out
}

// ClaimStdin returns standard input.
func ClaimStdin() *os.File { return os.Stdin }
