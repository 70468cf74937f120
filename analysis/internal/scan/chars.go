package scan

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

func leadingSpaces(text []byte) int {
	i := 0
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}
