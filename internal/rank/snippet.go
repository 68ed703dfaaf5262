package rank

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/lode/lode/internal/text"
)

const (
	// gap stands where lines are left out.
	gap = "…"
	// maxLine is the most bytes of one line that a snippet shows.
	maxLine = 200
	// lineCost is what a line's number and end take.
	lineCost = 5
	// shortHeader is the most lines of a header that come before its body's.
	shortHeader = 3
)

// A Snippet is some lines of a file.
type Snippet struct {
	Text string
	// Lines has the number of each line of Text, and 0 for a gap.
	Lines []int
}

// A Place is where a hit lies: the whole definition, and the line of its name or 0.
type Place struct{ Start, Header, End int32 }

// Snippet shows a hit in about size bytes: the whole definition if that fits, else its
// header and the lines of the chunk that hold most of the query. A gap marks every cut.
func (r *Ranking) Snippet(src []byte, h Hit, def Place, size int) Snippet {
	lines := linesOf(src, def.Start, def.End)
	if len(lines) == 0 {
		return Snippet{}
	}
	index := func(line int32) int { return min(max(int(line-def.Start), 0), len(lines)-1) }
	shown := make([]bool, len(lines))
	show := func(i int) bool {
		if i < 0 || i >= len(lines) {
			return false
		}
		if cost := min(len(lines[i]), maxLine) + lineCost; !shown[i] && cost <= size {
			shown[i], size = true, size-cost
		}
		return shown[i]
	}
	first, last := index(h.Start), index(h.End)
	anchor, body := index(def.Header), 0
	if def.Header > 0 {
		body = headerEnd(lines, anchor) + 1
	}
	matches := r.matchingLines(lines, first, last, anchor, body)
	if def.Header == 0 {
		anchor = append(matches, first)[0]
	}
	size = max(size, min(len(lines[anchor]), maxLine)+lineCost)
	show(anchor)
	for _, i := range matches {
		show(i)
	}
	// What is left goes to the lines after those shown, then to those before, and last to a long list of parameters.
	edges := append(matches, anchor)
	if body-anchor > shortHeader {
		edges = append(slices.DeleteFunc(matches, func(i int) bool { return i >= anchor && i < body }), body-1)
	}
	grow := func(edges []int, step int) {
		for edges = slices.Clone(edges); len(edges) > 0; {
			going := edges[:0]
			for _, i := range edges {
				if show(i) && show(i+step) {
					going = append(going, i+step)
				}
			}
			edges = going
		}
	}
	grow(edges, 1)
	grow([]int{anchor}, 1)
	grow(append(edges, anchor), -1)
	return r.join(lines, shown, int(def.Start), anchor, def.Header > 0)
}

// linesOf returns lines start to end, without their trailing space.
func linesOf(src []byte, start, end int32) (lines [][]byte) {
	number := int32(0)
	for line := range bytes.Lines(src) {
		if number++; number > end {
			break
		} else if number >= start {
			lines = append(lines, bytes.TrimRight(line, " \t\r\n"))
		}
	}
	return lines
}

// headerEnd finds the line that closes the brackets which a header opens.
func headerEnd(lines [][]byte, header int) int {
	open := 0
	for i := header; i < len(lines); i++ {
		if open += bytes.Count(lines[i], []byte("(")) - bytes.Count(lines[i], []byte(")")); open <= 0 {
			return i
		} else if bytes.HasSuffix(lines[i], []byte("{")) { // a body within the brackets, as of a callback
			break
		}
	}
	return header
}

// matchingLines picks lines one by one, each for the terms that the header and those before it lack.
func (r *Ranking) matchingLines(lines [][]byte, first, last, header, body int) (picked []int) {
	var tokenizer text.Tokenizer
	var terms []text.Term
	held := func(line []byte) (set uint64) {
		terms = tokenizer.Append(terms[:0], line)
		for i, t := range r.terms {
			if slices.Contains(terms, t.Term) {
				set |= 1 << i
			}
		}
		return set
	}
	sets := make([]uint64, last-first+1)
	for i := range sets {
		sets[i] = held(lines[first+i])
	}
	covered := uint64(0)
	if body > 0 {
		covered = held(lines[header])
	}
	for len(picked) < 3 {
		best, most := -1, float32(0)
		for i, set := range sets {
			var gain float32
			for j, t := range r.terms {
				if set&^covered>>j&1 == 1 {
					gain += t.weight
				}
			}
			if first+i < body { // a doc comment or a parameter says less than the code
				gain /= 2
			}
			if gain > most {
				best, most = i, gain
			}
		}
		if best < 0 {
			break
		}
		picked, covered = append(picked, first+best), covered|sets[best]
	}
	return picked
}

func (r *Ranking) join(lines [][]byte, shown []bool, start, anchor int, hasHeader bool) Snippet {
	var s Snippet
	var out []byte
	add := func(line []byte, number int) {
		out, s.Lines = append(append(out, line...), '\n'), append(s.Lines, number)
	}
	for i := 0; i < len(lines); {
		if shown[i] {
			add(r.clip(lines[i]), start+i)
			i++
			continue
		}
		from, blank := i, true
		for ; i < len(lines) && !shown[i]; i++ {
			blank = blank && len(lines[i]) == 0
		}
		// A comment above the header is no part of the definition's stated lines.
		if above := hasHeader && from == 0 && i <= anchor; !blank && !above {
			add([]byte(gap), 0)
		}
	}
	s.Text = string(out[:len(out)-1])
	return s
}

// clip cuts a long line to the part around its first match.
func (r *Ranking) clip(line []byte) []byte {
	if len(line) <= maxLine {
		return line
	}
	from, lower := 0, bytes.ToLower(line)
	for _, t := range r.terms {
		if at := bytes.Index(lower, []byte(t.stem)); at >= 0 {
			if at > maxLine-len(t.stem)-20 {
				from = min(at-maxLine/4, len(line)-maxLine/2)
			}
			break
		}
	}
	to := min(from+maxLine-10, len(line))
	for from > 0 && !utf8.RuneStart(line[from]) {
		from--
	}
	for to < len(line) && !utf8.RuneStart(line[to]) {
		to--
	}
	var out []byte
	if from > 0 {
		out = append(out, gap...)
	}
	if out = append(out, line[from:to]...); to < len(line) {
		out = append(out, gap...)
	}
	return out
}
