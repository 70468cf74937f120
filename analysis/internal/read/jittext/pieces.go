package jittext

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// piece is the beginning of a C1 line. C1 writes a line in many pieces, so that a header or a whole tree of C2
// can land between them.
type piece struct {
	open   bool
	text   []byte
	offset int64
}

const (
	// firstPiece is the length of the blanks that C1 writes first.
	firstPiece = 8
	// maxPiece bounds what is kept of a line that never ends.
	maxPiece = 4096
)

// interrupt keeps the text that came before another thread's line, unless it is the program's own output.
func (r *Reader) interrupt(line *scan.Line, ahead []byte) {
	switch {
	case line.Decorated || len(ahead) == 0:
	case r.cut.open && len(r.cut.text) < maxPiece:
		r.cut.text = append(r.cut.text, ahead...)
	case blanks(ahead) >= firstPiece && (indentation(ahead) == len(ahead) || startsCall(ahead)):
		r.cut = piece{open: true, text: append(r.cut.text[:0], ahead...), offset: line.Offset}
	}
}

// resume reports whether a line is the rest of the interrupted one, and if so reads the two as one.
func (r *Reader) resume(line *scan.Line) bool {
	whole := append(r.cut.text, line.Text...) //nolint:gocritic // the piece keeps its length until it is resumed
	call, ok := r.parseCall(whole)
	if !ok || !call.plain {
		return false
	}
	// Blanks alone would fit before any line, but not before one of C2's, and not twice over.
	if indentation(r.cut.text) == len(r.cut.text) && indentation(line.Text) >= tieredColumn &&
		(call.compiler() == jit.C2 || call.compiler() != jit.C1 && len(r.cut.text) >= tieredColumn) {
		return false
	}
	if call.compiler() == jit.C2 {
		return false
	}
	r.cut.open = false
	r.emitCall(line, r.cut.offset, call)
	return true
}

// abandon gives up on the interrupted line because C1 has written something else, which takes a second C1 thread.
func (r *Reader) abandon(line *scan.Line) {
	if startsCall(r.cut.text) {
		r.emit(line, event{kind: collision})
	}
	r.settle(line)
}

// settle makes what it can of an interrupted line that will not be resumed.
func (r *Reader) settle(line *scan.Line) {
	r.cut.open = false
	if !startsCall(r.cut.text) {
		return
	}
	if call, ok := r.parseCall(r.cut.text); ok && call.plain && !r.bare(call.statement) {
		r.emitCall(line, r.cut.offset, call)
	} else {
		r.damage(line, r.cut.offset)
	}
}

// garbled reports whether a line has pieces of another among its messages.
func (r *Reader) garbled(line *scan.Line, call inlining) bool {
	if line.Decorated {
		return false
	}
	for _, e := range call.events {
		if e.kind == moreProfile {
			continue
		}
		if m := &r.messages[e.detail]; !m.known && (strings.Contains(m.text, "::") || strings.Contains(m.text, " bytes)") ||
			strings.HasPrefix(m.text, "@ ") || len(bytes.Trim([]byte(m.text), "s!m ")) == 0) {
			return true
		}
	}
	return false
}
