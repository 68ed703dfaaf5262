package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/lang/comments"
	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/base/notice"
	"github.com/lode/lode/internal/files/read"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/corpus"
	"github.com/lode/lode/internal/index/segment"
	"github.com/lode/lode/internal/query/callgraph"
	"github.com/lode/lode/internal/query/occurrence"
	"github.com/lode/lode/internal/query/textscan"
	"github.com/lode/lode/internal/text/format"
)

// What lode could not read qualifies an answer only if it holds a name that the answer is about.

// namedInNotice is how many files a notice names.
const namedInNotice = 3

// finder searches the indexed files, and those that were skipped although they may be text.
func (v *View) finder(g *callgraph.Graph) occurrence.Finder {
	return occurrence.Finder{Graph: g, Skipped: v.skippedText()}
}

func (v *View) skippedText() []walk.Skip {
	skipped := slices.Clone(v.listing.Skipped)
	for i, reason := range v.snapshot.Skipped() {
		if reason != string(read.ErrBinary) {
			skipped = append(skipped, walk.Skip{Path: string(v.snapshot.Path(i)), Reason: reason})
		}
	}
	return skipped
}

func (v *View) isPartlyParsed(f corpus.File) bool { return v.Flags(f)&segment.Partial != 0 }

// partlyParsedCode lists the source files in which the parser met an error, and which may hold any of names.
func (v *View) partlyParsedCode(names ...string) []corpus.File {
	files := lists.Filter(v.RepoFilesWith(segment.Partial), v.IsCode)
	if len(files) == 0 {
		return nil
	}
	return textscan.Words(names...).Narrow(v.View, files)
}

// noticePartlyParsed names those of files that parsed only in part.
func (v *View) noticePartlyParsed(ctx context.Context, files []corpus.File, consequence string) {
	broken := lists.Filter(lists.Unique(files), v.isPartlyParsed)
	if len(broken) > 0 {
		paths := format.Some(lists.Map(broken, v.ShownPath), namedInNotice)
		notice.Printf(ctx, "%s parsed only in part, %s", paths, consequence)
	}
}

// noticeUnparsed names the files whose syntax errors may be why the graph cannot explain some of lines:
// the files that hold those lines, and the manifests that configure their imports.
func (v *View) noticeUnparsed(ctx context.Context, g *callgraph.Graph, lines []occurrence.Line) {
	var holders, unexplained []corpus.File
	for _, line := range lines {
		if line.Skip != nil || line.Kind.IsProse() || !v.IsCode(line.Within.File) {
			continue
		}
		holders = append(holders, line.Within.File)
		if line.Kind == comments.Code && !line.Explained() {
			unexplained = append(unexplained, line.Within.File)
		}
	}
	v.noticePartlyParsed(ctx, holders, "so uses there may be unbound")
	v.noticeBrokenManifests(ctx, g, lists.Unique(unexplained))
}

func (v *View) brokenManifests() []corpus.File {
	return v.RepoFilesWith(segment.Partial | segment.Prose)
}

func (v *View) noticeBrokenManifests(ctx context.Context, g *callgraph.Graph, files []corpus.File) {
	if len(files) == 0 {
		return
	}
	var broken []string
	for _, manifest := range v.brokenManifests() {
		folder, _ := path.Split(v.Path(manifest))
		family := v.Conventions(manifest).Configures
		configured := func(f corpus.File) bool {
			return strings.HasPrefix(v.Path(f), folder) && (family == "" || g.Family(f) == family)
		}
		if slices.ContainsFunc(files, configured) {
			broken = append(broken, v.Path(manifest))
		}
	}
	if len(broken) > 0 {
		notice.Printf(ctx, "%s did not parse, so imports may be unbound", format.Some(broken, namedInNotice))
	}
}

// noticeSkippedHolders names the skipped files and folders in which lines stand.
func noticeSkippedHolders(ctx context.Context, lines []occurrence.Line, what string) {
	var skips []string
	for _, line := range lines {
		if line.Skip != nil && !line.Kind.IsProse() {
			skips = append(skips, line.Skip.Path+" ("+line.Skip.Reason+")")
		}
	}
	if len(skips) > 0 {
		notice.Printf(ctx, "not indexed, but holds %s: %s", what, format.Some(lists.Unique(skips), namedInNotice))
	}
}

// noticeUnreadDefinitions names the source that lode could not read, and that may define the name in spec.
// Its searches fail only if the call is cancelled, which the caller sees for itself.
func (v *View) noticeUnreadDefinitions(ctx context.Context, spec string) {
	v.noticeUnparsedDefinitions(ctx, spec)
	word := lastWord(spec)
	if word == "" {
		return
	}
	lines, _ := v.finder(v.Graph()).FindSkipped(ctx, word)
	noticeSkippedHolders(ctx, lists.Filter(lines, func(line occurrence.Line) bool {
		language := v.Langs.Detect(line.Path, nil)
		return line.Kind == comments.Code && language != nil && !language.Prose
	}), word)
}

// noticeUnparsedDefinitions is noticeUnreadDefinitions for the indexed files alone, which is cheap.
func (v *View) noticeUnparsedDefinitions(ctx context.Context, spec string) {
	word := lastWord(spec)
	if word == "" {
		return
	}
	finder := occurrence.Finder{Graph: v.Graph()}
	lines, _ := finder.FindIn(ctx, v.partlyParsedCode(word), word)
	var files []corpus.File
	for _, line := range lines {
		if !line.Kind.IsProse() && len(line.Uses) == 0 {
			files = append(files, line.Within.File)
		}
	}
	v.noticePartlyParsed(ctx, files, "and holds "+word)
}
