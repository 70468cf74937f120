package scan

// HasPrefix is bytes.HasPrefix for a string, which it doesn't copy.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// CutPrefix is the same for bytes.CutPrefix.
func CutPrefix(text []byte, prefix string) ([]byte, bool) {
	if !HasPrefix(text, prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsBlank reports whether c is a space or a tab.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' }

// Intern returns decode(raw), and keeps the result in known so that each spelling is decoded and stored once.
func Intern(known map[string]string, raw []byte, decode func([]byte) string) string {
	text, ok := known[string(raw)]
	if !ok {
		text = decode(raw)
		known[string(raw)] = text
	}
	return text
}
