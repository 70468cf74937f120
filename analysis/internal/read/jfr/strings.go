package jfr

import (
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// The byte that starts a string.
const (
	nullString = iota
	emptyString
	pooledString
	utf8String
	utf16String
	latin1String
)

// text reads a string. One that is in the pool of strings gives only its key.
func (c *cursor) text() (text string, key int64, pooled bool) {
	switch c.byte() {
	case nullString, emptyString:
	case pooledString:
		return "", c.integer(), true
	case utf8String:
		text = jvm.DecodeName(c.bytes(c.count())) // symbols are in modified UTF-8
	case utf16String:
		units := make([]uint16, c.count())
		for i := range units {
			units[i] = uint16(c.integer())
		}
		text = string(utf16.Decode(units))
	case latin1String:
		decoded, _ := charmap.ISO8859_1.NewDecoder().Bytes(c.bytes(c.count())) // every byte is a character
		text = string(decoded)
	default:
		c.fail()
	}
	return text, 0, false
}

func (c *cursor) skipText() {
	switch c.byte() {
	case nullString, emptyString:
	case pooledString:
		c.integer()
	case utf8String, latin1String:
		c.bytes(c.count())
	case utf16String:
		for range c.count() {
			c.integer()
		}
	default:
		c.fail()
	}
}
