package ops

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/lists"
)

const (
	// maxFoldedNumbers is the most lines of a file that a folded list gives by number. It counts more.
	maxFoldedNumbers = 3
	// filesPerLine divides a folded list, so that a budget can cut it.
	filesPerLine = 8
)

// A fold gathers sites that are named without their text. Its files keep the order in which they first appear.
type fold struct {
	sites int
	paths []string
	lines map[string][]int
}

func foldOf(refs []lode.Ref) *fold {
	f := new(fold)
	for i := range refs {
		f.add(&refs[i])
	}
	return f
}

func (f *fold) add(ref *lode.Ref) {
	if f.lines == nil {
		f.lines = map[string][]int{}
	}
	if !f.hasFile(ref.Path) {
		f.paths = append(f.paths, ref.Path)
	}
	f.lines[ref.Path] = append(f.lines[ref.Path], ref.Line)
	f.sites++
}

func (f *fold) hasFile(path string) bool { return f.lines[path] != nil }

// files describes each file, given its distinct lines in order.
func (f *fold) files(describe func(path string, lines []int) string) []string {
	return lists.Map(f.paths, func(path string) string {
		return describe(path, slices.Compact(slices.Sorted(slices.Values(f.lines[path]))))
	})
}

// write names every file: "Tests: a.py:3,9, b.py (12)".
func (f *fold) write(p *render.Page, title string) { listText(p, title, f.files(foldedFile)) }

func foldedFile(path string, lines []int) string {
	if len(lines) > maxFoldedNumbers {
		return fmt.Sprintf("%s (%d)", path, len(lines))
	}
	return withLineNumbers(path, lines)
}

// withLineNumbers is "a.py:3,9".
func withLineNumbers(path string, lines []int) string {
	return path + ":" + strings.Join(lists.Map(lines, strconv.Itoa), ",")
}

func listText(p *render.Page, title string, entries []string) {
	start := title + ":"
	for row := range slices.Chunk(entries, filesPerLine) {
		files := strings.Join(row, ", ")
		p.Row(files, "%s %s", start, files)
		start = ""
	}
}

// skippedText names the files that hold a name although they are not indexed, or their folder if they are many.
func skippedText(p *render.Page, refs []lode.Ref) {
	var entries []string
	for _, group := range lists.GroupBy(refs, func(ref lode.Ref) string { return ref.Skipped }) {
		files := foldOf(group).files(foldedFile)
		if len(files) > filesPerLine {
			files = []string{fmt.Sprintf("%s (%d files)", group[0].Skipped, len(files))}
		}
		entries = append(entries, files...)
	}
	listText(p, "Not indexed", entries)
}
