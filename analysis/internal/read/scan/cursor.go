package scan

// Cursor takes a tag apart in the order in which its caller expects the pieces, which is faster than Tags finds
// them. Most methods are small enough to be inlined, so that short texts are compared as constants.
type Cursor struct {
	line []byte
	i    int
}

// NewCursor starts at a line's first byte.
func NewCursor(line []byte) Cursor { return Cursor{line: line} }

// Skip passes a text, if that comes next.
func (c *Cursor) Skip(text string) bool {
	end := c.i + len(text)
	if end > len(c.line) || string(c.line[c.i:end]) != text {
		return false
	}
	c.i = end
	return true
}

// Ends reports whether a text is all that is left.
func (c *Cursor) Ends(text string) bool { return string(c.line[c.i:]) == text }

// Number takes the digits that come next, and reports whether they are a number.
func (c *Cursor) Number(number *int) bool {
	from, n := c.i, 0
	for ; uint(c.i) < uint(len(c.line)) && c.line[c.i]-'0' <= 9; c.i++ {
		n = n*10 + int(c.line[c.i]-'0')
	}
	*number = n
	return uint(c.i-from-1) < maxDigits
}

// Value takes what comes before the next quote.
func (c *Cursor) Value() Value {
	from := c.i
	c.i = indexFrom(c.line, from, '\'')
	return c.line[from:c.i]
}
