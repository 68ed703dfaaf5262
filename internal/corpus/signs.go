package corpus

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/lode/lode/internal/blob"
	"github.com/lode/lode/internal/segment"
)

func signWords(dims int) int { return (dims + 63) / 64 }

// signsOf sets a bit where a chunk's vector lies above the mean of all. The
// mean adds the same to every dot product, and would drown out what differs.
func signsOf(segments []*segment.Segment, model segment.Model) []uint64 {
	dims, words := model.Dims, signWords(model.Dims)
	if dims == 0 {
		return nil
	}
	each := func(step int, visit func(chunk int, row []int8, scale float32)) (chunks int) {
		for _, s := range segments {
			if s.Model() == model {
				rows, scales := s.Vectors(0, int32(s.Chunks()))
				for i := 0; i < len(scales); i += step {
					visit(chunks+i, blob.Cast[int8](rows[i*dims:(i+1)*dims]), scales[i])
				}
			}
			chunks += s.Chunks()
		}
		return chunks
	}
	mean, sampled := make([]float32, dims), float32(1)
	chunks := each(8, func(_ int, row []int8, scale float32) {
		sampled++
		for d, x := range row {
			mean[d] += float32(float32(x) * scale)
		}
	})
	for d := range mean {
		mean[d] /= sampled
	}
	signs := make([]uint64, chunks*words)
	each(1, func(chunk int, row []int8, scale float32) {
		for w := range words {
			var word uint64
			for d := w * 64; d < min(dims, w*64+64); d++ {
				var bit uint64
				if float32(row[d])*scale > mean[d] {
					bit = 1
				}
				word |= bit << (d & 63)
			}
			signs[chunk*words+w] = word
		}
	})
	return signs
}

// shortlist is how many times more chunks the first pass keeps than are wanted.
const shortlist = 16

// Nearest returns up to k chunks whose vectors are likely the nearest to
// query, in rising order, for the caller to score exactly. It compares signs
// with signs, then weighs the closest by the query's own values.
func (c *Catalog) Nearest(modelID string, query []int8, k int) []int32 {
	if len(query) == 0 || string(blob.Section[byte](c.file, secModel).All()) != modelID {
		return nil
	}
	words := signWords(len(query))
	signs := blob.Section[uint64](c.file, secSigns).All()
	want, weights := make([]uint64, words), make([][256]int16, words*8)
	for d, x := range query {
		if x > 0 {
			want[d/64] |= 1 << (d % 64)
		}
		table, bit := &weights[d/8], 1<<(d%8)
		for below := range bit {
			table[bit+below] = table[below] + int16(x)
		}
	}
	type scored struct{ chunk, score int32 }
	var near []scored
	for _, chunk := range c.closest(signs, want, k*shortlist) {
		s := scored{chunk: chunk}
		for i, b := range blob.Raw(signs[int(chunk)*words:][:words]) {
			s.score += int32(weights[i][b])
		}
		near = append(near, s)
	}
	slices.SortFunc(near, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.chunk, b.chunk)) })
	chunks := make([]int32, min(k, len(near)))
	for i := range chunks {
		chunks[i] = near[i].chunk
	}
	slices.Sort(chunks)
	return chunks
}

// closest returns the k chunks, or a few more, at the least Hamming distance.
func (c *Catalog) closest(signs, want []uint64, k int) []int32 {
	type hit struct{ chunk, distance int32 }
	var hits []hit
	words := len(want)
	// counts holds the hits at each distance; limit falls as soon as k are below it.
	counts, limit, kept := make([]int, words*64+1), words*64, 0
	unsigned := blob.Section[int32](c.file, secUnsigned).All()
	for corpus := int32(1); int(corpus) < len(c.starts); corpus++ {
		if slices.Contains(unsigned, corpus) {
			continue
		}
		for chunk, end := c.Range(corpus); chunk < end; chunk++ {
			skipped, distance := firstWithin(signs[int(chunk)*words:int(end)*words], want, limit)
			if chunk += int32(skipped); chunk == end {
				break
			}
			hits = append(hits, hit{chunk, int32(distance)})
			counts[distance]++
			for kept++; kept-counts[limit] >= k && limit > 0; limit-- {
				kept -= counts[limit]
			}
		}
	}
	var chunks []int32
	for _, h := range hits {
		if int(h.distance) <= limit {
			chunks = append(chunks, h.chunk)
		}
	}
	return chunks
}

// firstWithin returns the first row within limit of want, or the number of rows.
func firstWithin(rows, want []uint64, limit int) (row, distance int) {
	if len(want) == 4 { // the default model's width, unrolled
		a, b, c, d := want[0], want[1], want[2], want[3]
		for ; len(rows) >= 4; rows, row = rows[4:], row+1 {
			distance = bits.OnesCount64(rows[0]^a) + bits.OnesCount64(rows[1]^b) + bits.OnesCount64(rows[2]^c) + bits.OnesCount64(rows[3]^d)
			if distance <= limit {
				break
			}
		}
		return row, distance
	}
	for ; len(rows) >= len(want); rows, row = rows[len(want):], row+1 {
		distance = 0
		for i, w := range want {
			distance += bits.OnesCount64(rows[i] ^ w)
		}
		if distance <= limit {
			break
		}
	}
	return row, distance
}
