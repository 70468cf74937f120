package scan

import "bytes"

const escape = 0x1b

// stripColours removes a terminal's control sequences, in place.
func stripColours(text []byte) []byte {
	kept := text[:0]
	for {
		i := bytes.IndexByte(text, escape)
		if i < 0 {
			return append(kept, text...)
		}
		size := sequenceSize(text[i:])
		if size == 0 {
			i++
		}
		kept, text = append(kept, text[:i]...), text[i+size:]
	}
}

// sequenceSize returns the length of the ECMA-48 control sequence that starts text, or 0.
func sequenceSize(text []byte) int {
	if bytes.HasPrefix(text, []byte("\x1b(B")) { // part of what "tput sgr0" prints
		return 3
	}
	if len(text) < 2 || text[1] != '[' {
		return 0
	}
	i := 2
	for i < len(text) && '0' <= text[i] && text[i] <= '?' {
		i++
	}
	if i < len(text) && '@' <= text[i] && text[i] <= '~' {
		return i + 1
	}
	return 0
}
