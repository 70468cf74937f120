package desktop

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hotlens/hotlens/views/widgets"
)

// task is work in the background.
type task struct {
	// label is empty for work that the user didn't ask for, which isn't reported.
	label string
	// fraction is how much is done, or negative if that isn't known.
	fraction float64
	// shown is when it was last reported, if it has been.
	shown  time.Time
	cancel context.CancelFunc
}

// work runs off the UI goroutine, and returns what is left to do on it.
type work func(ctx context.Context, progress func(fraction float64)) (finish func(), err error)

// tasks keeps slow work off the UI goroutine, on which its methods are called.
type tasks struct {
	ctx      context.Context
	dispatch func(func())
	show     func(*task) // the task to report, or nil
	fail     func(error)

	running []*task
	workers sync.WaitGroup
}

// progressDelay is how long a task runs before it is reported, so that quick ones don't flicker, and then between two
// reports. Each repaints the whole window, which without a GPU takes the cores from the task.
const progressDelay = 300 * time.Millisecond

// start runs work. Ended, if set, is called last, however the work ended.
func (t *tasks) start(label string, do work, ended func()) context.CancelFunc {
	ctx, cancel := context.WithCancel(t.ctx)
	job := &task{label: label, fraction: -1, cancel: cancel}
	t.running = append(t.running, job)
	timer := time.AfterFunc(progressDelay, func() { t.dispatch(func() { job.shown = time.Now(); t.report() }) })
	t.workers.Go(func() {
		finish, err := guarded(ctx, do, func(fraction float64) { t.dispatch(func() { t.advance(job, fraction) }) })
		timer.Stop()
		if t.ctx.Err() != nil {
			return
		}
		t.dispatch(func() {
			defer widgets.Guard()
			defer cancel()
			if ended != nil {
				defer ended()
			}
			t.running = slices.DeleteFunc(t.running, func(other *task) bool { return other == job })
			t.report()
			switch {
			case ctx.Err() != nil:
			case err != nil:
				t.fail(err)
			case finish != nil:
				finish()
			}
		})
	})
	return cancel
}

// guarded turns a panic into an error, so that the window outlives a fault in a reader or a layout.
func guarded(ctx context.Context, do work, progress func(float64)) (finish func(), err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = widgets.Fault(fault)
		}
	}()
	return do(ctx, progress)
}

func (t *tasks) advance(job *task, fraction float64) {
	if job.fraction = fraction; !job.shown.IsZero() && time.Since(job.shown) >= progressDelay {
		job.shown = time.Now()
		t.report()
	}
}

func (t *tasks) report() {
	for _, job := range t.running {
		if !job.shown.IsZero() && job.label != "" {
			t.show(job)
			return
		}
	}
	t.show(nil)
}

func (t *tasks) cancelAll() {
	for _, job := range t.running {
		job.cancel()
	}
}

// stop cancels all work and gives it a moment to remove its temporary files.
func (t *tasks) stop() {
	t.cancelAll()
	done := make(chan struct{})
	go func() {
		t.workers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(2 * time.Second):
	}
}
