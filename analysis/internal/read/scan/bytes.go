package scan

import "slices"

// HasPrefix is bytes.HasPrefix for a string, which it doesn't copy. The last byte mostly spares it the call that == makes.
func HasPrefix(text []byte, prefix string) bool {
	n := len(prefix)
	return n == 0 || len(text) >= n && text[n-1] == prefix[n-1] && string(text[:n]) == prefix
}

// CutPrefix is the same for bytes.CutPrefix.
func CutPrefix(text []byte, prefix string) ([]byte, bool) {
	if !HasPrefix(text, prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// HasAnyPrefix reports whether text starts with one of some prefixes, none of which is empty.
func HasAnyPrefix(text []byte, prefixes []string) bool {
	return len(text) > 0 && slices.ContainsFunc(prefixes, func(prefix string) bool { return text[0] == prefix[0] && HasPrefix(text, prefix) })
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsBlank reports whether c is a space or a tab.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' }

// Digits returns how many decimal digits text starts with.
func Digits(text []byte) int { return digitChars.span(text) }

// Spaces returns how many spaces text starts with.
func Spaces(text []byte) int {
	n := 0
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

// SkipSpaces returns text without the spaces that it starts with.
func SkipSpaces(text []byte) []byte { return text[Spaces(text):] }

// TrimBlanks returns text without the spaces and tabs at its ends.
func TrimBlanks(text []byte) []byte {
	const eight = "        " // comments and inlining lines stand far to the right
	from, to := 0, len(text)
	for HasPrefix(text[from:], eight) {
		from += len(eight)
	}
	for from < to && IsBlank(text[from]) {
		from++
	}
	for from < to && IsBlank(text[to-1]) {
		to--
	}
	return text[from:to]
}

// CutNumber reads the whole number, perhaps negative, that text starts with. It must fit an int32.
func CutNumber(text []byte) (n int, rest []byte, ok bool) {
	const tooManyDigits = 11
	start := 0
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	end := start
	for last := min(len(text), start+tooManyDigits); end < last && IsDigit(text[end]); end++ {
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

// Intern returns decode(raw), and keeps the result in known so that each spelling is decoded and stored once.
func Intern[T any](known map[string]T, raw []byte, decode func([]byte) T) T {
	value, ok := known[string(raw)]
	if !ok {
		value = decode(raw)
		known[string(raw)] = value
	}
	return value
}
