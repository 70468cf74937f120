package aotmap

import (
	"strconv"
	"testing"
)

func TestParseWordAgreesWithStrconv(t *testing.T) {
	for place := range wordDigits {
		for c := range 256 {
			text := []byte("f0123456789abcde")
			text[place] = byte(c)
			want, err := strconv.ParseUint(string(text), 16, 64)
			if got, ok := parseWord(text); ok != (err == nil) || ok && got != want {
				t.Errorf("parseWord(%q) = %#x, %v; want %#x, %v", text, got, ok, want, err)
			}
		}
	}
}
