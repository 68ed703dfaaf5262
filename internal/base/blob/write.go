package blob

import (
	"bufio"
	"bytes"
	"io"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/base/cachedir"
)

// Write writes the sections as one blob and returns its Sum.
func Write(w io.Writer, format Format, sections ...[]byte) (uint64, error) {
	if len(sections) != format.Sections {
		panic("blob: wrong number of sections for " + format.Magic)
	}
	out := summer{w: bufio.NewWriterSize(w, 64<<10), block: make([]byte, 0, blockSize)}
	var padding [alignment]byte
	contents := make([]extent, len(sections))
	for i, s := range sections {
		contents[i] = extent{uint64(out.n), uint64(len(s))}
		out.write(s)
		out.write(padding[:-out.n&(alignment-1)])
	}
	if len(out.block) > 0 {
		out.endBlock()
	}
	if len(out.sums)%2 == 1 {
		out.sums = append(out.sums, 0)
	}
	foot := footer{Version: format.Version, Sections: uint32(len(sections)), DataLen: uint64(out.n)}
	copy(foot.Magic[:], format.Magic)
	foot.Sum = xxh3.HashSeed(Raw(contents), out.whole)
	tail := append(bytes.Clone(Raw(contents)), Raw([]footer{foot})[:footerSize-8]...)
	tail = append(tail, Raw([]uint64{xxh3.Hash(tail)})...)
	_, _ = out.w.Write(Raw(out.sums)) // Flush reports the first error
	_, _ = out.w.Write(tail)
	return foot.Sum, out.w.Flush()
}

// summer checksums what passes through it, block by block.
type summer struct {
	w     *bufio.Writer
	n     int
	block []byte
	sums  []uint32
	whole uint64
}

func (s *summer) write(p []byte) {
	_, _ = s.w.Write(p)
	s.n += len(p)
	for len(p) > 0 {
		take := min(blockSize-len(s.block), len(p))
		if take == blockSize {
			s.addSum(p[:take])
		} else {
			s.block = append(s.block, p[:take]...)
		}
		p = p[take:]
		if len(s.block) == blockSize {
			s.endBlock()
		}
	}
}

func (s *summer) endBlock() {
	s.addSum(s.block)
	s.block = s.block[:0]
}

func (s *summer) addSum(block []byte) {
	sum := xxh3.Hash(block)
	s.sums = append(s.sums, uint32(sum))
	s.whole = xxh3.HashSeed(Raw([]uint64{sum}), s.whole)
}

// InMemory returns the sections as an open blob that is on no disk.
func InMemory(format Format, sections ...[]byte) *File {
	var buf bytes.Buffer
	_, _ = Write(&buf, format, sections...) // a Buffer does not fail
	f, err := FromBytes(buf.Bytes(), format)
	if err != nil {
		panic(err)
	}
	return f
}

// WriteFile puts a blob at path atomically.
func WriteFile(path string, format Format, sections ...[]byte) error {
	_, err := WriteNamed(filepath.Dir(path), func(uint64) string { return filepath.Base(path) }, format, sections...)
	return err
}

// WriteNamed is WriteFile for a file in dir that is named after its Sum. It returns the path.
func WriteNamed(dir string, name func(sum uint64) string, format Format, sections ...[]byte) (string, error) {
	file, err := cachedir.Create(dir, cachedir.Options{})
	if err != nil {
		return "", err
	}
	sum, err := Write(file, format, sections...)
	if err != nil {
		file.Discard()
		return "", err
	}
	path := filepath.Join(dir, name(sum))
	return path, file.Commit(path)
}
