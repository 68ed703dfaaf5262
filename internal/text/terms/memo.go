package terms

import "github.com/lode/lode/internal/base/lists"

const (
	// warmUp is the number of words after which a memo is worth its memory. A query has fewer.
	warmUp = 2000
	// A memo's table grows between these sizes, and then starts over, which keeps it near the processor.
	leastSlots = 1 << 12
	mostSlots  = 1 << 16
)

// A memo remembers the terms and the tokens of words, by their hashes. Its zero value is empty.
type memo struct {
	slots []memoSlot
	used  int
	// values holds each word's terms, and then its tokens.
	values []uint64
}

type memoSlot struct {
	word   uint64
	at     uint32
	tokens uint16
	// terms is at most one more than maxWord.
	terms     uint8
	hasTokens bool
}

// hashByte extends the hash of a word as it is read, which is faster than hashing it afterwards.
func hashByte(hash uint64, c byte) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (hash ^ uint64(c)) * goldenRatio
}

// slot returns the word's slot, or the empty one where it belongs.
func (m *memo) slot(word uint64) *memoSlot {
	for i := int(word >> 40); ; i++ {
		if s := &m.slots[i&(len(m.slots)-1)]; s.word == word || s.word == 0 {
			return s
		}
	}
}

func (m *memo) add(word uint64, terms []Term, tokens []int32, hasTokens bool) {
	if 2*m.used >= len(m.slots) {
		m.makeRoom()
	}
	slot := m.slot(word)
	if slot.word == 0 {
		m.used++
	}
	*slot = memoSlot{word, uint32(len(m.values)), uint16(len(tokens)), uint8(len(terms)), hasTokens}
	m.values = lists.Grow(m.values, len(terms)+len(tokens))
	for _, term := range terms {
		m.values = append(m.values, uint64(term))
	}
	for _, token := range tokens {
		m.values = append(m.values, uint64(token))
	}
}

func (m *memo) makeRoom() {
	if len(m.slots) == mostSlots {
		clear(m.slots)
		m.used = 0
		m.values = m.values[:0]
		return
	}
	old := m.slots
	m.slots = make([]memoSlot, max(leastSlots, 4*len(old)))
	clear(m.slots) // a fresh page that is read before it is written faults twice
	for _, s := range old {
		if s.word != 0 {
			*m.slot(s.word) = s
		}
	}
}
