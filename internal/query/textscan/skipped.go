package textscan

import (
	"context"

	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/files/walk"
	"github.com/lode/lode/internal/index/corpus"
)

// A SkippedFile is a file of the repository that is not indexed, with the skip that covers it.
type SkippedFile struct {
	Path string
	Skip *walk.Skip
}

// SkippedCandidates returns the files at or under skipped that may hold a match.
func (p *Pattern) SkippedCandidates(ctx context.Context, v *corpus.View, skipped []walk.Skip) ([]SkippedFile, error) {
	filter := v.TextFilter(p.clauses)
	skips := lists.Filter(skipped, func(skip walk.Skip) bool { return filter.AdmitsPath(skip.Path) })
	bySkip, err := walk.SkippedFiles(ctx, v.Corpus(corpus.Repo).Root, skips)
	var candidates []SkippedFile
	for i, files := range bySkip {
		for _, file := range files {
			if filter.AdmitsUnlisted(&file) {
				candidates = append(candidates, SkippedFile{file.Path, &skips[i]})
			}
		}
	}
	return candidates, err
}
