// Package grams is a bit-sliced signature file: it rules out the files that cannot hold a text, and no others.
//
// The files' text is dealt in order into rows, so small files share a row and a large one has several. A row is a
// Bloom filter of its 4-grams, with letters in lower case and every byte outside a word taken for a space,
// and of its characters beyond ASCII.
// The rows are stored by column, so a search reads one column for each 4-gram of its text.
package grams

import (
	"slices"
	"sort"

	"github.com/lode/lode/internal/base/blob"
)

// The sections of a Filter.
const (
	secColumns = iota // each a bit for every row
	secKeyed          // keyedRange, by key
	sections
)

// Format is the blob format of a Filter.
var Format = blob.Format{Magic: "lodegram", Version: 2, Sections: sections}

const (
	// size is the number of bytes in a gram. At a fifth of the space, trigrams admit five to ten times as much.
	size = 4
	// There are 1<<columnBits columns. In the same space, twice as many admit half as much for a word of five letters,
	// but a seventh to a third more for a project's own identifiers, which are sought more often.
	columnBits = 14
	columns    = 1 << columnBits
	// overlap is the number of bytes that a row repeats from the one before, and so the most of a text that is sought.
	overlap = 64
)

// A gram holds the last four bytes of a text, folded.
type gram uint32

// spaces is the gram before a text starts.
const spaces gram = ' '<<24 | ' '<<16 | ' '<<8 | ' '

func (g gram) then(c byte) gram { return g<<8 | gram(folded[c]) }

func (g gram) column() int {
	const goldenRatio = 0x9e3779b1 // Fibonacci hashing
	return int(g * goldenRatio >> (32 - columnBits))
}

var folded = func() (table [256]byte) {
	for c := range table {
		table[c] = ' '
	}
	copy(table['0':], "0123456789")
	copy(table['A':], "abcdefghijklmnopqrstuvwxyz")
	copy(table['a':], "abcdefghijklmnopqrstuvwxyz")
	table['_'] = '_'
	return table
}()

// A Range is the rows of one file, from up to to. The zero Range is that of a file which the filter does not cover.
type Range struct{ From, To int32 }

// Covered reports whether the filter knows the file.
func (r Range) Covered() bool { return r != Range{} }

// A Filter reads a blob in Format, under blob.Guard. The zero value covers no file.
type Filter struct{ Blob *blob.File }

type keyedRange struct {
	key uint64
	Range
}

// RangeOf returns what Writer.Remember was given for key, or the zero Range.
func (f Filter) RangeOf(key uint64) Range {
	if f.Blob == nil {
		return Range{}
	}
	keyed := blob.Section[keyedRange](f.Blob, secKeyed)
	i := sort.Search(keyed.Len(), func(i int) bool { return keyed.At(i).key >= key })
	if i == keyed.Len() || keyed.At(i).key != key {
		return Range{}
	}
	return keyed.At(i).Range
}

// rows is a set of a filter's rows, a bit for each. Nil is the set of all.
type rows []byte

func (r rows) hasAny(file Range) bool {
	for row := file.From; row < file.To; row++ {
		if r[row/8]>>(row%8)&1 != 0 {
			return true
		}
	}
	return false
}

// Candidates are the outcome of a search: the rows that satisfy each clause. If there is none, nothing is ruled out.
type Candidates []rows

// Admit reports whether a file may satisfy the search.
func (c Candidates) Admit(file Range) bool {
	for _, clause := range c {
		if file.Covered() && !clause.hasAny(file) {
			return false
		}
	}
	return true
}

// Search finds the files that may hold one text of every clause, in any case.
// A space at either end of a text also stands for an end of the file.
func (f Filter) Search(clauses [][][]byte) Candidates {
	if f.Blob == nil {
		return nil
	}
	var found Candidates
	for _, clause := range clauses {
		if holders := f.holdingAny(clause); holders != nil {
			found = append(found, holders)
		}
	}
	return found
}

func (f Filter) holdingAny(texts [][]byte) rows {
	var union rows
	for _, text := range texts {
		holders := f.holding(text)
		if holders == nil {
			return nil
		}
		for i, bits := range union {
			holders[i] |= bits
		}
		union = holders
	}
	return union
}

func (f Filter) holding(text []byte) rows {
	table := blob.Section[byte](f.Blob, secColumns)
	height := table.Len() / columns
	var holders rows
	for _, number := range columnsOf(text[:min(len(text), overlap)]) {
		column := table.Slice(number*height, (number+1)*height)
		if holders == nil {
			holders = slices.Clone(column)
		}
		for j, bits := range column {
			holders[j] &= bits
		}
	}
	return holders
}

func columnsOf(text []byte) []int {
	numbers := slices.Collect(runeColumns(text))
	var g gram
	for i, c := range text {
		g = g.then(c)
		if i+1 >= size {
			numbers = append(numbers, g.column())
		}
	}
	return numbers
}
