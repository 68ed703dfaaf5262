package facts

// File is everything extracted from one file.
type File struct {
	// Defs[0] is the module itself: no name, Parent -1, the file's doc comment
	// and all its lines. A parent stands before its children.
	Defs []Def
	// Partial is set when the parser had to recover from a syntax error.
	Partial bool
	Links
}

// Links are the facts that only name resolution reads.
type Links struct{}

// AppendLinks appends the stored form of l to dst.
func AppendLinks(dst []byte, _ *Links) []byte { return dst }

// DecodeLinks is the inverse of AppendLinks. The result does not alias data.
func DecodeLinks(_ []byte) (Links, error) { return Links{}, nil }
