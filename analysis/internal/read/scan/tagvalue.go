package scan

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Value is an attribute's value, or another field of a line, as written. It is nil for one that is absent.
type Value []byte

// maxDigits is the most digits that always fit an int64.
const maxDigits = 18

// Int returns the whole number that v holds, padded or not, or otherwise.
func (v Value) Int(otherwise int) int {
	if number, ok := wholeNumber(v); ok {
		return int(number)
	}
	digits, negative := bytes.CutPrefix(bytes.TrimSpace(v), []byte("-"))
	number, ok := wholeNumber(digits)
	switch {
	case !ok:
		return otherwise
	case negative:
		return int(-number)
	}
	return int(number)
}

// Seconds returns the time that v holds as seconds with a decimal point or comma, or otherwise.
func (v Value) Seconds(otherwise time.Duration) time.Duration {
	const places = 9 // as many as a Duration has on each side of the point
	whole, fraction := bytes.TrimSpace(v), []byte("0")
	if point := bytes.IndexAny(whole, ".,"); point >= 0 {
		whole, fraction = whole[:point], whole[point+1:min(len(whole), point+1+places)]
	}
	seconds, wholeOK := wholeNumber(whole)
	nanos, fractionOK := wholeNumber(fraction)
	if !wholeOK || !fractionOK || len(whole) > places {
		return otherwise
	}
	for range places - len(fraction) {
		nanos *= 10
	}
	return time.Duration(seconds)*time.Second + time.Duration(nanos)
}

// Float returns the number that v holds with a decimal point or comma, or otherwise if that is negative or not finite.
func (v Value) Float(otherwise float64) float64 {
	number, err := strconv.ParseFloat(strings.Replace(string(bytes.TrimSpace(v)), ",", ".", 1), 64)
	if err == nil && number >= 0 && !math.IsInf(number, 1) {
		return number
	}
	return otherwise
}

// Address returns the number that v holds as "0x7f…", or 0.
func (v Value) Address() uint64 {
	if address, err := strconv.ParseUint(string(v), 0, 64); err == nil {
		return address
	}
	return 0
}

func wholeNumber(digits []byte) (number int64, ok bool) {
	for _, c := range digits {
		if c < '0' || c > '9' {
			return 0, false
		}
		number = number*10 + int64(c-'0')
	}
	return number, len(digits) > 0 && len(digits) <= maxDigits
}

// AppendUnescaped appends text to dst with XML's entities decoded. An "&" that starts none stays as it is.
func AppendUnescaped(dst, text []byte) []byte {
	for {
		i := bytes.IndexByte(text, '&')
		if i < 0 {
			return append(dst, text...)
		}
		r, size := entity(text[i:])
		dst, text = utf8.AppendRune(append(dst, text[:i]...), r), text[i+size:]
	}
}

// AppendConsoleText appends to dst the console output in a line of a LogCompilation file: no tags, and decoded.
func AppendConsoleText(dst, line []byte) []byte {
	var tags Tags
	for tags.Reset(line); tags.Next(); {
		dst = AppendUnescaped(dst, tags.Text())
	}
	return AppendUnescaped(dst, tags.Text())
}

// entity decodes the start of a text that starts with "&".
func entity(text []byte) (r rune, size int) {
	name, _, closed := bytes.Cut(text[1:min(len(text), len("&#x0010FFFF;"))], []byte(";"))
	if !closed {
		return '&', 1
	}
	size = len(name) + len("&;")
	switch string(name) {
	case "lt":
		return '<', size
	case "gt":
		return '>', size
	case "amp":
		return '&', size
	case "apos":
		return '\'', size
	case "quot":
		return '"', size
	}
	if digits, numeric := bytes.CutPrefix(name, []byte("#")); numeric {
		base := 10
		if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
			digits, base = hex, 16
		}
		if code, err := strconv.ParseUint(string(digits), base, 21); err == nil {
			return rune(code), size
		}
	}
	return '&', 1
}
