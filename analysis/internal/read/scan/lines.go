package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
)

// MaxLineLength is the most bytes that a line may have.
const MaxLineLength = 16 << 20

// ErrLineTooLong is wrapped by the error of a scanner that met a line over MaxLineLength.
var ErrLineTooLong = errors.New("no JVM log has such lines")

// Reads start small, for callers that want a few lines, and grow to a size that still fits the CPU's cache.
const (
	firstRead = 4 << 10
	fullRead  = 128 << 10
)

const byteOrderMark = "\xef\xbb\xbf"

// buffers saves about 2 MiB, or 5%, of the peak memory when a 47 MB log is read in chunks.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Line is one line as the JVM wrote it: no line break, colour codes, prefix or -Xlog decorators.
type Line struct {
	// Text is valid until the next call of Scan.
	Text []byte
	// Offset is where the raw line starts in the file.
	Offset int64
	// Last is set on a line that the file ends in without a line break, so it may have been cut.
	Last bool
	// Escaped is set on console output that came out of a LogCompilation file, where it is XML-escaped and lies
	// among tags. Text has been decoded; AppendConsoleText does the same for a line that is read again.
	Escaped bool
	// Within is the element of a LogCompilation file that holds the line, or nil. Its lines share the pointer.
	Within *Element
	Decorators
}

// Element is an <ideal>, <print_nmethod> or <opto_assembly>, which says whose console output it holds.
type Element struct {
	Name string
	// CompileID is -1 and Phase is empty where the element doesn't give them.
	CompileID int
	Phase     string
}

// InstalledByJVMCI names the Element of a line that stands for an <nmethod> of a JVMCI compiler. Its text is the method,
// as "a.B::c".
const InstalledByJVMCI = "nmethod"

// Lines returns a scanner of the lines that start in [from, to). From must be the start of a line.
func (t *Text) Lines(ctx context.Context, from, to int64) *Scanner {
	s := &Scanner{ctx: ctx, text: t, onRead: t.OnRead, next: from, to: min(to, t.File.Size()), readSize: firstRead}
	s.line.Decorators = undecorated
	return s
}

// Scanner reads lines without allocating for each.
type Scanner struct {
	ctx      context.Context
	text     *Text
	onRead   func(n int)
	next, to int64
	err      error

	buffer   *[]byte
	unread   []byte // the part of buffer that holds the file from next on
	readSize int
	coloured bool // whether unread may hold an escape character
	hasZeros bool // whether it may hold a NUL
	plain    bool // whether a line of XML in it needs no cleaning
	probing  bool // whether the first line may be only the end of one

	keepDecorators bool
	lastRun        []byte     // a copy of the latest decorators, which most lines repeat
	lastDecorators Decorators // what they say
	line           Line
	gluedAt        int64 // the offset of the latest line that had other text before its decorators
}

// Scan moves to the next line and reports whether there is one.
func (s *Scanner) Scan() bool {
	for s.next < s.to {
		end := bytes.IndexByte(s.unread, '\n')
		size := end + 1
		if end < 0 {
			if end, s.err = s.readLine(); s.err != nil {
				break
			}
			size = min(end+1, len(s.unread))
		}
		text, ours := s.unread[:end:end], true
		s.line.Offset, s.line.Last = s.next, size == end
		s.unread = s.unread[size:]
		s.next += int64(size)
		if s.plain && end > 0 && text[0] == '<' && text[end-1] == '>' && !s.line.Decorated {
			s.line.Text = text
			return true
		}
		if s.hasZeros && s.skipsZeroed(text, s.line.Offset) {
			continue
		}
		if s.text.quoting != nil {
			text, ours = s.text.quoting.unquote(text)
		}
		if ours {
			s.line.Text = s.clean(text)
			return true
		}
	}
	s.release()
	return false
}

// Line returns the current line, which the next Scan overwrites.
func (s *Scanner) Line() *Line { return &s.line }

// Offset returns where the next line starts.
func (s *Scanner) Offset() int64 { return s.next }

// Err returns what stopped the scanner early: cancellation, a read error or a limit.
func (s *Scanner) Err() error { return s.err }

func (s *Scanner) clean(text []byte) []byte {
	if s.coloured {
		text = stripColours(text)
	}
	if s.text.hardSpace != "" {
		text = replaceHardSpaces(text, s.text.hardSpace)
	}
	for len(text) > 0 && text[len(text)-1] == '\r' {
		text = text[:len(text)-1]
	}
	// Files that were joined have a mark in the middle too.
	if HasPrefix(text, byteOrderMark) {
		text = text[len(byteOrderMark):]
	}
	if s.text.prefix != nil {
		text = s.text.prefix.strip(text)
	}
	if len(text) > 0 && text[0] == '[' && !s.keepDecorators {
		if size := s.readDecorators(text); size > 0 {
			s.line.Decorators = s.lastDecorators
			return text[size:]
		}
	}
	if s.text.style.hasReaderTags {
		if at := midLineDecorators(text); at > 0 {
			text = text[at:]
			s.gluedAt = s.line.Offset
			size := s.readDecorators(text)
			s.line.Decorators = s.lastDecorators
			return text[size:]
		}
	}
	if s.line.Decorated {
		s.line.Decorators = undecorated
	}
	return text
}

// readDecorators returns the length of the decorators that start text, and leaves their values in lastDecorators.
func (s *Scanner) readDecorators(text []byte) int {
	if len(s.lastRun) > 0 && bytes.HasPrefix(text, s.lastRun) {
		return len(s.lastRun)
	}
	style := s.text.style
	if size := continuationSize(text); size > 0 && (style.decorated || s.line.Decorated) {
		if !s.lastDecorators.Decorated {
			s.lastDecorators = Decorators{Decorated: true, Uptime: -1}
		}
		return size
	}
	var r decoratorRun
	if !r.parse(text) || !style.accepts(&r) {
		return 0
	}
	s.lastRun = append(s.lastRun[:0], text[:r.size]...)
	s.lastDecorators = r.decorators(s.lastRun, style)
	if text[r.size-1] != ' ' {
		s.lastRun = s.lastRun[:0] // without its space it could be the start of a longer run
	}
	return r.size
}

// readLine reads until unread holds a whole line, and returns that line's length.
func (s *Scanner) readLine() (int, error) {
	for {
		searched := len(s.unread)
		if searched > MaxLineLength {
			return 0, fmt.Errorf("line %d is over the limit of %d MB: %w", s.text.File.At(s.next).Line(), MaxLineLength>>20, ErrLineTooLong)
		}
		if s.next+int64(searched) >= s.text.File.Size() {
			return searched, nil
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
		if i := bytes.IndexByte(s.unread[searched:], '\n'); i >= 0 {
			return searched + i, nil
		}
	}
}

// fill appends the next part of the file to unread.
func (s *Scanner) fill() error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	kept := len(s.unread)
	at := s.next + int64(kept)
	want := min(int64(s.readSize), max(s.to-at, firstRead))
	want = min(max(want, int64(kept)), int64(MaxLineLength+1-kept), s.text.File.Size()-at)
	s.readSize = min(4*s.readSize, fullRead)
	if s.buffer == nil {
		s.buffer = buffers.Get().(*[]byte)
	}
	size := kept + int(want)
	if size > len(*s.buffer) {
		*s.buffer = make([]byte, size+firstRead)
	}
	copy(*s.buffer, s.unread)
	s.unread = (*s.buffer)[:size]
	if n, err := s.text.File.ReadAt(s.unread[kept:], at); n < int(want) {
		if errors.Is(err, io.EOF) {
			return errors.New("the file has become shorter since it was opened")
		}
		return err
	}
	s.coloured, s.hasZeros = bytes.IndexByte(s.unread, escape) >= 0, bytes.IndexByte(s.unread, 0) >= 0
	t := s.text
	s.plain = !s.coloured && !s.hasZeros && t.quoting == nil && t.hardSpace == "" && t.prefix == nil && !t.style.hasReaderTags
	if s.onRead != nil && at < s.to {
		s.onRead(int(min(want, s.to-at)))
	}
	return nil
}

// release ends the scan and gives the buffer back.
func (s *Scanner) release() {
	if s.buffer != nil && len(*s.buffer) <= 4*fullRead {
		buffers.Put(s.buffer)
	}
	s.buffer, s.unread, s.line.Text, s.to = nil, nil, nil, s.next
}
