package asm

// CrashedAt reports whether the JVM died at the instruction with an index.
func (c *Code) CrashedAt(index int) bool {
	if c.Listing == nil || c.Listing.CrashPC == 0 {
		return false
	}
	in := &c.Instructions[index]
	return in.Address <= c.Listing.CrashPC && c.Listing.CrashPC < in.Address+uint64(max(in.Size, 1))
}

// CrashIndex returns the index of the instruction at which the JVM died, or Unknown.
func (c *Code) CrashIndex() int {
	for i := range c.Instructions {
		if c.CrashedAt(i) {
			return i
		}
	}
	return Unknown
}
