package opto

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// kind is what a line looks like by itself.
type kind uint8

const (
	foreign  kind = iota
	blank         // nothing, or only an offset
	header        // "031 B3: # out( N1 ) <- in( B1 ) Freq: 1"
	node          // "034 movl RSI, #-187"
	indented      // more of the node above
	compiler      // PrintCompilation or PrintInlining, which is never part of a listing
)

// row is a line of a listing's body.
type row struct {
	kind   kind
	offset uint64
	// text is the line without its offset, its indent and a mailer's marks.
	text []byte
	// tight is set if a single space follows the offset, as in prose or after a web page has squeezed the line.
	tight bool
}

const (
	minOffsetDigits = 3
	maxOffsetDigits = 8
	// noOffset is what JDK 8 prints for a root that has no code.
	noOffset = 0xabababab
)

// parseRow classifies a line. Lines with a tight offset count as nodes only in a listing that is squeezed.
func parseRow(line []byte, squeezed bool) row {
	line = unbold(line)
	offset, digits := leadingHex(line)
	if digits < minOffsetDigits || digits > maxOffsetDigits || digits < len(line) && !scan.IsBlank(line[digits]) {
		return parseUnnumbered(line)
	}
	r := row{kind: foreign, offset: offset, text: scan.TrimBlanks(line[digits:])}
	if len(r.text) == 0 {
		return row{kind: blank}
	}
	if offset == noOffset {
		r.offset = 0
	}
	r.tight = line[digits] == ' ' && !scan.IsBlank(line[digits+1])
	switch {
	case scan.IsDigit(r.text[0]):
		r.kind = compiler
	case isHeader(r.text):
		r.kind = header
	case squeezed || !r.tight:
		r.kind = node
	default:
		r.text = line
	}
	return r
}

func parseUnnumbered(line []byte) row {
	text := scan.TrimBlanks(line)
	switch {
	case len(text) == 0:
		return row{kind: blank}
	case isCompilerLine(text):
		return row{kind: compiler, text: text}
	case scan.IsBlank(line[0]):
		return row{kind: indented, text: text}
	}
	return row{kind: foreign, text: text}
}

// isCompilerLine tells a line that starts with a time and an id, or with "@ 12" after a method's flags.
func isCompilerLine(text []byte) bool {
	if scan.IsDigit(text[0]) {
		return bytes.Contains(text, []byte("::")) && !bytes.Contains(text, []byte("bci:"))
	}
	i := 0
	for i < len(text) && (text[i] == ' ' || text[i] == 's' || text[i] == '!' || text[i] == 'm') {
		i++
	}
	return i+2 < len(text) && text[i] == '@' && scan.IsDigit(text[i+2])
}

// isHeader tells "B3: #" and "N1: #".
func isHeader(text []byte) bool {
	digits := scan.Digits(text[1:])
	return (text[0] == 'B' || text[0] == 'N') && digits > 0 && scan.HasPrefix(text[1+digits:], ": #")
}

// unbold takes off the stars that a mailer puts round bold text, which can span a wrapped line.
func unbold(line []byte) []byte {
	if len(line) > 0 && line[0] == '*' {
		line = line[1:]
	}
	// C2 itself ends a type with " *".
	if n := len(line); n > 1 && line[n-1] == '*' && line[n-2] != ' ' {
		line = line[:n-1]
	}
	return line
}

func leadingHex(line []byte) (value uint64, digits int) {
	for _, c := range line {
		switch {
		case scan.IsDigit(c):
			value = value<<4 | uint64(c-'0')
		case 'a' <= c && c <= 'f':
			value = value<<4 | uint64(c-'a'+10)
		default:
			return value, digits
		}
		digits++
	}
	return value, digits
}

// leadingNumber returns the decimal number that text starts with, or 0.
func leadingNumber(text []byte) int { return scan.Value(text[:scan.Digits(text)]).Int(0) }
