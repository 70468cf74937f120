// Package scan cuts a file into the lines and tags that all readers work on. Whatever a shell, build tool or
// container runtime did to the JVM's output is undone here, and in no reader.
package scan

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/source"
)

// Text is a file together with what was learnt about the prefixes, quotes and decorators on its lines.
// It is safe for concurrent use.
type Text struct {
	File *source.File
	// OnRead, if set, is told of the bytes that scanners consume. It is called from their goroutines.
	OnRead func(n int)

	quoting quoting // nil if lines have none
	prefix  *prefix // nil if lines have none
	style   decoratorStyle
	// hardSpace is the non-breaking space that pasting put in place of plain ones, or "".
	hardSpace string
	zeroed    *zeroedLines
}

// NewText looks at a file to learn the prefix on its lines, and sets its Wrapped.
func NewText(file *source.File) (*Text, error) {
	if endsLinesInCR(file) {
		return nil, ErrCarriageReturns
	}
	t := &Text{File: file, zeroed: &zeroedLines{offsets: map[int64]bool{}}}
	samples, err := t.sample()
	if err != nil {
		return nil, err
	}
	if t.quoting = learnQuoting(samples); t.quoting != nil {
		if samples, err = t.sample(); err != nil {
			return nil, err
		}
	}
	skipToolTimestamps(samples)
	t.style = learnStyle(samples)
	t.prefix = learnPrefix(samples, t.style)
	if file.Wrapped, err = t.looksWrapped(); err != nil {
		return nil, err
	}
	return t, nil
}

// Quiet returns a copy that reports no progress, for lines that are read a second time or after the load.
func (t *Text) Quiet() *Text {
	quiet := *t
	quiet.OnRead = nil
	return &quiet
}

// Split cuts [from, to) into at most n parts of similar size, and returns their ascending bounds, from first and
// to last. Each inner bound is the offset of a line whose cleaned text satisfies starts, which must be safe for concurrent use.
func (t *Text) Split(from, to int64, n int, starts func(line []byte) bool) ([]int64, error) {
	share := (to - from) / int64(max(n, 1))
	if share <= 0 {
		return []int64{from, to}, nil
	}
	inner, errs := make([]int64, max(n-1, 0)), make([]error, max(n-1, 0))
	fault.InParallel(runtime.GOMAXPROCS(0), len(inner), func(_, i int) {
		start := from + int64(i+1)*share
		s := t.probe(start, start+share)
		for inner[i] == 0 && s.Scan() {
			if line := s.Line(); starts(line.Text) {
				inner[i] = line.Offset
			}
		}
		errs[i] = s.endProbe()
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat([]int64{from}, slices.DeleteFunc(inner, func(bound int64) bool { return bound == 0 }), []int64{to}), nil
}

// Ends returns the times and ids that decorate the first and the last line, and whether the last has its line break.
func (t *Text) Ends() (first, last Decorators, ended bool) {
	const longLine = 16 << 10
	head, tail := t.probe(0, 1), t.probe(max(0, t.File.Size()-longLine), t.File.Size())
	for head.Scan() {
		first = head.Line().Decorators
	}
	for tail.Scan() {
		last, ended = tail.Line().Decorators, !tail.Line().Last
	}
	return first, last, ended
}

// probe scans the lines that start in [from, to), wherever from lies, and reports no progress.
func (t *Text) probe(from, to int64) *Scanner {
	s := t.Lines(context.Background(), max(0, from-1), to)
	s.onRead, s.probing = nil, true
	if from > 0 {
		s.Scan() // the rest of the line that holds from-1
	}
	return s
}

// endProbe ends a probe. An overlong line is left to the reader that meets it, which keeps what came before.
func (s *Scanner) endProbe() error {
	s.release()
	if errors.Is(s.err, ErrLineTooLong) {
		return nil
	}
	return s.err
}
