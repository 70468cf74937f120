package scan

import "bytes"

// shape describes the visible part of a prefix, one byte a token, so that times, levels and names may vary. Any
// spaces may stand between tokens. A token is one of the constants, an opening bracket for all up to its
// partner, or punctuation that stands for itself.
type shape string

const (
	numberToken = '0' // a word that starts with a digit
	wordToken   = 'a' // any word
)

// nextToken returns the token that starts text, which is not empty, and its length.
func nextToken(text []byte) (token byte, size int) {
	switch c := text[0]; {
	case digitChars[c]:
		return numberToken, wordChars.span(text)
	case wordChars[c] && c != '+': // a patch marks its lines with no space after
		return wordToken, wordChars.span(text)
	case c == '[':
		return c, groupSize(text, ']')
	case c == '(':
		return c, groupSize(text, ')')
	default:
		return c, 1
	}
}

// groupSize returns the length of the brackets that start text, or 1 if they don't close.
func groupSize(text []byte, closer byte) int {
	depth := 0
	for i, c := range text[:min(len(text), landmarkReach)] {
		switch c {
		case text[0]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 1
}

func shapeOf(visible []byte) shape {
	var tokens []byte
	for {
		if visible = bytes.TrimLeft(visible, " "); len(visible) == 0 {
			return shape(tokens)
		}
		token, size := nextToken(visible)
		tokens, visible = append(tokens, token), visible[size:]
	}
}

// match reports whether text starts with the shape, and where its last token starts and ends.
func (s shape) match(text []byte) (last, end int, ok bool) {
	for i := range len(s) {
		if last = end + Spaces(text[end:]); last == len(text) {
			return 0, 0, false
		}
		token, size := nextToken(text[last:])
		if token != s[i] && (token != numberToken || s[i] != wordToken) {
			return 0, 0, false
		}
		end = last + size
	}
	return last, end, true
}

func (s shape) fits(text []byte) bool {
	_, _, ok := s.match(text)
	return ok
}
