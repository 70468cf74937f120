package jfr

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
)

// jitEvents gathers what the compilers did.
type jitEvents struct {
	log jit.Log
}

// jitHandlers take an event whether or not one of handlers does too.
var jitHandlers = map[string]func(*reader, event){}

// jitRecord returns the JIT's part of the recording, once all chunks are read. The last one is still in r.chunk.
func (r *reader) jitRecord(context.Context) *contract.Record {
	return contract.NewRecord(r.file.File, contract.Traits{}, r.vm, &r.jit.log)
}
