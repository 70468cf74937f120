package bgv

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/hotlens/hotlens/analysis/source"
)

var (
	errCut     = errors.New("the file is cut short")
	errDamaged = errors.New("the file is damaged")
)

const (
	// window is how much of a file a decoder holds.
	window = 64 << 10
	// maxNesting bounds definitions and graphs inside each other. A position's callers nest as deep as the inlining.
	maxNesting = 4096
)

// decoder reads a stretch of a dump. After its first error it gives only zeros, so a loop has to check ok.
type decoder struct {
	ctx  context.Context
	dump *dump
	// indexing is set in the first pass, which fills the dump's pool. The others only read that.
	indexing bool

	buffer, rest []byte // rest is what is unread of the buffer
	next, end    int64  // next is the offset behind the buffer
	nesting      int
	err          error
}

func (f *dump) decoder(ctx context.Context, start, end int64) *decoder {
	return &decoder{ctx: ctx, dump: f, next: start, end: end, buffer: make([]byte, min(window, end-start))}
}

func (d *decoder) ok() bool      { return d.err == nil }
func (d *decoder) offset() int64 { return d.next - int64(len(d.rest)) }
func (d *decoder) pos() source.Pos {
	return d.dump.file.At(d.offset())
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.next, d.rest = err, d.offset(), nil
	}
}

func (d *decoder) damaged(format string, args ...any) {
	d.fail(fmt.Errorf("%w at byte %d: %s", errDamaged, d.offset(), fmt.Sprintf(format, args...)))
}

// refill makes n bytes available. The buffer grows only to what the file really holds.
func (d *decoder) refill(n int) bool {
	if int64(n) > d.end-d.offset() {
		d.fail(errCut)
	} else if err := d.ctx.Err(); err != nil {
		d.fail(err)
	}
	if !d.ok() {
		return false
	}
	if n > len(d.buffer) {
		d.buffer = make([]byte, n)
	}
	kept := copy(d.buffer, d.rest)
	room := d.buffer[kept : kept+int(min(int64(len(d.buffer)-kept), d.end-d.next))]
	if got, err := d.dump.file.ReadAt(room, d.next); got < len(room) {
		if errors.Is(err, io.EOF) {
			err = errCut
		}
		d.fail(err)
		return false
	}
	d.rest, d.next = d.buffer[:kept+len(room)], d.next+int64(len(room))
	return true
}

var zeros [8]byte

// take returns the next n bytes, which are valid until the next call. After an error it returns up to 8 zeros.
func (d *decoder) take(n int) []byte {
	if n > len(d.rest) && !d.refill(n) {
		return zeros[:min(n, len(zeros))]
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) u8() byte    { return d.take(1)[0] }
func (d *decoder) u16() int    { return int(binary.BigEndian.Uint16(d.take(2))) }
func (d *decoder) i32() int32  { return int32(binary.BigEndian.Uint32(d.take(4))) }
func (d *decoder) u64() uint64 { return binary.BigEndian.Uint64(d.take(8)) }

// count reads the length of a list. Nothing may be allocated for it before its items have been read.
func (d *decoder) count() int {
	n := d.i32()
	if n < 0 {
		d.damaged("a length is %d", n)
		return 0
	}
	return int(n)
}

func (d *decoder) str() string { return string(d.take(d.count())) }

// ids reads a list of numbers.
func (d *decoder) ids() (list []int32) {
	for n := d.count(); n > 0 && d.ok(); n-- {
		list = append(list, d.i32())
	}
	return list
}

// enter reports whether there is room to nest once more. If so, the caller must leave.
func (d *decoder) enter() bool {
	if d.nesting == maxNesting {
		d.damaged("things nest more than %d deep", maxNesting)
		return false
	}
	d.nesting++
	return true
}

func (d *decoder) leave() { d.nesting-- }
