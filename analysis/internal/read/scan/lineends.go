package scan

import (
	"bytes"
	"errors"

	"github.com/hotlens/hotlens/analysis/source"
)

// ErrCarriageReturns is the error for a log whose lines end in CR alone.
var ErrCarriageReturns = errors.New("its lines end in a carriage return (CR) alone, which no JVM writes; " +
	`save it with LF or CRLF line ends, or convert it with tr '\r' '\n'`)

// lineEndReach is how much of a file's start is looked at for its kind of line end.
const lineEndReach = 1 << 20

// endsLinesInCR reports whether most of the JVM's lines end in CR alone. Other lines don't count, since a progress
// bar is redrawn with that character.
func endsLinesInCR(file *source.File) bool {
	head := make([]byte, min(file.Size(), lineEndReach))
	n, _ := file.ReadAt(head, 0) // sampling reports a failure
	head = head[:n]
	if bytes.Count(head, []byte("\r")) <= bytes.Count(head, []byte("\n")) {
		return false
	}
	lead := 0
	for line := range bytes.Lines(head) {
		for rest, more := bytes.TrimRight(line, "\r\n"), true; more && max(lead, -lead) < samplesPerPart; {
			var piece []byte
			piece, rest, more = bytes.Cut(rest, []byte("\r"))
			switch found, _ := findLandmark(piece[:min(len(piece), landmarkReach)]); {
			case found != nil && more:
				lead++
			case found != nil && bytes.HasSuffix(line, []byte("\n")):
				lead--
			}
		}
	}
	return lead > 0
}
