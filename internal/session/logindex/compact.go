package logindex

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lode/lode/internal/base/lists"
	"github.com/lode/lode/internal/session/archive"
)

const (
	// Following a live session leaves many small packs. Past maxSmallPacks they are merged.
	smallPackSize = 1 << 20
	maxSmallPacks = 8
)

// compact copies to new packs the parts that were salvaged, and those in packs that are not worth keeping.
func (b *build) compact(ctx context.Context) error {
	wasteful := b.wastefulPacks(b.markDead())
	moves := func(at place) bool { return at.salvaged != nil || wasteful[at.Pack] }
	moving := lists.Filter(b.tasks(), func(t task) bool { return slices.ContainsFunc(t.entry.Parts, moves) })
	slices.SortFunc(moving, byKey)
	groups := [][]task{moving}
	if b.salvaged {
		groups = batches(moving)
	}
	err := b.write(ctx, groups, func(w *packWriter, t task) { w.move(t, moves) })
	b.markDead()
	return err
}

// markDead lists each pack's dead parts, drops packs with no other, and returns the live size of the rest.
func (b *build) markDead() (liveSize map[string]int64) {
	live := map[place]bool{}
	liveSize = map[string]int64{}
	for _, t := range b.tasks() {
		for _, at := range t.entry.Parts {
			live[place{Pack: at.Pack, Part: at.Part}] = true
			liveSize[at.Pack] += at.Size
		}
	}
	for i := range b.manifest.Packs {
		k := &b.manifest.Packs[i]
		k.Dead = nil
		for part := range k.Parts {
			if !live[place{Pack: k.Name, Part: part}] {
				k.Dead = append(k.Dead, part)
			}
		}
	}
	b.manifest.Packs = slices.DeleteFunc(b.manifest.Packs, func(k pack) bool { return len(k.Dead) >= k.Parts })
	return liveSize
}

func (b *build) wastefulPacks(liveSize map[string]int64) map[string]bool {
	isSmall := func(k pack) bool { return k.Size < smallPackSize }
	tooManySmall := lists.Count(b.manifest.Packs, isSmall) > maxSmallPacks
	wasteful := map[string]bool{}
	for _, k := range b.manifest.Packs {
		isQuarterDead := liveSize[k.Name]*4 < k.Size*3
		wasteful[k.Name] = isQuarterDead || tooManySmall && isSmall(k) || b.purge && len(k.Dead) > 0
	}
	return wasteful
}

// move copies some of a log's parts. Neighbours become one part, which compresses better and has one header.
func (w *packWriter) move(t task, moves func(place) bool) {
	rest := t.entry.Parts
	t.entry.Parts = nil
	for len(rest) > 0 && w.err == nil {
		if !moves(rest[0]) {
			t.entry.Parts = append(t.entry.Parts, rest[0])
			rest = rest[1:]
			continue
		}
		n := 1
		size := rest[0].Size
		for n < len(rest) && moves(rest[n]) && rest[n].salvaged == nil && size+rest[n].Size <= partSize {
			size += rest[n].Size
			n++
		}
		err := w.copyParts(t, rest[:n])
		w.err = cmp.Or(w.err, err)
		rest = rest[n:]
	}
}

func (w *packWriter) copyParts(t task, places []place) error {
	parts := make([]storedPart, len(places))
	for i, at := range places {
		var err error
		parts[i], err = w.part(at)
		if err != nil {
			return err
		}
	}
	lost, err := eachEvent(parts, w.addPieces)
	if err != nil {
		return err
	}
	last := parts[len(parts)-1]
	var resume []byte // another version of the readers may have left a salvaged part's
	if places[0].salvaged == nil {
		if lost > 0 {
			return archive.ErrDamaged // the log may still have them
		}
		resume, err = last.resume()
		if err != nil {
			return err
		}
	}
	if lost > 0 {
		w.notice(fmt.Sprintf("%s is gone, and %d record(s) of its stored text were damaged", t.log.Path, lost))
	}
	w.endPart(t.entry, last.Log, places[0].Seq, last.Summary, resume)
	return nil
}
