package jvm

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// DecodeName turns a name as HotSpot prints it into Unicode. It decodes \uXXXX escapes and the surrogate pairs of
// modified UTF-8; any other invalid byte becomes U+FFFD.
func DecodeName(raw []byte) string {
	if utf8.Valid(raw) && !bytes.Contains(raw, []byte(`\u`)) {
		return string(raw)
	}
	var units []uint16
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		switch {
		case len(raw) >= 6 && raw[0] == '\\' && raw[1] == 'u':
			if unit, err := strconv.ParseUint(string(raw[2:6]), 16, 16); err == nil {
				units, raw = append(units, uint16(unit)), raw[6:]
				continue
			}
		case len(raw) >= 3 && raw[0] == 0xed && raw[1]&0xe0 == 0xa0:
			units, raw = append(units, 0xd000|uint16(raw[1]&0x3f)<<6|uint16(raw[2]&0x3f)), raw[3:]
			continue
		}
		units, raw = utf16.AppendRune(units, r), raw[size:]
	}
	return string(utf16.Decode(units))
}

// ClassName returns the one spelling of a class that Hotlens uses, given any of HotSpot's: with dots or slashes,
// escaped or not, and with a hidden-class suffix after "/" or "+".
func ClassName(raw []byte) string {
	name, suffix := cutHiddenSuffix(DecodeName(raw))
	name = strings.ReplaceAll(name, "/", ".")
	if suffix != "" {
		return name + "/" + suffix
	}
	return name
}

// cutHiddenSuffix splits off the number that ends a hidden class's name, with the ";" of an array of them.
func cutHiddenSuffix(class string) (name, suffix string) {
	i := strings.LastIndexAny(class, "/+")
	if i <= 0 {
		return class, ""
	}
	number := strings.TrimSuffix(class[i+1:], ";")
	digits, allowed := number, "0123456789"
	if hex, ok := strings.CutPrefix(number, "0x"); ok {
		digits, allowed = hex, "0123456789abcdef"
	} else if class[i] == '+' {
		return class, ""
	}
	if digits == "" || strings.Trim(digits, allowed) != "" {
		return class, ""
	}
	return class[:i], class[i+1:]
}

// StableClass returns a class's name without the parts that change from run to run: a hidden class's suffix and
// a lambda class's serial number.
func StableClass(class string) string {
	class, _ = cutHiddenSuffix(class)
	const lambda = "$$Lambda"
	if i := strings.LastIndex(class, lambda); i >= 0 && strings.Trim(class[i+len(lambda):], "$0123456789") == "" {
		return class[:i+len(lambda)]
	}
	return class
}
