// Package fault deals with a panic on a goroutine, where no caller could recover from it.
package fault

import (
	"errors"
	"fmt"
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

// Report words a panic for a notice about a file.
func Report(cause any) string {
	return fmt.Sprintf("Hotlens failed on this file (%v). This is a bug: please report it, with the file.", cause)
}
