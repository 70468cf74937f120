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
