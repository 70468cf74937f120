package nmethod

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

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
