package rank

import (
	"math"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/segment"
)

// BM25's constants. A chunk's length, in terms, is measured against a fixed pivot
// rather than the mean, so that scores from different corpora compare.
const chunkK, chunkB, chunkPivot = 1.6, 0.7, 80

// A part is a segment that takes part in a search.
type part struct {
	corpus.Part
	corpus int32
	// catalog is set if the part is that of all packages, in which case corpus means nothing.
	catalog  *corpus.Catalog
	postings []segment.Postings // per term
	dead     [][2]int32
	// near are the chunks that the vector scan put forward, in rising order.
	near []int32
}

// fileAt returns a file by its number in the part.
func (p *part) fileAt(local int32) corpus.File {
	if p.catalog != nil {
		c, id := p.catalog.LocateFile(local)
		return corpus.File{Corpus: c, ID: id}
	}
	return corpus.File{Corpus: p.corpus, ID: p.ID(local)}
}

// open looks the terms up and counts the live chunks: in all, and per term.
func (p *part) open(terms []term) (chunks int, counts []int) {
	chunks = p.Chunks()
	for from, to := range p.Dead() {
		p.dead, chunks = append(p.dead, [2]int32{from, to}), chunks-int(to-from)
	}
	p.postings, counts = make([]segment.Postings, len(terms)), make([]int, len(terms))
	for i, t := range terms {
		p.postings[i] = p.Postings(t.Term)
		counts[i] = p.postings[i].Count
		for list, dead := p.postings[i], p.dead; len(dead) > 0; {
			chunk, _, ok := list.Next()
			if !ok {
				break
			}
			for len(dead) > 0 && dead[0][1] <= chunk {
				dead = dead[1:]
			}
			if len(dead) > 0 && dead[0][0] <= chunk {
				counts[i]--
			}
		}
	}
	return chunks, counts
}

// weigh gives each term its share of the query: the rarer, and the earlier in the query, the more.
func weigh(terms []term, chunks int, counts []int) {
	var sum float32
	for i := range terms {
		if t := &terms[i]; counts[i] > 0 {
			idf := math.Log(1 + (float64(chunks-counts[i])+0.5)/(float64(counts[i])+0.5))
			if t.weight = float32(idf); t.joined {
				t.weight /= 2
			} else {
				t.weight *= 1 + 0.5/float32(i+1)
				sum += t.weight
			}
		}
	}
	for i := range terms {
		if t := &terms[i]; t.weight > 0 {
			t.weight /= max(sum, t.weight)
		}
	}
}

type cursor struct {
	segment.Postings
	weight float32
	chunk  int32
	freq   segment.Freq
}

const exhausted = math.MaxInt32

func (c *cursor) next() {
	var ok bool
	if c.chunk, c.freq, ok = c.Next(); !ok {
		c.chunk = exhausted
	}
}

// A tally is what the terms add up to in one chunk: BM25F, the weight of those in
// its definition's name, and that of one which is the whole name.
type tally struct{ words, inName, wholeName float32 }

// A scanner scores the chunks of parts, a file at a time, and keeps the best.
type scanner struct {
	*search
	best    heap
	matches int
	cursors []cursor
	tallies []tally // per chunk of the current file
	touched []int32
	// role is that of roleFile, the last one asked about.
	role     role
	roleFile corpus.File
}

func (s *scanner) scan(p *part) {
	s.cursors = s.cursors[:0]
	for i, list := range p.postings {
		if list.Count > 0 {
			s.cursors = append(s.cursors, cursor{Postings: list, weight: s.terms[i].weight})
			s.cursors[len(s.cursors)-1].next()
		}
	}
	if len(s.cursors) == 0 && len(p.near) == 0 {
		return
	}
	lengths, near := p.Lengths(), p.near
	for file := int32(0); ; file++ {
		next := int32(exhausted)
		if len(near) > 0 {
			next = near[0]
		}
		for i := range s.cursors {
			next = min(next, s.cursors[i].chunk)
		}
		if next == exhausted {
			return
		}
		file = p.fileOf(next, file)
		first, end := p.File(file).FirstChunk, p.File(file+1).FirstChunk
		c := candidate{part: p, local: file}
		s.tallyFile(&c, first, lengths[first:end])
		for ; len(near) > 0 && near[0] < end; near = near[1:] {
			c.chunk, c.tally = near[0], s.tallies[near[0]-first]
			s.tallies[near[0]-first] = tally{}
			s.place(&c)
			s.best.pinned = append(s.best.pinned, c)
			s.matches++
		}
		s.offerFile(&c, first)
	}
}

// offerFile offers the chunks of the file just tallied, and clears their tallies.
func (s *scanner) offerFile(c *candidate, first int32) {
	keep, top := s.keepsFile(c.part, c.local), float32(0)
	for _, i := range s.touched {
		if t := &s.tallies[i]; keep && t.words > 0 && s.keepsChunk(c.part, first+i) {
			top = max(top, s.roughOf(t))
		} else {
			t.words = 0
		}
	}
	for _, i := range s.touched {
		if t := &s.tallies[i]; t.words > 0 {
			s.matches++
			if c.rough = s.roughOf(t); !s.plain {
				if c.rough < top {
					c.rough -= roughRepeat
				}
				c.rough += roughFile*c.wholeFile + roughPath*c.inPath
			}
			if len(s.best.items) < s.best.size || c.rough >= s.best.items[0].rough {
				c.chunk, c.tally = first+i, *t
				s.offer(c)
			}
		}
		s.tallies[i] = tally{}
	}
}

// The rough score stands in for the signals until names and paths have been read.
const roughFile, roughPath, roughName, roughRepeat, roughSideline = 0.5, 0.4, 0.3, 0.2, 0.4

func (s *scanner) roughOf(t *tally) float32 {
	if s.onlySymbol && !s.plain {
		return t.words + roughName*t.inName + 2*t.wholeName
	}
	return t.words + roughName*t.inName
}

// offer keeps a chunk if its rough score is among the best.
func (s *scanner) offer(c *candidate) {
	if s.place(c); c.sideline {
		c.rough -= roughSideline
	}
	s.best.push(c)
}

// place says which file a candidate is in, and whether that is a test, an example or the like that the query does not ask for.
func (s *scanner) place(c *candidate) {
	if c.file = c.part.fileAt(c.local); s.roleFile != c.file && !s.plain {
		s.roleFile, s.role = c.file, roleOf(c.part.Path(c.local), c.part.File(c.local).Flags)
	}
	c.sideline = s.role&^s.wanted != 0
}

// fileOf finds the file that holds a chunk, which is not before from.
func (p *part) fileOf(chunk, from int32) int32 {
	last := p.Files() - 1
	for step := int32(1); ; {
		if to := min(from+step, last); to > from && p.File(to).FirstChunk <= chunk {
			from, step = to, step*2
		} else if step /= 2; step == 0 {
			return from
		}
	}
}

// tallyFile moves the cursors past a file, and scores it and its chunks.
func (s *scanner) tallyFile(c *candidate, first int32, lengths []uint16) {
	if len(s.tallies) < len(lengths) {
		s.tallies = make([]tally, 2*len(lengths))
	}
	s.touched = s.touched[:0]
	end := first + int32(len(lengths))
	for i := range s.cursors {
		cur, inFile := &s.cursors[i], float32(0)
		if cur.chunk >= end {
			continue
		}
		for ; cur.chunk < end; cur.next() {
			at := cur.chunk - first
			t := &s.tallies[at]
			if t.words == 0 {
				s.touched = append(s.touched, at)
			}
			body, plain := cur.freq.BodyOnly()
			count := float32(body) / (1 - chunkB + chunkB/chunkPivot*float32(lengths[at]))
			inFile += float32(body)
			if f := cur.freq; !plain {
				count += headerCount(f)
				t.inName += cur.weight * float32(f.Of(segment.Name))
				t.wholeName += cur.weight * float32(f.Of(segment.WholeName))
				c.inPath += cur.weight * max(float32(f.Of(segment.FileName)), float32(f.Of(segment.Path))/2)
			}
			t.words += cur.weight * count / (count + chunkK)
		}
		c.wholeFile += cur.weight * log2(1+inFile) / 6
	}
}

// headerCount is what a term's places outside the body are worth, in occurrences within it.
func headerCount(f segment.Freq) float32 {
	return float32(6*f.Of(segment.Name)+4*(f.Of(segment.FileName)|f.Of(segment.Path))+2*f.Of(segment.Owner)+f.Of(segment.Signature)+f.Of(segment.Doc)) / 2
}

// log2 is exact at powers of two and straight between them.
func log2(x float32) float32 { return float32(math.Float32bits(x)-math.Float32bits(1)) / (1 << 23) }
