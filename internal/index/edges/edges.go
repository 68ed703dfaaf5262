// Package edges is the write-once file that holds the edges of some source
// files, their owners, which are numbered from 0 in the order of adding. Edges
// name their ends by segment.NodeID, so they outlive edits to their targets.
package edges

import (
	"iter"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/blob"
	"github.com/lode/lode/internal/index/segment"
)

// The sections of the blob.
const (
	secOwners    = iota // uint32: the first edge of each owner, and one more
	secEdges            // blob.Rows
	secLabels           // blob.Rows: each pair of a name and a target
	secNames            // strings
	secIDs              // NodeID per node
	secNodeIndex        // blob.Index: NodeID to node
	secFirstOut         // blob.Rows: per node where its part of secOut starts, and one more
	secOut              // blob.Rows: by node, the first edge of each run that leaves it
	secFirstIn          // blob.Rows: as secFirstOut
	secIn               // blob.Rows: by node, the edges that reach it
	secAsked            // blob.Index: key to owner
	secKinds            // Kinds: see File.kinds
	sections
)

// Format is the blob format of a file of edges.
var Format = blob.Format{Magic: "lodelink", Version: 4, Sections: sections}

// The columns of secEdges.
const (
	edgeFrom = iota
	// edgeTarget is a node or, with hasName, a row of secLabels.
	edgeTarget
	edgeKind
	edgeLine
)

// hasName stands below the kind in edgeKind.
const hasName = 1

// The columns of secLabels.
const (
	labelName = iota
	labelTo
)

// askedBits is how much of a key is kept. A wrong match only has a file resolved again.
const askedBits = 32

// An Edge is one site. For facts.Unbound and facts.Registered, To is NameID(Name).
type Edge struct {
	From, To segment.NodeID
	Name     string
	Line     int32
	Kind     facts.EdgeKind
}

// NameID stands for a name where an edge has no target, so that such edges can be looked up too.
func NameID(name string) segment.NodeID { return segment.NodeID(xxh3.HashString(name) >> 1) }

// Bound reports whether edges of a kind are uses of one definition by another.
func Bound(k facts.EdgeKind) bool { return k < facts.Unbound }

// A Set is what one owner holds.
type Set struct {
	// Edges are in the order of their lines.
	Edges []Edge
	// Asked holds the keys that the edges depend on. Only their upper halves are stored.
	Asked []facts.Key
}

// A File reads a blob in Format, under blob.Guard.
type File struct {
	// Blob is for whoever opened it to close.
	Blob *blob.File

	owners           blob.Table[uint32]
	names            blob.Table[byte]
	ids              blob.Table[segment.NodeID]
	edges, labels    blob.Rows
	nodeIndex, asked blob.Index
}

// New reads nothing yet.
func New(f *blob.File) *File {
	return &File{
		Blob:      f,
		owners:    blob.Section[uint32](f, secOwners),
		names:     blob.Section[byte](f, secNames),
		ids:       blob.Section[segment.NodeID](f, secIDs),
		edges:     blob.RowsOf(f, secEdges),
		labels:    blob.RowsOf(f, secLabels),
		nodeIndex: blob.IndexOf(f, secNodeIndex),
		asked:     blob.IndexOf(f, secAsked),
	}
}

// Owners is the number of owners.
func (f *File) Owners() int32 { return int32(f.owners.Len() - 1) }

// Len is the number of edges.
func (f *File) Len() int { return f.edges.Len() }

// Count is the number of an owner's edges.
func (f *File) Count(owner int32) int {
	first, end := f.rangeOf(owner)
	return end - first
}

// FirstEdges has the number of each owner's first edge, and one more. It serves a pass that Count would slow down.
func (f *File) FirstEdges() []uint32 { return f.owners.All() }

func (f *File) rangeOf(owner int32) (first, end int) {
	bounds := f.owners.Slice(int(owner), int(owner)+2)
	return int(bounds[0]), int(bounds[1])
}

func kindOf(row blob.Row) facts.EdgeKind { return facts.EdgeKind(row[edgeKind] >> 1) }

// target returns the end of an edge, and its name without a copy.
func (f *File) target(row blob.Row) (to segment.NodeID, name []byte) {
	if row[edgeKind]&hasName == 0 {
		return *f.ids.At(int(row[edgeTarget])), nil
	}
	label := f.labels.At(int(row[edgeTarget]))
	name, _ = blob.ReadString(f.names, int(label[labelName]))
	return *f.ids.At(int(label[labelTo])), name
}

func (f *File) edge(row blob.Row) Edge {
	to, name := f.target(row)
	from := *f.ids.At(int(row[edgeFrom]))
	return Edge{From: from, To: to, Name: string(name), Line: int32(row[edgeLine]), Kind: kindOf(row)}
}

// Edges returns an owner's edges in the order of adding.
func (f *File) Edges(owner int32) []Edge {
	rows := f.edges.Slice(f.rangeOf(owner))
	edges := make([]Edge, rows.Len())
	for i := range edges {
		edges[i] = f.edge(rows.At(i))
	}
	return edges
}

// EdgesOnLines is Edges for some lines, which are distinct and rise.
func (f *File) EdgesOnLines(owner int32, lines []int32) []Edge {
	rows := f.edges.Slice(f.rangeOf(owner))
	lineOf := func(i int) int32 { return int32(rows.At(i)[edgeLine]) }
	var edges []Edge
	for _, line := range lines {
		first := sort.Search(rows.Len(), func(i int) bool { return lineOf(i) >= line })
		for i := first; i < rows.Len() && lineOf(i) == line; i++ {
			edges = append(edges, f.edge(rows.At(i)))
		}
	}
	return edges
}

// Pairs yields the ends of an owner's Bound edges.
func (f *File) Pairs(owner int32) iter.Seq2[segment.NodeID, segment.NodeID] {
	return func(yield func(from, to segment.NodeID) bool) {
		rows := f.edges.Slice(f.rangeOf(owner))
		for i := range rows.Len() {
			row := rows.At(i)
			if !Bound(kindOf(row)) {
				continue
			}
			if to, _ := f.target(row); !yield(*f.ids.At(int(row[edgeFrom])), to) {
				return
			}
		}
	}
}

// Out yields the edges that leave a node, with their owners.
func (f *File) Out(id segment.NodeID) iter.Seq2[int32, Edge] {
	return f.out(id, func(facts.EdgeKind) bool { return true })
}

// OutOfKind is Out for one kind.
func (f *File) OutOfKind(id segment.NodeID, kind facts.EdgeKind) iter.Seq2[int32, Edge] {
	return f.out(id, func(k facts.EdgeKind) bool { return k == kind })
}

func (f *File) out(id segment.NodeID, wanted func(facts.EdgeKind) bool) iter.Seq2[int32, Edge] {
	return func(yield func(int32, Edge) bool) {
		runs, owners := f.listed(id, secFirstOut, secOut), ownerCursor{file: f}
		for run := range runs.Len() {
			for i := runs.Number(run); i < f.edges.Len(); i++ {
				row := f.edges.At(i)
				if *f.ids.At(int(row[edgeFrom])) != id {
					break
				}
				if wanted(kindOf(row)) && !yield(owners.of(i), f.edge(row)) {
					return
				}
			}
		}
	}
}

// In yields the edges that reach a node or a NameID, with their owners.
func (f *File) In(id segment.NodeID) iter.Seq2[int32, Edge] {
	return func(yield func(int32, Edge) bool) {
		edges, owners := f.listed(id, secFirstIn, secIn), ownerCursor{file: f}
		for n := range edges.Len() {
			if i := edges.Number(n); !yield(owners.of(i), f.edge(f.edges.At(i))) {
				return
			}
		}
	}
}

// listed returns a node's part of secOut or secIn.
func (f *File) listed(id segment.NodeID, secFirst, secList int) blob.RowSlice {
	for node := range f.nodeIndex.Find(id.Hash()) {
		if *f.ids.At(node) == id {
			bounds := blob.RowsOf(f.Blob, secFirst).Slice(node, node+2)
			return blob.RowsOf(f.Blob, secList).Slice(bounds.Number(0), bounds.Number(1))
		}
	}
	return blob.RowSlice{}
}

// An ownerCursor finds the owners of rising edges, among which neighbours often share one.
type ownerCursor struct {
	file  *File
	owner int
	end   uint32
}

func (c *ownerCursor) of(edge int) int32 {
	if uint32(edge) >= c.end {
		ends := c.file.owners.Slice(1, c.file.owners.Len())
		c.owner, _ = slices.BinarySearch(ends, uint32(edge)+1)
		c.end = ends[c.owner]
	}
	return int32(c.owner)
}

// Askers yields the owners whose edges depend on key, and rarely another.
func (f *File) Askers(key facts.Key) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for owner := range f.asked.Find(uint64(key)) {
			if !yield(int32(owner)) {
				return
			}
		}
	}
}

// Asked returns the keys of every owner, to be added to another file.
func (f *File) Asked() [][]facts.Key {
	keys := make([][]facts.Key, f.Owners())
	for p := range f.asked.All() {
		keys[p.Value] = append(keys[p.Value], facts.Key(p.Hash))
	}
	return keys
}

// Nodes yields every id at which an edge starts or ends.
func (f *File) Nodes() iter.Seq[segment.NodeID] { return slices.Values(f.ids.All()) }
