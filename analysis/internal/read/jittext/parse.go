package jittext

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// maxDigits keeps a number within an int32.
const maxDigits = 9

// blanks returns how many spaces text starts with.
func blanks(text []byte) int {
	n := 0
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

func skipBlanks(text []byte) []byte { return text[blanks(text):] }

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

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

// cutNumber reads the whole number, perhaps negative, that text starts with.
func cutNumber(text []byte) (n int, rest []byte, ok bool) {
	start := 0
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	end := start
	for last := min(len(text), start+maxDigits+2); end < last && scan.IsDigit(text[end]); end++ {
		n = n*10 + int(text[end]-'0')
	}
	if end == start || n >= 1<<31 || n < 0 {
		return 0, text, false
	}
	if start > 0 {
		n = -n
	}
	return n, text[end:], true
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
	return cutNumber(skipBlanks(after))
}
