package jvm

import (
	"regexp"
	"slices"
	"strings"
)

// Pattern matches as HotSpot's node search does: anywhere in the text, in any ASCII letter case, with "*" for any
// run of characters and everything else literal. A Clojure name matches in its source's spelling and in the JVM's.
// The zero Pattern matches everything.
type Pattern struct {
	pieces []string
	// respelt holds the pieces of the other spelling, or of both where the pattern mixes them.
	respelt [][]string
}

// notClojure matches the patterns that would find other things if they were respelt: "-8" is a number, "$Map" would
// find java/util/Map, and "lambda$" each $$Lambda/0x1000.
var notClojure = regexp.MustCompile(`^[^a-z]*$|^[A-Z]|^\$[^_]*$|[$/][A-Z0-9]|(?:^|[:*$])lambda[$/]`)

// NewPattern compiles a pattern. Every string is a valid one.
func NewPattern(pattern string) Pattern {
	p := Pattern{pieces: piecesOf(pattern)}
	for _, other := range []string{Munge(pattern), demunger.Replace(pattern)} {
		if other != pattern && !notClojure.MatchString(pattern) {
			p.respelt = append(p.respelt, piecesOf(other))
		}
	}
	return p
}

func piecesOf(pattern string) []string {
	lowered := []byte(pattern)
	for i, c := range lowered {
		lowered[i] = lower(c)
	}
	return strings.FieldsFunc(string(lowered), func(r rune) bool { return r == '*' })
}

// MatchesAll reports whether the pattern asks for nothing.
func (p Pattern) MatchesAll() bool { return len(p.pieces) == 0 }

// Match reports whether the pattern's pieces occur in text, in order and without overlap.
func (p Pattern) Match(text string) bool {
	return occur(p.pieces, text) || slices.ContainsFunc(p.respelt, func(pieces []string) bool { return occur(pieces, text) })
}

func occur(pieces []string, text string) bool {
	for _, piece := range pieces {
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
