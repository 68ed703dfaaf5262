package session

import "time"

// Kind says what an event is. The values are stored in indexes: only add to them.
type Kind uint8

// The kinds of event.
const (
	Prompt    Kind = 1  // the person's words, opening a turn
	Steer     Kind = 2  // the person's words in the middle of a turn
	Reply     Kind = 3  // the agent's words
	Reasoning Kind = 4  // the agent's thoughts
	Call      Kind = 5  // a tool call
	Result    Kind = 6  // a tool's output
	Dispatch  Kind = 7  // a task given to a sub-agent other than by a tool call
	Summary   Kind = 8  // what a compaction kept
	Marker    Kind = 9  // a compaction, revert, error or the like, named by Tool
	Usage     Kind = 10 // credits or tokens spent
	Passage   Kind = 11 // part of a plain file
)

// Role names who speaks in an event of this kind, as the role: filter spells it.
func (k Kind) Role() string {
	switch k {
	case Prompt, Steer:
		return "user"
	case Reply, Reasoning, Summary:
		return "assistant"
	case Call, Result, Dispatch:
		return "tool"
	case Passage:
		return "file"
	}
	return "system"
}

// String names the kind.
func (k Kind) String() string {
	names := [...]string{"", "prompt", "steer", "reply", "reasoning", "call", "result",
		"dispatch", "summary", "marker", "usage", "file"}
	if int(k) < len(names) {
		return names[k]
	}
	return ""
}

// The names of markers.
const (
	Compaction = "compaction"
	Revert     = "revert"
	Clear      = "clear"
	Cancelled  = "cancelled"
	Error      = "error"
)

// Event is one thing that happened in a session. Its strings are masked.
type Event struct {
	Kind          Kind
	Line, EndLine int
	Message       string // the message id, in stores without lines
	Turn          int    // from 1; 0 before the first
	Time          time.Time
	Text          string
	Tool          string
	ID            string // joins a result to its call, and repeats of one usage
	Failed        bool
	Inner         bool // a sub-agent's, written into its parent's log
	Touches       []Touch

	Agent   string // for a dispatch, by call or otherwise: the sub-agent's name
	Child   string // the sub-agent's session id
	From    int    // for a revert: the first line undone
	Credits *float64
	Tokens  Tokens
}

// Tokens counts model tokens. Input leaves out those read from a cache.
type Tokens struct{ Input, Cached, Output int64 }

// Total adds up the counts.
func (t Tokens) Total() int64 { return t.Input + t.Cached + t.Output }

// Op is what a tool call did to a file. The values are stored in indexes.
type Op uint8

// The operations on a file.
const (
	Read       Op = 1
	Replace    Op = 2 // Old became New in one place
	ReplaceAll Op = 3 // Old became New everywhere
	Write      Op = 4 // New is the whole file; on a result, Old is what it replaced
	Delete     Op = 5
	Change     Op = 6 // the log does not say how
	Rename     Op = 7 // from the path Old
)

// Touch is one file that a tool call read or changed.
type Touch struct {
	Op       Op
	Path     string // in the form of Slash; absolute if the log tells the directory
	Old, New string
	After    string // a line somewhere above the change, if a patch names one
}

// Span is a range of lines, both ends included.
type Span struct{ From, To int }

// Undone reports whether one of the spans holds the line.
func Undone(spans []Span, line int) bool {
	for _, s := range spans {
		if s.From <= line && line <= s.To {
			return true
		}
	}
	return false
}
