package jvm

import "strings"

// Pattern matches as HotSpot's node search does: anywhere in the text, in any ASCII letter case, with "*" for any
// run of characters and everything else literal. The zero Pattern matches everything.
type Pattern struct{ pieces []string }

// NewPattern compiles a pattern. Every string is a valid one.
func NewPattern(pattern string) Pattern {
	lowered := []byte(pattern)
	for i, c := range lowered {
		lowered[i] = lower(c)
	}
	return Pattern{strings.FieldsFunc(string(lowered), func(r rune) bool { return r == '*' })}
}

// MatchesAll reports whether the pattern asks for nothing.
func (p Pattern) MatchesAll() bool { return len(p.pieces) == 0 }

// Match reports whether the pattern's pieces occur in text, in order and without overlap.
func (p Pattern) Match(text string) bool {
	for _, piece := range p.pieces {
		i := indexFold(text, piece)
		if i < 0 {
			return false
		}
		text = text[i+len(piece):]
	}
	return true
}

func indexFold(text, lowered string) int {
next:
	for i := 0; i+len(lowered) <= len(text); i++ {
		for j := range len(lowered) {
			if lower(text[i+j]) != lowered[j] {
				continue next
			}
		}
		return i
	}
	return -1
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
