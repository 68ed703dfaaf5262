package render

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"github.com/lode/lode/internal/text/format"
)

// Amounts in tokens.
const (
	// sentenceCost is kept free for the sentence on what was left out, without its labels.
	sentenceCost = 36
	// maxLabelsCost bounds those labels, which get a sixth of a small budget.
	maxLabelsCost = 100
	// leastClipped is the least that is worth showing of a line.
	leastClipped = 6
)

// fit returns the lines that fit in a budget, and a sentence on the rest.
func (p *Page) fit(budget int) (shown []line, leftOut string) {
	all := linesOf(p.items)
	if budget <= 0 || len(all) == 0 {
		return all, ""
	}
	room := float64(budget)
	notesCost := format.Tokens(strings.Join(p.notes, "\n"))
	total := cost(all) + notesCost
	if total <= room {
		return all, ""
	}
	labelsRoom := min(room/6, maxLabelsCost)
	if p.namesAll {
		labelsRoom = room / 2
	}
	spendable := room - notesCost - sentenceCost
	// Lines get whatever room the labels turn out not to need.
	_, rest := wholeItems(p.items, spendable-labelsRoom)
	_, labelsRoom = labels(rest, labelsRoom)
	shown, rest = wholeItems(p.items, spendable-labelsRoom)
	free := spendable - labelsRoom - cost(shown)

	var missing []string
	// Part of an item is worth showing only in place of a large gap.
	if len(rest) > 0 && (len(shown) == 0 || free > room/3) {
		if start, lost := startOf(rest[0], free); len(start) > 0 {
			shown = append(shown, start...)
			missing = lost
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		names, _ := labels(rest, labelsRoom)
		missing = append(missing, fmt.Sprintf("%d more%s", len(rest), names))
	}
	const sentence = "Left out: %s. A budget of %.0f shows all."
	return shown, fmt.Sprintf(sentence, strings.Join(missing, ", and "), math.Ceil(total))
}

// wholeItems returns the lines of the first items, as many as fit, and the other items.
func wholeItems(items []item, free float64) (shown []line, rest []item) {
	for i, it := range items {
		free -= cost(it.lines)
		if free < 0 {
			return shown, items[i:]
		}
		shown = append(shown, it.lines...)
	}
	return shown, nil
}

// startOf returns as much of an item as fits, and says what it lost.
func startOf(it item, free float64) (shown []line, lost []string) {
	for _, l := range it.lines {
		if l.tokens > free {
			break
		}
		shown = append(shown, l)
		free -= l.tokens
	}
	if len(shown) == 0 && free > leastClipped {
		first := it.lines[0]
		shown = append(shown, newLine(clip(first.text, free), first.heading))
		lost = append(lost, "the end of the last line")
	}
	if more := len(it.lines) - len(shown); more > 0 {
		lost = append(lost, format.Count(more, "more line"))
	}
	return shown, lost
}

// clip cuts a line to the most characters that fit in room.
func clip(text string, room float64) string {
	tooLong := func(characters int) bool { return format.LineTokens(format.Clip(text, characters+1)) > room }
	return format.Clip(text, sort.Search(len(text), tooLong))
}

// labels names as many items as fit in room, and says how much of the room it used.
func labels(items []item, room float64) (text string, used float64) {
	names := distinctLabels(items)
	for i, name := range names {
		needed := format.LineTokens(name)
		if used+needed <= room {
			used += needed
			continue
		}
		if i == 0 {
			return "", 0
		}
		names = append(names[:i], "…")
		break
	}
	if len(names) == 0 {
		return "", 0
	}
	// Rounded up, so that the same labels fit again whatever the order of the sum.
	return " (" + strings.Join(names, ", ") + ")", min(math.Ceil(used), room)
}

// distinctLabels gives each label once, with a count if several items share it.
func distinctLabels(items []item) []string {
	var names []string
	counts := map[string]int{}
	for _, it := range items {
		if it.label != "" && counts[it.label] == 0 {
			names = append(names, it.label)
		}
		counts[it.label]++
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	return names
}

func linesOf(items []item) []line {
	var all []line
	for _, it := range items {
		all = append(all, it.lines...)
	}
	return all
}

func cost(lines []line) float64 {
	total := 0.0
	for _, l := range lines {
		total += l.tokens
	}
	return total
}
