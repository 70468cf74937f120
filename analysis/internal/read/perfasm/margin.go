package perfasm

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// maxColumns is more events than a CPU can count at once.
const maxColumns = 32

// cell is a percentage, and the column of text in which it ends.
type cell struct {
	share float64
	end   int
}

// asciiArrows is what becomes of JMH's arrows in a console or a mail that has only ASCII.
const asciiArrows = ` ?|/\^v<>+-*'.,` + "\t"

// cutMargin splits off what JMH put before a line of the JVM: a number for each event, and then the arrows of jumps.
// It reports whether the numbers are counts.
func cutMargin(line []byte) (cells []cell, counts bool, rest []byte) {
	rest = line
	for len(cells) < maxColumns {
		rest = bytes.TrimLeft(rest, " \t")
		after := bytes.TrimLeft(rest, "0123456789.,")
		if len(after) == 0 || !scan.IsDigit(rest[0]) || after[0] != '%' && after[0] != ' ' {
			break
		}
		// The decimal mark is that of the locale. The exponent keeps 1.15% from becoming 0.011499999.
		share, err := strconv.ParseFloat(strings.Replace(string(rest[:len(rest)-len(after)]), ",", ".", 1)+"e-2", 64)
		if rest = after[1:]; after[0] == '%' && err == nil && share <= 1 {
			cells = append(cells, cell{share, len(line) - len(rest)})
		} else {
			counts = true
		}
	}
	// Any bytes outside ASCII, since arrows are often saved in one encoding and read in another.
	for len(rest) > 0 && (rest[0] >= utf8.RuneSelf || strings.IndexByte(asciiArrows, rest[0]) >= 0) {
		rest = rest[1:]
	}
	return cells, counts, rest
}
