package opto

import "regexp"

// rowParser parses the lines of one listing in order, which lets it find a row behind a program's output.
type rowParser struct {
	started bool
	reached uint64 // the highest offset so far
}

func (p *rowParser) parse(line []byte, squeezed bool) row {
	r := parseRow(line, squeezed)
	if r.kind == foreign && p.started {
		r = parseRow(cutProgramOutput(line, p.reached), squeezed)
	}
	if r.kind == node || r.kind == header {
		p.started, p.reached = true, max(p.reached, r.offset)
	}
	return r
}

var gluedOffset = regexp.MustCompile(`([0-9a-f]{3,})(?:   | *\t)`)

// cutProgramOutput returns the row that follows a program's output without a line break, or else all of text. Such a
// row shows by an offset that goes on from the one reached, and the output can itself end in digits.
func cutProgramOutput(text []byte, reached uint64) []byte {
	const longestNode = 256
	for _, match := range gluedOffset.FindAllSubmatchIndex(text, -1) {
		for start := match[3] - minOffsetDigits; start >= max(match[2], match[3]-maxOffsetDigits); start-- {
			if offset, _ := leadingHex(text[start:]); offset >= reached && offset-reached <= longestNode {
				return text[start:]
			}
		}
	}
	return text
}
