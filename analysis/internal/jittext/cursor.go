package jittext

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// maxDigits keeps a number within an int32.
const maxDigits = 9

func isDigit(c byte) bool { return c-'0' <= 9 }

// blanks returns how many spaces text starts with.
func blanks(text []byte) int {
	const eightBlanks = 0x2020202020202020
	n := 0
	for ; n+8 <= len(text); n += 8 {
		if others := binary.LittleEndian.Uint64(text[n:]) ^ eightBlanks; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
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

func cutPrefix(text []byte, prefix string) ([]byte, bool) {
	if len(text) < len(prefix) || string(text[:len(prefix)]) != prefix {
		return text, false
	}
	return text[len(prefix):], true
}

func hasPrefix(text []byte, prefix string) bool {
	_, ok := cutPrefix(text, prefix)
	return ok
}

// cutNumber reads the whole number, perhaps negative, that text starts with.
func cutNumber(text []byte) (n int, rest []byte, ok bool) {
	digits, negative := cutPrefix(text, "-")
	i := 0
	for ; i < len(digits) && i <= maxDigits+1 && isDigit(digits[i]); i++ {
		n = n*10 + int(digits[i]-'0')
	}
	if i == 0 || n >= 1<<31 || n < 0 {
		return 0, text, false
	}
	if negative {
		n = -n
	}
	return n, digits[i:], true
}

// lastDigits returns where the digits that text ends in begin.
func lastDigits(text []byte) int {
	i := len(text)
	for i > 0 && isDigit(text[i-1]) {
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
