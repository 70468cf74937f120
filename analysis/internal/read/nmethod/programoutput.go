package nmethod

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// commentIndent is less than what a comment on a line of its own has.
const commentIndent = "                    ;"

// cutProgramOutput returns the line of a listing that follows a program's output without a line break, or else all of
// text. The JVM holds a lock while it prints a listing, but the program doesn't take it.
func cutProgramOutput(text []byte) []byte {
	for _, start := range [...]string{"  0x", "  # ", "["} {
		if at := bytes.Index(text, []byte(start)); at > 0 {
			if line := parseLine(text[at:]); startsListing(line) || line.kind == frameLine || line.kind == closing {
				return text[at:]
			}
		}
	}
	if name, _, isRange := bytes.Cut(text, []byte(" [0x")); isRange {
		return text[len(bytes.TrimRight(name, " abcdefghijklmnopqrstuvwxyz")):]
	}
	if at := bytes.Index(text, []byte(commentIndent)); at > 0 && !scan.IsBlank(text[0]) && !bytes.Contains(text[:at], []byte("0x")) {
		return text[at:]
	}
	return text
}

// splitLine puts together a line into which another thread wrote class-load messages, each with its line break.
// JDK 8 writes those without the lock that a listing holds.
type splitLine struct{ head []byte }

// join returns the line that text ends, or false if that goes on in the next.
func (s *splitLine) join(text []byte) (line []byte, whole bool) {
	if bytes.HasSuffix(bytes.TrimRight(text, " "), []byte("]")) {
		if at := bytes.Index(text, []byte("[Loaded ")); at >= 0 && !bytes.Contains(text[:at], []byte(`{oop("`)) {
			if len(s.head) < scan.MaxLineLength {
				s.head = append(s.head, text[:at]...)
			}
			return nil, false
		}
	}
	if len(s.head) > 0 {
		text, s.head = append(s.head, text...), nil
	}
	return text, true
}

// finishHeading names the listing if a line is the end of its "# {method}" line. Nothing tells where the output that
// ran into the descriptor starts, so that stays unknown.
func (d *openListing) finishHeading(text []byte) {
	if d.codeLines > 0 || !bytes.Contains(d.heading, []byte("' '(")) || !bytes.Contains(text, []byte("' in '")) {
		return
	}
	if method := parseMethodLine(append(d.heading, text...)); method != nil {
		d.addMethod(new(method.WithoutDescriptor()))
	}
	d.heading = nil
}
