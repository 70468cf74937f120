// Package fault turns a panic into an error, for work on a goroutine where no caller could recover from it.
package fault

import (
	"errors"
	"fmt"
)

// ErrBug is wrapped by the error that stands for a panic.
var ErrBug = errors.New("this is a bug in Hotlens, so please report it, with the file")

// Catch ends a panic and sets *err to say what it was. It must be deferred.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v; %w", cause, ErrBug)
	}
}
