// Package archive stores the masked text of session logs. An index may outlive
// its logs, so unlike the rest of an index this format is not a cache: every
// later release has to read version 1, and rebuilds its segments from it.
//
// A file holds parts. A part is a run of one log's records.
//
//	"lodetxt" 0x01   magic and version
//	per part:        its blocks, its resume state if any, then its header
//	trailer          per part the header's offset and length, then the number
//	                 of parts; each a little-endian uint64
//
// Blocks and the resume state are zstd frames with checksums. A header is the
// JSON of Part, followed by its CRC-32 (IEEE, little-endian). A block is a run
// of records, in which numbers are unsigned varints and a string is its length
// and its UTF-8 bytes:
//
//	kind, flags (1 failed, 2 inner, 4 continued), line, end line, turn,
//	time (Unix milliseconds, 0 if unknown), message, tool, id, text,
//	number of touches, and for each: op, path, old, new, after
package archive

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/lode/lode/internal/session"
)

const (
	magic   = "lodetxt"
	version = 1
	// blockSize keeps the decompression for one hit near 50 µs.
	blockSize = 32 << 10
)

// ErrDamaged matches the errors for a file that is not as it was written.
var ErrDamaged = errors.New("the stored text is damaged")

// Log says where a part's records come from.
type Log struct {
	Key       string `json:"key"`
	Path      string `json:"path"`
	Agent     string `json:"agent,omitempty"` // empty for a plain file
	Session   string `json:"session,omitempty"`
	Parent    string `json:"parent,omitempty"` // the session that dispatched this one
	Fork      bool   `json:"fork,omitempty"`   // it starts with a copy of another log
	ByMessage bool   `json:"by_message,omitempty"`
}

// Part is the header of a run of records.
type Part struct {
	Log
	// Seq orders the parts of one log.
	Seq    int     `json:"seq"`
	Blocks []Block `json:"blocks"`
	// Resume locates the state from which the log can be read on.
	Resume Extent `json:"resume"`
}

// Extent is an offset and a length in the file.
type Extent [2]int64

// Block locates some records.
type Block struct {
	At      Extent `json:"at"`
	Records int    `json:"n"`
	Turns   [2]int `json:"turns"` // the first and the last
}

// Record is an event or, if its text is long, one piece of it.
type Record struct {
	session.Event
	// Continued marks each piece but the first.
	Continued bool
}

const (
	flagFailed = 1 << iota
	flagInner
	flagContinued
)

func flag(set bool, bit uint64) uint64 {
	if set {
		return bit
	}
	return 0
}

func appendStrings(b []byte, all ...string) []byte {
	for _, s := range all {
		b = append(binary.AppendUvarint(b, uint64(len(s))), s...)
	}
	return b
}

func appendRecord(b []byte, r *Record) []byte {
	flags := flag(r.Failed, flagFailed) | flag(r.Inner, flagInner) | flag(r.Continued, flagContinued)
	for _, n := range [...]uint64{uint64(r.Kind), flags, uint64(r.Line), uint64(r.EndLine), uint64(r.Turn), uint64(max(0, r.Time.UnixMilli()))} {
		b = binary.AppendUvarint(b, n)
	}
	b = binary.AppendUvarint(appendStrings(b, r.Message, r.Tool, r.ID, r.Text), uint64(len(r.Touches)))
	for _, t := range r.Touches {
		b = appendStrings(binary.AppendUvarint(b, uint64(t.Op)), t.Path, t.Old, t.New, t.After)
	}
	return b
}

type decoder struct {
	data   []byte
	text   string // the same bytes, for strings to share
	at     int
	failed bool
}

func (d *decoder) number() int {
	n, width := binary.Uvarint(d.data[d.at:])
	if width <= 0 || n > 1<<53 {
		d.failed = true
		return 0
	}
	d.at += width
	return int(n)
}

func (d *decoder) string() string {
	n := d.number()
	if n > len(d.data)-d.at {
		d.failed = true
		return ""
	}
	d.at += n
	return d.text[d.at-n : d.at]
}

func decodeRecords(data []byte) ([]Record, error) {
	d := decoder{data: data, text: string(data)}
	out := make([]Record, 0, 48)
	for d.at < len(data) && !d.failed {
		var r Record
		r.Kind = session.Kind(d.number())
		flags := d.number()
		r.Failed, r.Inner, r.Continued = flags&flagFailed != 0, flags&flagInner != 0, flags&flagContinued != 0
		r.Line, r.EndLine, r.Turn = d.number(), d.number(), d.number()
		if ms := d.number(); ms > 0 {
			r.Time = time.UnixMilli(int64(ms)).UTC()
		}
		r.Message, r.Tool, r.ID, r.Text = d.string(), d.string(), d.string(), d.string()
		for n := d.number(); n > 0 && !d.failed; n-- {
			r.Touches = append(r.Touches, session.Touch{Op: session.Op(d.number()), Path: d.string(), Old: d.string(), New: d.string(), After: d.string()})
		}
		out = append(out, r)
	}
	if d.failed {
		return nil, ErrDamaged
	}
	return out, nil
}
