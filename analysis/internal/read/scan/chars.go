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

// indexFrom returns the place of the first c from i on, or the text's length. It tests eight bytes at a time, which
// over the few bytes of an attribute's value costs less than a call of bytes.IndexByte. This and startsWithName
// together save 6% of the instructions that reading LogCompilation's tasks takes.
func indexFrom(text []byte, i int, c byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		differences := binary.LittleEndian.Uint64(text[i:]) ^ ones*uint64(c)
		if zeros := (differences - ones) &^ differences & highs; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for i < len(text) && text[i] != c {
		i++
	}
	return i
}
