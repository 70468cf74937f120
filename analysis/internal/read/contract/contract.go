// Package contract holds what every reader is given and what it hands back. It lies below the readers, so that one
// can meet it without code anywhere else.
package contract

import (
	"fmt"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// File is what a reader is given. A binary format reads it with ReadAt, and a text format through Text.
type File struct {
	*source.File
	// OnRead is told of the bytes that a reader has consumed, from any goroutine. Text does that by itself.
	OnRead func(n int)
	// Text returns the file as lines. It samples the file for their prefix on the first call.
	Text func() (*scan.Text, error)
	// HotMethodsOnly lets the reader of a profile leave out what its methods' weights don't need.
	HotMethodsOnly bool
}

// NewFile prepares a file for the readers.
func NewFile(file *source.File) *File {
	return &File{File: file, OnRead: func(int) {}, Text: sync.OnceValues(func() (*scan.Text, error) { return scan.NewText(file) })}
}

// Contents is what a reader hands back.
type Contents struct {
	// Format is the name of a row in the table of formats. A reader leaves it empty, for its own row.
	Format string
	// Runs has one entry for each JVM that the file tells of.
	Runs []*Run
	// MapPieces and CacheLogs are about AOT caches, which belong to no one JVM.
	MapPieces []*aotmap.Piece
	CacheLogs []*aotlog.Log
	// Keys is for a format that has ReadTogether. Files that share a key hold parts of one recording.
	Keys []string

	Notices []source.Notice
	// Explained is set if the last notice says why, should there be nothing else.
	Explained bool
	// NothingFlushed is set for -Xlog:codecache's output from a run in which it had nothing to report.
	NothingFlushed bool
}

// Empty reports whether there is nothing but notices.
func (c *Contents) Empty() bool { return len(c.Runs)+len(c.MapPieces)+len(c.CacheLogs) == 0 }

// FirstFew lists names in a notice.
func FirstFew(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// CompilerNamed returns the compiler with a name such as "c2" or "JVMCI", or NoCompiler.
func CompilerNamed(name string) jit.Compiler { return compilers[strings.ToLower(name)] }

var compilers = map[string]jit.Compiler{"c1": jit.C1, "c2": jit.C2, "jvmci": jit.JVMCI}
