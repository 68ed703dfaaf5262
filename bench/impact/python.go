package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed functions.py
var listFunctions string

type pythonProject struct{ dir, python string }

func (p pythonProject) functions() (all []function, err error) {
	out, err := run(p.dir, nil, p.python, "-W", "ignore", "-c", listFunctions)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	err = json.Unmarshal(out, &all)
	return all, err
}

// pytest keeps compiled files out of the project's status, and puts the copy before any installed version.
func (p pythonProject) pytest(args ...string) ([]byte, error) {
	env := []string{
		"PYTHONPATH=" + filepath.Join(p.dir, "src") + string(os.PathListSeparator) + p.dir,
		"PYTHONPYCACHEPREFIX=" + filepath.Join(p.dir, ".git", "pycache"),
	}
	return run(p.dir, env, p.python, append([]string{"-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider"}, args...)...)
}

// tests counts a parametrised function once, and only if all its cases pass.
func (p pythonProject) tests() (all []test, err error) {
	out, _ := p.pytest("-rpfE")
	failed := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		line, _, _ = strings.Cut(line, "[")
		words := strings.Fields(line)
		if len(words) < 2 || !strings.Contains(words[1], "::") {
			continue
		}
		parts := strings.Split(words[1], "::")
		if t := (test{parts[0], parts[len(parts)-1], words[1]}); words[0] != "PASSED" {
			failed[t.id] = true
		} else if !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no test passed:\n%s", out)
	}
	return slices.DeleteFunc(all, func(t test) bool { return failed[t.id] }), nil
}

func (p pythonProject) fails(tests []test) bool {
	args := []string{"-x"}
	for _, t := range tests {
		args = append(args, t.id)
	}
	_, err := p.pytest(args...)
	return err != nil
}
