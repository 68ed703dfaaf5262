// Package impact finds the definitions that a change touches, what reaches
// them, and the tests among those.
package impact

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/calls"
	"github.com/lode/lode/internal/facts"
	"github.com/lode/lode/internal/gitcmd"
	"github.com/lode/lode/internal/lang"
	"github.com/lode/lode/internal/source"
)

// Changes are the differences between a commit and the indexed files.
type Changes struct {
	Added, Modified []calls.Node
	Removed         []Removal
	// Opaque lists the changed files that are not code, or not indexed.
	Opaque []string
}

// A Removal is a definition that the commit had. A renamed one is removed and added.
type Removal struct {
	Name, Path string
	Line       int32
	// Users are the sites that meant it and are still there. Their To is unset.
	Users []User
}

// A User is a site that meant a removed definition.
type User struct {
	calls.Edge
	// Broken is false if the site now means another definition of the same name.
	Broken bool
}

// A version is a file's text with its definitions.
type version struct {
	lines []string
	defs  []facts.Def
}

// Since compares the index of the folder root with the commit at which HEAD left base.
// It compares definitions and not lines, so code that only moved within its file has not changed.
func Since(ctx context.Context, g *calls.Graph, root, base string) (*Changes, error) {
	commit, err := gitcmd.Commit(ctx, root, base)
	if err != nil {
		return nil, err
	}
	if fork, err := gitcmd.Run(ctx, root, "merge-base", commit, "HEAD"); err == nil {
		commit = strings.TrimSpace(string(fork))
	}
	files, err := changedFiles(ctx, root, commit)
	if err != nil {
		return nil, err
	}
	c, old := &Changes{}, newPast(g)
	for batch := range slices.Chunk(files, 256) {
		blobs, err := readBlobs(ctx, root, batch)
		if err != nil {
			return nil, err
		}
		for i, file := range batch {
			c.compare(g, old, file, blobs[i])
		}
	}
	c.Removed = old.removals()
	return c, ctx.Err()
}

type changedFile struct {
	// blob names the file's content in the commit, and is empty if it was not there.
	path, blob string
	deleted    bool
}

// changedFiles may list a file whose times alone have changed.
func changedFiles(ctx context.Context, root, commit string) ([]changedFile, error) {
	diff, err := gitcmd.Run(ctx, root, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := gitcmd.Run(ctx, root, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var files []changedFile
	for record := range slices.Chunk(strings.Split(string(diff), "\x00"), 2) {
		// :old-mode new-mode old-blob new-blob status
		if fields := strings.Fields(record[0]); len(record) == 2 && len(fields) == 5 {
			file := changedFile{path: record[1], deleted: fields[4] == "D"}
			if strings.HasPrefix(fields[0], ":100") {
				file.blob = fields[2]
			}
			files = append(files, file)
		}
	}
	for path := range strings.SplitSeq(string(untracked), "\x00") {
		if path != "" {
			files = append(files, changedFile{path: path})
		}
	}
	slices.SortStableFunc(files, func(a, b changedFile) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(files, func(a, b changedFile) bool { return a.path == b.path }), nil
}

// readBlobs gives nil for a file that the commit lacks or that is too large to have been indexed.
func readBlobs(ctx context.Context, root string, files []changedFile) ([][]byte, error) {
	blobs := make([][]byte, len(files))
	wanted := make([]int, 0, len(files))
	for i, f := range files {
		if f.blob != "" {
			wanted = append(wanted, i)
		}
	}
	for _, mode := range []string{"--batch-check", "--batch"} {
		if len(wanted) == 0 {
			break
		}
		var names []byte
		for _, i := range wanted {
			names = append(append(names, files[i].blob...), '\n')
		}
		out, err := gitcmd.RunInput(ctx, root, names, "cat-file", mode)
		if err != nil {
			return nil, err
		}
		asked := wanted
		wanted = nil
		for _, i := range asked {
			header, rest, _ := bytes.Cut(out, []byte("\n"))
			size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
			switch out = rest; {
			case err != nil || mode == "--batch" && size >= len(rest):
				return nil, fmt.Errorf("git lacks the earlier content of %s; is this a partial clone?", files[i].path)
			case mode == "--batch":
				blobs[i], out = rest[:size], rest[size+1:]
			case size <= source.MaxSize:
				wanted = append(wanted, i)
			}
		}
	}
	return blobs, nil
}

// parse reads an earlier file as the indexer would have. The facts are nil if it has none.
func parse(langs lang.Table, path string, raw []byte) (src []byte, l *lang.Language, f *facts.File) {
	src = source.Text(raw)
	var err error
	if l = langs.Detect(path, src); l != nil && l.Prepare != nil {
		src, err = l.Prepare(src)
	}
	if err == nil {
		src, err = source.Decode(src)
	}
	if err == nil && raw != nil && l != nil && l.Extract != nil {
		f, _ = l.Extract(path, src)
	}
	return src, l, f
}

func (c *Changes) compare(g *calls.Graph, old *past, file changedFile, blob []byte) {
	oldSrc, l, oldFacts := parse(g.Langs, file.path, blob)
	f, indexed := g.FileAt(0, file.path)
	var before, after version
	if indexed {
		src, err := g.Source(f)
		if err == nil && blob != nil && bytes.Equal(src, oldSrc) {
			return
		}
		l, after = g.Langs.Named(g.Lang(f)), version{strings.Split(string(src), "\n"), g.Facts(f).Defs}
	} else if !file.deleted {
		// It is left out of the index, so its definitions are not gone.
		oldFacts, l = nil, nil
	}
	if oldFacts != nil {
		before = version{strings.Split(string(oldSrc), "\n"), oldFacts.Defs}
	}
	earlier := old.add(f, indexed, file.path, l, oldFacts, before.lines)
	if l == nil || l.Prose || l.Extract == nil {
		c.Opaque = append(c.Opaque, file.path)
		return
	}
	was, is := before.ownText(), after.ownText()
	for i := range before.defs {
		if d := &before.defs[i]; is[d.Qualified()] == nil && !d.Is(facts.Local) {
			earlier.gone = append(earlier.gone, int32(i))
		}
	}
	rebound := reboundNames(was[""], is[""])
	for i, d := range after.defs {
		name, n := d.Qualified(), calls.Node{File: f, Def: int32(i)}
		switch {
		case !stands(&d):
		case i == 0:
			if !slices.Equal(statements(was[""]), statements(is[""])) {
				c.Modified = append(c.Modified, n)
			}
		case was[name] == nil:
			c.Added = append(c.Added, n)
		case !slices.Equal(was[name], is[name]) || mentions(is[name], rebound):
			c.Modified = append(c.Modified, n)
		}
	}
}

// stands reports whether a definition's text is its own, and not part of its parent's.
func stands(d *facts.Def) bool { return d.Kind != facts.Variable || !d.Is(facts.Local) }

// ownText gives each qualified name the lines of its definitions, less blank
// ones and those of the definitions inside them. A name that exists has a non-nil entry.
func (v version) ownText() map[string][]string {
	text := map[string][]string{}
	inner := make([][]*facts.Def, len(v.defs))
	for i := range v.defs {
		if d := &v.defs[i]; i > 0 && stands(d) {
			inner[d.Parent] = append(inner[d.Parent], d)
		}
	}
	for i := range v.defs {
		d := &v.defs[i]
		own := append(text[d.Qualified()], "")
		children := inner[i]
		for line := max(d.Start, 1); line <= d.End && int(line) <= len(v.lines); line++ {
			for len(children) > 0 && children[0].End < line {
				children = children[1:]
			}
			nested := len(children) > 0 && children[0].Start <= line && (i == 0 || line != d.Line)
			if s := strings.TrimRight(v.lines[line-1], " \t"); s != "" && !nested {
				own = append(own, s)
			}
		}
		text[d.Qualified()] = own
	}
	return text
}
