package classfile

import (
	"fmt"
	"iter"
)

// cursor reads big-endian numbers. After the first fault it gives zeros, so callers check err once.
type cursor struct {
	data []byte
	at   int
	err  error
}

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data)-c.at {
		c.fail("it is cut short")
	}
	if c.err != nil {
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *cursor) number(size int) uint64 {
	var n uint64
	for _, b := range c.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (c *cursor) u1() int { return int(c.number(1)) }
func (c *cursor) u2() int { return int(c.number(2)) }
func (c *cursor) s1() int { return int(int8(c.number(1))) }
func (c *cursor) s2() int { return int(int16(c.number(2))) }
func (c *cursor) s4() int { return int(int32(c.number(4))) }

// times yields 0 to n-1, and stops at a fault, so that a false count costs nothing.
func (c *cursor) times(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if c.err != nil || !yield(i) {
				return
			}
		}
	}
}

// count reads the length of a list, and yields once for each item.
func (c *cursor) count() iter.Seq[int] { return c.times(c.u2()) }
