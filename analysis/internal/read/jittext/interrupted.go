package jittext

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// partialLine is the beginning of a C1 line. C1 writes a line in many pieces, so that a header or a whole tree of C2
// can land between them.
type partialLine struct {
	open   bool
	text   []byte
	offset int64
}

const (
	// c1FirstWrite is the length of the blanks that C1 writes first.
	c1FirstWrite = 8
	// maxPartialLine bounds what is kept of a line that never ends.
	maxPartialLine = 4096
)

// savePartial keeps the text that came before another thread's line, unless it is the program's own output.
func (r *Reader) savePartial(line *scan.Line, ahead []byte) {
	switch {
	case line.Decorated || len(ahead) == 0:
	case r.partial.open && len(r.partial.text) < maxPartialLine:
		r.partial.text = append(r.partial.text, ahead...)
	case scan.Spaces(ahead) >= c1FirstWrite && (indentation(ahead) == len(ahead) || startsCall(ahead)):
		r.partial = partialLine{open: true, text: append(r.partial.text[:0], ahead...), offset: line.Offset}
	}
}

// resumePartial reports whether a line is the rest of the interrupted one, and if so reads the two as one.
func (r *Reader) resumePartial(line *scan.Line) bool {
	whole := append(r.partial.text, line.Text...) //nolint:gocritic // partial keeps its length until it is resumed
	call, ok := r.parseCall(whole)
	if !ok || !call.allKnown {
		return false
	}
	// A partial line of blanks fits before any line. Don't join it to one of C2's, or to one that is indented already.
	if indentation(r.partial.text) == len(r.partial.text) && indentation(line.Text) >= tieredColumn &&
		(call.compiler() == jit.C2 || call.compiler() != jit.C1 && len(r.partial.text) >= tieredColumn) {
		return false
	}
	if call.compiler() == jit.C2 {
		return false
	}
	r.partial.open = false
	r.emitCall(line, r.partial.offset, call)
	return true
}

// abandonPartial flushes the interrupted line because C1 has written another, and records that there must be a
// second C1 thread.
func (r *Reader) abandonPartial(line *scan.Line) {
	if startsCall(r.partial.text) {
		r.emit(line, event{kind: c1Collision})
	}
	r.flushPartial(line)
}

// flushPartial emits an interrupted line that will not be resumed: as a call if it is complete, and otherwise as
// damaged.
func (r *Reader) flushPartial(line *scan.Line) {
	r.partial.open = false
	if !startsCall(r.partial.text) {
		return
	}
	if call, ok := r.parseCall(r.partial.text); ok && call.allKnown && !r.lacksMessage(call.callText) {
		r.emitCall(line, r.partial.offset, call)
	} else {
		r.emitDamaged(line, r.partial.offset)
	}
}

// garbled reports whether a line has pieces of another among its messages.
func (r *Reader) garbled(line *scan.Line, call parsedCall) bool {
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
