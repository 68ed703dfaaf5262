package rank

import (
	"math"

	"github.com/lode/lode/internal/corpus"
	"github.com/lode/lode/internal/segment"
)

// BM25's constants, for a chunk and for a whole file. Lengths are measured against fixed
// pivots rather than averages, so that scores from different corpora compare.
const (
	chunkK, chunkB, chunkPivot = 1.2, 0.6, 80   // terms
	fileK, fileB, filePivot    = 6.0, 0.5, 8000 // bytes
)

// A part is a segment that takes part in a search.
type part struct {
	corpus.Part
	corpus   int32
	postings []segment.Postings // per term
	dead     [][2]int32
	// near are the chunks that the vector scan put forward, in rising order.
	near []int32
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

// weigh gives each term its inverse document frequency, as a share of the query's.
func weigh(terms []term, chunks int, counts []int) {
	var sum float64
	idf := func(i int) float64 { return math.Log(1 + (float64(chunks-counts[i])+0.5)/(float64(counts[i])+0.5)) }
	for i, t := range terms {
		if counts[i] > 0 && !t.joined {
			sum += idf(i)
		}
	}
	for i := range terms {
		if counts[i] > 0 {
			terms[i].weight = float32(idf(i) / max(sum, idf(i)))
		}
		if terms[i].joined {
			terms[i].weight *= 0.5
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

// A tally is what the terms add up to in one chunk.
type tally struct{ words, named float32 }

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
		c := candidate{part: p, file: corpus.File{Corpus: p.corpus, ID: p.ID(file)}, local: file}
		s.tallyFile(&c, first, lengths[first:end])
		keep := s.keepsFile(p, file)
		for ; len(near) > 0 && near[0] < end; near = near[1:] {
			c.chunk, c.tally = near[0], s.tallies[near[0]-first]
			s.tallies[near[0]-first] = tally{}
			s.best.pinned = append(s.best.pinned, c)
			s.matches++
		}
		for _, i := range s.touched {
			c.chunk, c.tally = first+i, s.tallies[i]
			s.tallies[i] = tally{}
			if keep && c.words > 0 && s.keepsChunk(p, c.chunk) {
				s.matches++
				s.offer(&c)
			}
		}
	}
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
	fileNorm := fileK * (1 - fileB + fileB*float32(c.part.File(c.local).Size)/filePivot)
	end := first + int32(len(lengths))
	for i := range s.cursors {
		cur, inFile := &s.cursors[i], float32(0)
		for ; cur.chunk < end; cur.next() {
			at := cur.chunk - first
			t := &s.tallies[at]
			if t.words == 0 {
				s.touched = append(s.touched, at)
			}
			body, plain := cur.freq.BodyOnly()
			count := float32(body) / (1 - chunkB + chunkB/chunkPivot*float32(lengths[at]))
			inFile += float32(body)
			if !plain {
				header := headerCount(cur.freq)
				count, inFile = count+header, inFile+header
				if cur.freq.Has(segment.WholeName) {
					t.named += cur.weight
				}
				if cur.freq.Has(segment.FileName) {
					c.path += cur.weight
				} else if cur.freq.Has(segment.Path) {
					c.path += cur.weight / 2
				}
			}
			t.words += cur.weight * count / (count + chunkK)
		}
		c.wholeFile += cur.weight * inFile / (inFile + fileNorm)
	}
}

// headerCount is what a term's places outside the body are worth, in occurrences within it.
func headerCount(f segment.Freq) float32 {
	return 3*float32(f.Of(segment.Name)) + float32(f.Of(segment.Owner)) + 0.5*float32(f.Of(segment.Signature)+f.Of(segment.Doc)) +
		0.1*float32(f.Of(segment.Path)+f.Of(segment.FileName))
}

// offer keeps a chunk if its rough score is among the best. Only then is its path read.
func (s *scanner) offer(c *candidate) {
	if s.plain {
		c.rough = c.words
		s.best.push(c)
	} else if c.rough = c.words + c.wholeFile + 0.5*(c.named+c.path); s.best.admits(c) {
		if s.isSideline(c) {
			c.rough *= 0.7
		}
		s.best.push(c)
	}
}
