package resolve

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lode/lode/internal/analysis/facts"
)

// A space is the hash of a place that holds names: a module, a namespace, a
// class. The key for a name in it is also the space of what that name opens, so
// a.b.C is one space however it is reached.
type space uint64

// A word is a name with its hash.
type word struct {
	text string
	hash uint64
}

func wordOf(text string) word { return word{text, xxh3.HashString(text)} }

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9E3779B97F4A7C15, bits.RotateLeft64(b, 29)^0xD1B54A32D192ED03)
	return hi ^ lo ^ a
}

func (s space) in(name uint64) space      { return space(mix(uint64(s), name)) }
func (s space) named(name string) space   { return s.in(xxh3.HashString(name)) }
func (s space) key(name uint64) facts.Key { return facts.Key(s.in(name)) }

// dotted is the space of the namespace a.b.c below s.
func (s space) dotted(name string) space {
	if name == "" {
		return s
	}
	for part := range strings.SplitSeq(name, ".") {
		s = s.named(part)
	}
	return s
}

// Questions about a space that are not about one name. They stand where the hash of a name would.
const (
	// askExists is answered by the files of a module, and by those that extend a type.
	askExists uint64 = iota + 1
	// askStars is answered by the files that re-export other modules into the space.
	askStars
	// askNames is answered by whatever lists the space's public names.
	askNames
	// askTraits is answered by the files that name supertypes in an extension, or in a part of a shared class.
	askTraits
	// askHeader is answered by one file, about one of its scopes.
	askHeader
	// askRelayed is answered by no file: see Relayed.
	askRelayed
	// askProject is answered by a manifest, about its folder.
	askProject
)

// Parts of a family's space.
const (
	inModules uint64 = iota + 16
	inNamespaces
	inFiles
	inExtensions
	inInterfaces
	inSettings
	inCalls
	inSubclasses
	inTopLevels
	inMarks
)

func settingKey(key string) facts.Key { return facts.Key(space(inSettings).named(key)) }

// A keySet collects the keys that a file asks, most of them many times.
type keySet []facts.Key

func (s *keySet) add(keys ...facts.Key) { *s = append(*s, keys...) }

// sorted lists the keys without repeats, in the memory of the set.
func (s *keySet) sorted() []facts.Key {
	slices.Sort(*s)
	*s = slices.Compact(*s)
	return *s
}

func (s *keySet) clear() { *s = (*s)[:0] }
