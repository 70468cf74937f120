// Package unpack gets at the bytes of an input. It takes off compression, lists the members of archives, and keeps
// the result where it can be read again at any offset. Its errors give a cause, and leave naming the input to the
// caller.
package unpack

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// maxEncodings bounds nesting, since a compressed file can be made to contain itself.
const maxEncodings = 4

const readBuffer = 32 << 10

// Stream is an input with gzip, zstd and UTF-16 taken off. The caller closes it.
type Stream struct {
	stages  []*stage
	file    *os.File // set for a regular file, until a Text takes it over
	cleanUp []func()
}

// Open opens a file, a FIFO or a device.
func Open(ctx context.Context, path string) (*Stream, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, plainCause(err)
	case info.IsDir():
		return nil, errors.New("is a folder")
	case !info.Mode().IsRegular():
		pipe := &pipeFile{path: path}
		r, stop := interruptible(ctx, pipe)
		return (&Stream{cleanUp: []func(){stop, pipe.close}}).decode(r)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, plainCause(err)
	}
	return (&Stream{file: file}).decode(file)
}

// Pipe opens a reader that may wait for its writer. Reading gives up once ctx is done.
func Pipe(ctx context.Context, r io.Reader) (*Stream, error) {
	r, stop := interruptible(ctx, r)
	return (&Stream{cleanUp: []func(){stop}}).decode(r)
}

func (s *Stream) decode(r io.Reader) (*Stream, error) {
	s.stages = []*stage{{Reader: r}}
	for {
		enc := encodingOf(s.Head(magicSize))
		if enc == nil {
			return s, nil
		}
		if len(s.stages) > maxEncodings {
			s.Close()
			return nil, fmt.Errorf("it is compressed more than %d times over", maxEncodings)
		}
		next := &stage{name: enc.name}
		if decoded, err := enc.decode(bufio.NewReaderSize(s.last(), readBuffer)); err != nil {
			next.err = err
		} else {
			next.Reader, s.cleanUp = decoded, append(s.cleanUp, func() { _ = decoded.Close() })
		}
		s.stages = append(s.stages, next)
	}
}

func (s *Stream) last() *stage { return s.stages[len(s.stages)-1] }

func (s *Stream) Read(p []byte) (int, error) { return s.last().Read(p) }

// Head returns the next n bytes, or as many as there are, and leaves them to be read.
func (s *Stream) Head(n int) []byte {
	last := s.last()
	if missing := n - len(last.ahead); missing > 0 {
		head := bytes.NewBuffer(last.ahead)
		last.ahead = nil
		_, _ = io.CopyN(head, last, int64(missing)) // the stage keeps the error
		last.ahead = head.Bytes()
	}
	return last.ahead[:min(n, len(last.ahead))]
}

// Compressed reports whether the input may be far smaller than what it holds.
func (s *Stream) Compressed() bool {
	return slices.ContainsFunc(s.stages[1:], func(s *stage) bool { return s.name != utf16 })
}

// Keep returns all of a stream that nothing was read from. A large plain file is read in place, and anything else is
// copied to a spool of its own.
func (s *Stream) Keep(ctx context.Context) (*Text, error) {
	if !s.isPlainFile() {
		spool := NewSpool(MaxSize)
		defer spool.Close()
		return spool.Add(ctx, s)
	}
	file := s.file
	s.file = nil
	return keepFile(file)
}

func (s *Stream) isPlainFile() bool { return s.file != nil && len(s.stages) == 1 }

// fault returns the first step that has failed, or nil.
func (s *Stream) fault() *stage {
	for _, step := range s.stages {
		if step.err != nil && !errors.Is(step.err, io.EOF) {
			return step
		}
	}
	return nil
}

// Close releases the input.
func (s *Stream) Close() {
	for _, clean := range s.cleanUp {
		clean()
	}
	if s.file != nil {
		_ = s.file.Close()
	}
}

// stage is one step from input to text. It keeps its first error, so that a fault is blamed on the right step.
type stage struct {
	io.Reader
	name  string // of the encoding that it takes off
	ahead []byte // what Head has read
	err   error
}

func (s *stage) Read(p []byte) (n int, err error) {
	if len(s.ahead) > 0 {
		n = copy(p, s.ahead)
		s.ahead = s.ahead[n:]
		return n, nil
	}
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

// damage words a fault in the data of an encoding or an archive, as in "gzip data is cut short".
func damage(format string, err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return format + " data is cut short"
	}
	return fmt.Sprintf("%s data is damaged (%v)", format, err)
}

// causeError words a system error without the path and the operation.
type causeError struct {
	text string
	err  error
}

func (e causeError) Error() string { return e.text }
func (e causeError) Unwrap() error { return e.err }

func plainCause(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return causeError{"no such file", err}
	}
	if errors.Is(err, fs.ErrPermission) {
		return causeError{"permission denied", err}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
