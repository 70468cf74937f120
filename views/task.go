package views

import (
	"context"
	"sync/atomic"
)

// Task is background work of which only the latest is wanted. The zero value is idle.
type Task struct {
	cancel context.CancelFunc
	// pending holds the work's context from when it starts until its result is used.
	pending *atomic.Pointer[context.Context]
}

// Start cancels the work before, and runs this as Host.Background does.
func (t *Task) Start(host Host, label string, work func(context.Context) (finish func(), err error)) {
	t.Cancel()
	pending := new(atomic.Pointer[context.Context])
	t.pending = pending
	t.cancel = host.Background(label, func(ctx context.Context) (func(), error) {
		pending.Store(&ctx)
		finish, err := work(ctx)
		return func() { pending.Store(nil); finish() }, err
	})
}

// Cancel stops the work, if there is any.
func (t *Task) Cancel() {
	if t.cancel != nil {
		t.cancel()
	}
}

// Abandoned reports whether the last work was cancelled or failed, so that its result will never come.
func (t *Task) Abandoned() bool {
	if t.pending == nil {
		return false
	}
	ctx := t.pending.Load()
	return ctx != nil && (*ctx).Err() != nil
}
