package asm

// Region says that a listing is a hot stretch of code that JMH's perfasm printed. Such code is always Cut, and
// doesn't tell whether it is OSR code.
type Region struct {
	// Number counts the regions of one profile from 1, hottest first.
	Number int
	// Name is JMH's for code that is no Java method, such as "runtime stub, StubRoutines::jlong_disjoint_arraycopy".
	Name string
	// Events names what was sampled, such as "cycles". A name is empty where the file doesn't give it.
	Events []string
	// Shares holds the region's fraction of all samples of each event, or is nil if the file doesn't give them.
	Shares []float64
}

// Share returns the instruction's fraction of the first event's samples, or 0.
func (in *Instruction) Share() float64 {
	if len(in.Shares) == 0 {
		return 0
	}
	return in.Shares[0]
}

// HottestShare returns the greatest Share of an instruction.
func (c *Code) HottestShare() (share float64) {
	for i := range c.Instructions {
		share = max(share, c.Instructions[i].Share())
	}
	return share
}
