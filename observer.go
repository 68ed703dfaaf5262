package lode

import (
	"context"
	"fmt"
	"sync"
)

// An Observer hears what happens during a call. Either function may be nil,
// and both may be called from any goroutine.
type Observer struct {
	// Notice gets one line that qualifies the answer: files skipped, no model, an index rebuilt.
	Notice func(text string)
	// Progress reports on long work. A task has ended when done equals total.
	Progress func(task string, done, total int64)
}

type observerKey struct{}

// WithObserver returns a context whose calls report to o.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}

func noticef(ctx context.Context, format string, args ...any) {
	if o, _ := ctx.Value(observerKey{}).(Observer); o.Notice != nil {
		o.Notice(fmt.Sprintf(format, args...))
	}
}

// withoutRepeats says each notice once, however often a call starts over.
func withoutRepeats(ctx context.Context) context.Context {
	o, _ := ctx.Value(observerKey{}).(Observer)
	if o.Notice == nil {
		return ctx
	}
	var said sync.Map
	say := o.Notice
	o.Notice = func(text string) {
		if _, again := said.LoadOrStore(text, true); !again {
			say(text)
		}
	}
	return WithObserver(ctx, o)
}

func progress(ctx context.Context, task string, done, total int64) {
	if o, _ := ctx.Value(observerKey{}).(Observer); o.Progress != nil {
		o.Progress(task, done, total)
	}
}
