package scan

import "bytes"

const escape = 0x1b

// stripColours removes a terminal's control sequences, in place.
func stripColours(text []byte) []byte {
	kept := text[:0]
	for {
		i := bytes.IndexByte(text, escape)
		if i < 0 {
			return bytes.TrimLeft(append(kept, text...), "\r") // a shell returns the cursor after its sequences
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
	if bytes.HasPrefix(text, []byte("\x1b]")) { // a window's title or a link, up to BEL or ESC \
		end := bytes.IndexAny(text[1:], "\a\x1b") + 1
		switch {
		case end > 0 && text[end] == '\a':
			return end + 1
		case end > 0 && bytes.HasPrefix(text[end:], []byte("\x1b\\")):
			return end + 2
		}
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
