// Package mutf8 decodes the modified UTF-8 of class files and of the JVM's symbols.
package mutf8

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Decode decodes UTF-16 units that were each written as UTF-8, with two bytes for a zero. Whatever is
// invalid becomes U+FFFD.
func Decode(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	var units []uint16
	for len(raw) > 0 {
		unit, size := uint16(raw[0]), 1
		switch {
		case unit < utf8.RuneSelf:
		case unit&0xe0 == 0xc0 && len(raw) >= 2:
			unit, size = unit&0x1f<<6|uint16(raw[1]&0x3f), 2
		case unit&0xf0 == 0xe0 && len(raw) >= 3:
			unit, size = unit<<12|uint16(raw[1]&0x3f)<<6|uint16(raw[2]&0x3f), 3
		default:
			unit = utf8.RuneError
		}
		units, raw = append(units, unit), raw[size:]
	}
	return string(utf16.Decode(units))
}
