package session

import (
	"path"
	"slices"
	"strings"
)

// shellTouches reads the plainest shell commands for the files they print,
// write, move or remove. Anything with variables or wildcards is left out.
func shellTouches(command string) []Touch {
	if at := strings.Index(command, patchStart); at >= 0 {
		return patchTouches(command[at:])
	}
	var out []Touch
	dir := ""
	for command != "" {
		var c simpleCommand
		c, command = nextCommand(command)
		if len(c.words) == 2 && c.words[0] == "cd" {
			dir = Resolve(dir, c.words[1])
		}
		for _, t := range c.touches() {
			if t.Path == "" || t.Path == "-" || strings.HasPrefix(t.Path, "/dev/") || strings.ContainsAny(t.Path, "$*?`{(\n") {
				continue
			}
			if t.Path = Resolve(dir, t.Path); t.Op == Rename {
				t.Old = Resolve(dir, t.Old)
			}
			out = append(out, t)
		}
	}
	return out
}

type simpleCommand struct {
	words   []string
	output  string // where standard output goes
	appends bool
	heredoc string
}

func (c *simpleCommand) touches() []Touch {
	if len(c.words) == 0 {
		return nil
	}
	words := c.words
	if len(words) > 1 && words[0] == "git" && (words[1] == "mv" || words[1] == "rm") {
		words = words[1:]
	}
	name := path.Base(words[0])
	var operands []string
	for _, w := range words[1:] {
		if !strings.HasPrefix(w, "-") && strings.Trim(w, "+0123456789") != "" {
			operands = append(operands, w)
		}
	}
	var out []Touch
	each := func(op Op, paths []string) {
		for _, p := range paths {
			out = append(out, Touch{Op: op, Path: p})
		}
	}
	switch name {
	case "cat", "head", "tail", "nl", "bat", "less":
		each(Read, operands)
	case "sed":
		op := Read
		if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-i") || w == "--in-place" }) {
			op = Change
		}
		if len(operands) > 1 {
			each(op, operands[len(operands)-1:])
		}
	case "tee":
		each(Change, operands)
	case "rm":
		each(Delete, operands)
	case "mv":
		if len(operands) == 2 {
			out = append(out, Touch{Op: Rename, Old: operands[0], Path: operands[1]})
		}
	}
	switch {
	case c.output == "":
	case name != "cat" || c.heredoc == "":
		each(Change, []string{c.output})
	case c.appends:
		out = append(out, Touch{Op: Replace, Path: c.output, New: c.heredoc})
	default:
		out = append(out, Touch{Op: Write, Path: c.output, New: c.heredoc})
	}
	return out
}

// nextCommand splits off the first simple command of a script.
func nextCommand(script string) (c simpleCommand, rest string) {
	for script != "" {
		var word string
		switch ch := script[0]; {
		case ch == ' ' || ch == '\t':
			script = script[1:]
		case strings.IndexByte("\n;|&", ch) >= 0:
			return c, script[1:]
		case ch == '#':
			_, rest, _ = strings.Cut(script, "\n")
			return c, rest
		case strings.HasPrefix(script, "<<"):
			word, script = nextWord(strings.TrimLeft(script, "<- "))
			line, body, _ := strings.Cut(script, "\n")
			if text, after, ok := strings.Cut("\n"+body+"\n", "\n"+word+"\n"); ok {
				c.heredoc, script = strings.TrimPrefix(text+"\n", "\n"), line+"\n"+after
			} else {
				script = line
			}
		case ch == '<':
			_, script = nextWord(strings.TrimLeft(script, "< "))
		case strings.HasPrefix(script, "2>"), strings.HasPrefix(script, ">&"):
			_, script = nextWord(strings.TrimLeft(script[2:], ">& "))
		case ch == '>':
			c.appends = strings.HasPrefix(script, ">>")
			c.output, script = nextWord(strings.TrimLeft(script, "> "))
		default:
			word, script = nextWord(script)
			c.words = append(c.words, word)
		}
	}
	return c, ""
}

func nextWord(script string) (word, rest string) {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(script); i++ {
		switch ch := script[i]; {
		case quote != 0 && ch == quote:
			quote = 0
		case ch == '\\' && quote != '\'' && i+1 < len(script):
			if i++; script[i] != '\n' {
				b.WriteByte(script[i])
			}
		case quote != 0:
			b.WriteByte(ch)
		case ch == '\'' || ch == '"':
			quote = ch
		case strings.IndexByte(" \t\n;|&<>", ch) >= 0:
			return b.String(), script[i:]
		default:
			b.WriteByte(ch)
		}
	}
	return b.String(), ""
}
