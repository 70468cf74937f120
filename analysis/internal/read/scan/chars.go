package scan

import (
	"encoding/binary"
	"math/bits"
)

// charSet is a set of bytes.
type charSet [256]bool

const (
	decimalDigits = "0123456789"
	lowerLetters  = "abcdefghijklmnopqrstuvwxyz"
	upperLetters  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	digitChars = newCharSet(decimalDigits)
	hexChars   = newCharSet(decimalDigits + "abcdef")
	tagChars   = newCharSet(lowerLetters + decimalDigits + ",_")
	hostChars  = newCharSet(lowerLetters + upperLetters + decimalDigits + ".-_")
	// wordChars make up the names, numbers and dates of a prefix, in any language.
	wordChars = func() *charSet {
		set := newCharSet(lowerLetters + upperLetters + decimalDigits + ".-_+/$")
		for c := 0x80; c < len(set); c++ {
			set[c] = true
		}
		return set
	}()
)

func newCharSet(chars string) *charSet {
	var set charSet
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

// span returns how many bytes at the start of text are in the set.
func (s *charSet) span(text []byte) int {
	for i, c := range text {
		if !s[c] {
			return i
		}
	}
	return len(text)
}

func (s *charSet) holdsAll(text []byte) bool { return s.span(text) == len(text) }

// These have the lowest and the highest bit of each of eight bytes.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// indexFrom returns the place of the first c from i on, or the text's length. It tests eight bytes at a time, which
// over the few bytes of an attribute's value costs less than a call of bytes.IndexByte.
func indexFrom(text []byte, i int, c byte) int {
	for ; i+8 <= len(text); i += 8 {
		differences := binary.LittleEndian.Uint64(text[i:i+8]) ^ ones*uint64(c)
		if zeros := (differences - ones) &^ differences & highs; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)>>3
		}
	}
	for i < len(text) && text[i] != c {
		i++
	}
	return i
}

// skipLowerCase passes the bytes from "_" to "z", eight at a time. It may stop early, within eight of the text's end.
func skipLowerCase(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		below, above := ^(word + ones*(0x80-'_')), word+ones*(0x7f-'z')|word
		if others := (below | above) & highs; others != 0 {
			return i + bits.TrailingZeros64(others)>>3
		}
	}
	return i
}
