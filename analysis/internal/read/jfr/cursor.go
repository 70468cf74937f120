package jfr

import (
	"encoding/binary"
	"math"
)

// cursor reads the values of a chunk. Past the end of its data it reads zeros, and is failed from then on.
type cursor struct {
	data   []byte
	at     int
	failed bool
}

func (c *cursor) fail() { c.at, c.failed = len(c.data), true }

func (c *cursor) byte() byte {
	if c.at >= len(c.data) {
		c.fail()
		return 0
	}
	c.at++
	return c.data[c.at-1]
}

// integer reads seven bits a byte, lowest first. A ninth byte has eight, so binary.Uvarint won't do.
func (c *cursor) integer() int64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		c.at++
		return int64(c.data[c.at-1])
	}
	var value uint64
	for shift := 0; shift < 56; shift += 7 {
		b := c.byte()
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return int64(value)
		}
	}
	return int64(value | uint64(c.byte())<<56)
}

// skipIntegers counts the bytes that end one. Most of a recording is frames, and their lengths are too uneven to branch on.
func (c *cursor) skipIntegers(n int) {
	data, at, length := c.data, c.at, 0
	for ; n > 0 && at < len(data); at++ {
		more := int(data[at] >> 7)
		if length == 8 {
			more = 0
		}
		n, length = n-1+more, (length+1)*more
	}
	if c.at = at; n > 0 {
		c.fail()
	}
}

// count reads the length of a list whose items take at least a byte each, so the data bounds it.
func (c *cursor) count() int {
	n := c.integer()
	if n < 0 || n > int64(len(c.data)-c.at) {
		c.fail()
		return 0
	}
	return int(n)
}

func (c *cursor) bytes(n int) []byte {
	if n > len(c.data)-c.at {
		c.fail()
		return make([]byte, min(n, 8))
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *cursor) float32() float32 { return math.Float32frombits(binary.BigEndian.Uint32(c.bytes(4))) }
func (c *cursor) float64() float64 { return math.Float64frombits(binary.BigEndian.Uint64(c.bytes(8))) }
