package unpack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
)

// MaxSize is the most text that a compressed or piped input, or a whole archive, may hold.
const MaxSize = 32 << 30

// unspooledShare bounds the text that is held in memory for want of a temporary file, to 512 MB of MaxSize.
const unspooledShare = 64

// ErrTooLarge refuses an input that is past MaxSize.
var ErrTooLarge = Refuse("it holds more than %d GB, the limit for compressed or piped input and for an archive; "+
	"save the logs as plain files and open those", MaxSize>>30)

// Refusal is an error after which no more of an input is read, because it is past a limit or there is no room for it.
type Refusal struct{ error }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Spool holds texts one after another, in memory while they are small and then in one private temporary file. It
// lasts until it and all its texts are closed. Adding to it is for one goroutine, before others read.
type Spool struct {
	size, limit int64
	held        [][]byte // all but the last have MaxInMemory bytes
	file        *os.File
	noFile      error // why there can't be one
	linked      bool  // the file has yet to be removed
	buffer      []byte
	users       atomic.Int32
}

// NewSpool returns a spool for up to limit bytes.
func NewSpool(limit int64) *Spool {
	s := &Spool{limit: limit}
	s.users.Add(1)
	return s
}

// Close gives up the spool, except for its texts.
func (s *Spool) Close() {
	s.buffer = nil
	s.release()
}

func (s *Spool) release() {
	if s.users.Add(-1) > 0 || s.file == nil {
		return
	}
	_ = s.file.Close()
	if s.linked {
		_ = os.Remove(s.file.Name())
	}
}

// Add copies the rest of a stream. One that is cut or damaged gives the text before the fault, if there is any.
func (s *Spool) Add(ctx context.Context, from *Stream) (*Text, error) {
	start := s.size
	for ended := false; !ended; {
		if want := int(min(max(s.size, readBuffer), MaxInMemory)); len(s.buffer) < want {
			s.buffer = make([]byte, want)
		}
		n, readErr := io.ReadFull(from, s.buffer) // the stream keeps the error
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.write(s.buffer[:n]); err != nil {
			return nil, err
		}
		ended = readErr != nil
	}
	lost, err := lossIn(from.fault(), s.size > start)
	if err != nil {
		return nil, err
	}
	s.users.Add(1)
	text := newText(spooled{s}, start, s.size-start, s.release)
	text.Damage = lost
	return text, nil
}

// lossIn words what a fault took from a text, or returns an error if it leaves nothing to go on with.
func lossIn(fault *stage, recovered bool) (string, error) {
	switch {
	case fault == nil:
		return "", nil
	case fault.name == "":
		return "", plainCause(fault.err)
	case !recovered:
		return "", fmt.Errorf("its %s, and no text could be recovered", damage(fault.name, fault.err))
	}
	loss := "part of the text may be missing or wrong"
	if errors.Is(fault.err, io.ErrUnexpectedEOF) {
		loss = "the end of the text is missing"
	}
	return fmt.Sprintf("The %s, so %s. All that could be unpacked was read. Copy or compress the log again.", damage(fault.name, fault.err), loss), nil
}

func (s *Spool) write(p []byte) error {
	size := s.size + int64(len(p))
	if size > s.limit {
		return ErrTooLarge
	}
	if size > MaxInMemory && s.file == nil && s.noFile == nil {
		s.noFile = s.createFile()
	}
	if s.noFile != nil && size > s.limit/unspooledShare {
		return s.noFile
	}
	if s.file == nil {
		s.hold(p)
	} else {
		for _, part := range append(s.held, p) {
			if _, err := s.file.Write(part); err != nil {
				return Refuse("its temporary copy in %s can't be written: %w", filepath.Dir(s.file.Name()), plainCause(err))
			}
		}
		s.held = nil
	}
	s.size = size
	return nil
}

// hold keeps bytes in parts, since one slice would be copied again and again as it grew.
func (s *Spool) hold(p []byte) {
	for len(p) > 0 {
		if len(s.held) == 0 {
			s.held = append(s.held, nil)
		} else if len(s.held[len(s.held)-1]) == MaxInMemory {
			s.held = append(s.held, make([]byte, 0, MaxInMemory))
		}
		last := &s.held[len(s.held)-1]
		n := min(len(p), MaxInMemory-len(*last))
		*last, p = append(*last, p[:n]...), p[n:]
	}
}

// createFile makes an empty file in the temporary folder or, failing that, in the user's cache folder.
func (s *Spool) createFile() error {
	const pattern = "hotlens-*"
	tmp, err := os.CreateTemp("", pattern)
	if err != nil {
		if cache, cacheErr := os.UserCacheDir(); cacheErr == nil {
			cache = filepath.Join(cache, "hotlens")
			_ = os.MkdirAll(cache, 0o700) // CreateTemp reports the failure
			tmp, err = os.CreateTemp(cache, pattern)
		}
	}
	if err != nil {
		return Refuse("it holds more than %d MB, the limit in memory, and for a temporary copy neither %s nor the user's "+
			"cache folder can be written to; set TMPDIR (on Windows, TMP) to a folder that can", MaxSize/unspooledShare>>20, os.TempDir())
	}
	// Unlinked now, it goes even if the process is killed. Windows refuses while it is open.
	s.file, s.linked = tmp, os.Remove(tmp.Name()) != nil
	return nil
}

// spooled reads within what a spool holds.
type spooled struct{ *Spool }

func (s spooled) ReadAt(p []byte, off int64) (n int, err error) {
	if s.file != nil {
		return s.file.ReadAt(p, off)
	}
	for n < len(p) {
		at := off + int64(n)
		n += copy(p[n:], s.held[at/MaxInMemory][at%MaxInMemory:])
	}
	return n, nil
}
