package resolve

import (
	"sync"

	"github.com/lode/lode/internal/analysis/facts"
)

// A shared is the outcome of a computation that many files need, with the questions that it asked.
type shared[T any] struct {
	once  sync.Once
	value T
	asked []facts.Key
}

func share[T any](c *Context, name string, compute func(*Context) T) *shared[T] {
	entry, ok := c.r.sharedValues.Load(name)
	if !ok {
		entry, _ = c.r.sharedValues.LoadOrStore(name, &shared[T]{})
	}
	s := entry.(*shared[T])
	s.once.Do(func() {
		own := c.r.NewContext()
		s.value = compute(own)
		s.asked = own.r.asked.sorted()
	})
	return s
}

// Shared returns the value of compute, which runs once for each name and Resolver, in a Context that has no file of
// its own. The value must not change afterwards, or hold a Context or a Value. It is zero if compute failed.
func Shared[T any](c *Context, name string, compute func(*Context) T) T {
	s := share(c, name, compute)
	c.r.asked.add(s.asked...)
	return s.value
}

// OfMarks is Shared for a value that is made of all marks with a key. Every file that has such a mark must call it.
// The first of them stores the questions for all others, as a barrel does, so that the index grows no faster than
// an application.
func OfMarks[T any](c *Context, key string, compute func(*Context, []Mark) T) T {
	s := share(c, key, func(c *Context) T { return compute(c, c.Marks(key)) })
	switch files := c.r.providers(Repo, markKey(key)); {
	case len(files) == 0:
		c.r.asked.add(s.asked...)
	case files[0] == c.File():
		c.r.relay(s.asked)
	default:
		c.r.asked.add(BarrelKey(c.Path(files[0])))
	}
	return s.value
}
