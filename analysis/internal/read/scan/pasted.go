package scan

import (
	"bytes"
	"unicode/utf8"
)

// A web page or a mail keeps runs of spaces by making them non-breaking, and is saved in UTF-8 or Latin-1.
const (
	utf8HardSpace   = "\u00a0"
	latin1HardSpace = "\xa0"
)

// hardSpaceIn returns the non-breaking space that stands in a line where HotSpot writes a plain one, or "". One that
// lies elsewhere proves nothing: names, strings and the dumps in an AOT map may hold any bytes.
func hardSpaceIn(line []byte) string {
	first := bytes.IndexByte(line, latin1HardSpace[0])
	if first < 0 {
		return ""
	}
	space := latin1HardSpace
	if bytes.HasSuffix(line[:first+1], []byte(utf8HardSpace)) {
		space, first = utf8HardSpace, first-1
	} else if withinCharacter(line, first) {
		return ""
	}
	plain := replaceHardSpaces(bytes.Clone(line), space)
	found, start := findLandmark(plain)
	if found == nil {
		return ""
	}
	if asIs, at := findLandmark(line); first < start || asIs != found || at != start {
		return space
	}
	if r := (decoratorRun{}); found == decoratedLine && r.parse(line[start:]) {
		return hardSpaceIn(line[start+r.size:])
	}
	return ""
}

// withinCharacter reports whether a byte of the line is part of a longer UTF-8 character, as 0xA0 is of "à".
func withinCharacter(line []byte, i int) bool {
	for start := max(0, i-utf8.UTFMax+1); start < i; start++ {
		if _, size := utf8.DecodeRune(line[start:]); start+size > i {
			return true
		}
	}
	return false
}

// replaceHardSpaces turns each non-breaking space into a plain one, in place.
func replaceHardSpaces(text []byte, space string) []byte {
	kept := text[:0]
	for {
		before, after, found := bytes.Cut(text, []byte(space))
		if kept = append(kept, before...); !found {
			return kept
		}
		kept, text = append(kept, ' '), after
	}
}
