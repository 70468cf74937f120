package mutf8

import "testing"

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"a\xc0\x80b": "a\x00b", "\xed\xa0\xbd\xed\xb8\x80": "😀", "é€": "é€", `\u0041`: `\u0041`, "\xe2": "\ufffd",
	} {
		if got := Decode([]byte(raw)); got != want {
			t.Errorf("%q gives %q, want %q", raw, got, want)
		}
	}
}
