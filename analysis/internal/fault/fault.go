// Package fault deals with a panic on a goroutine, where no caller could recover from it.
package fault

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// ErrBug is wrapped by the error that stands for a panic.
var ErrBug = errors.New("this is a bug in Hotlens, so please report it, with the file")

// Catch ends a panic and sets *err to say what it was. It must be deferred.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v; %w", cause, ErrBug)
	}
}

// Carrier takes a panic from some goroutines to the one that waits for them, where it can be reported.
type Carrier struct{ cause atomic.Pointer[any] }

// Catch ends a panic and keeps it. It must be deferred.
func (c *Carrier) Catch() {
	if cause := recover(); cause != nil {
		c.cause.Store(&cause)
	}
}

// Raise panics with what was caught, if anything was.
func (c *Carrier) Raise() {
	if cause := c.cause.Load(); cause != nil {
		panic(*cause)
	}
}

// InParallel does jobs 0 to count-1 on up to so many workers, numbered from 0, each of which does one job at a time.
// A panic in a job comes out here, where it can be reported.
func InParallel(workers, count int, do func(worker, job int)) {
	var taken atomic.Int64
	var panics Carrier
	work := func(worker int) {
		defer panics.Catch()
		for job := int(taken.Add(1)) - 1; job < count; job = int(taken.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, count); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	panics.Raise()
}

// Report words a panic for a notice about a file.
func Report(cause any) string {
	return fmt.Sprintf("Hotlens failed on this file (%v). This is a bug: please report it, with the file.", cause)
}
