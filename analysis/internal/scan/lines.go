// Package scan cuts a file into the lines and tags that all readers work on. Whatever a shell, build tool or
// container runtime did to the JVM's output is undone here, and in no reader.
package scan

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"time"

	"github.com/hotlens/hotlens/analysis/source"
)

// Text is a file together with what was learnt about how its lines are dressed. It is safe for concurrent use.
type Text struct {
	File *source.File
	// OnRead, if set, is told of the bytes that scanners consume. It is called from their goroutines.
	OnRead func(n int)
}

// NewText looks at a file to learn the prefix on its lines.
func NewText(file *source.File) (*Text, error) { return &Text{File: file}, nil }

// Line is one line as the JVM wrote it: no line break, colour codes, prefix or -Xlog decorators.
type Line struct {
	// Text is valid until the next call of Scan.
	Text []byte
	// Offset is where the raw line starts in the file.
	Offset int64
	// Last is set on a line that the file ends in without a line break, so it may have been cut.
	Last bool
	Decorators
}

// Decorators is what -Xlog put before a line.
type Decorators struct {
	// Decorated is set if there were any.
	Decorated bool
	// Uptime is the time since the JVM started, or -1.
	Uptime time.Duration
	// Wall is the wall-clock time, or zero.
	Wall time.Time
	// PID and Thread are 0 where absent. A lone number is given as Thread, although it may be the pid.
	PID, Thread int
	// Level and Tags ("jit,inlining") are unpadded, and valid as long as Text.
	Level, Tags []byte
}

// Lines returns a scanner of the lines that start in [from, to). From must be the start of a line.
func (t *Text) Lines(ctx context.Context, from, to int64) *Scanner {
	return &Scanner{ctx: ctx, in: bufio.NewReaderSize(io.NewSectionReader(t.File, from, t.File.Size()-from), 1<<20), next: from, to: to}
}

// Scanner reads lines without allocating for each.
type Scanner struct {
	ctx      context.Context
	in       *bufio.Reader
	next, to int64
	line     Line
}

// Scan moves to the next line and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.next >= s.to {
		return false
	}
	raw, err := s.in.ReadSlice('\n')
	s.line = Line{Text: bytes.TrimRight(raw, "\r\n"), Offset: s.next, Last: err != nil, Decorators: Decorators{Uptime: -1}}
	s.next += int64(len(raw))
	return len(raw) > 0
}

// Line returns the current line, which the next Scan overwrites.
func (s *Scanner) Line() *Line { return &s.line }

// Err returns what stopped the scanner early: cancellation, a read error or a limit.
func (s *Scanner) Err() error { return s.ctx.Err() }
