// Package jittext reads what HotSpot's compilers print as text.
package jittext

import (
	"github.com/hotlens/hotlens/analysis/internal/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Run is what a file holds about one JVM.
type Run struct {
	VM      jvm.VM
	JIT     *jit.Log
	Notices []source.Notice
}

// Reader collects the compilers' lines of one file.
type Reader struct{ file *source.File }

// NewReader returns a reader for the lines of a file.
func NewReader(file *source.File) *Reader { return &Reader{file: file} }

// Line reports whether a line is the compilers'.
func (r *Reader) Line(line *scan.Line) bool { return false }

// Runs returns the runs, after the last line.
func (r *Reader) Runs() []Run { return nil }
