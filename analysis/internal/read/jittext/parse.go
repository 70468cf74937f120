package jittext

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// maxDigits keeps a number within an int32.
const maxDigits = 9

func trimEnd(text []byte) []byte { return bytes.TrimRight(text, " ") }

// contains is bytes.Contains, but searches for word[rare], which should be a rare byte. On lines this short that saves
// 3 to 5% of a load.
func contains(text []byte, word string, rare int) bool {
	for len(text) >= len(word) {
		i := bytes.IndexByte(text[rare:], word[rare])
		if i < 0 {
			break
		}
		if scan.HasPrefix(text[i:], word) {
			return true
		}
		text = text[i+1:]
	}
	return false
}

// lastDigits returns where the digits that text ends in begin.
func lastDigits(text []byte) int {
	i := len(text)
	for i > 0 && scan.IsDigit(text[i-1]) {
		i--
	}
	return i
}

// numberAfter reads the number that follows a label anywhere in text.
func numberAfter(text []byte, label string) (n int, rest []byte, ok bool) {
	_, after, found := bytes.Cut(text, []byte(label))
	if !found {
		return 0, text, false
	}
	return scan.CutNumber(scan.SkipSpaces(after))
}
