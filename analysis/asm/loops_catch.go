package asm

import "slices"

// withCatchEdges returns the blocks with an edge to each catch that closes a loop, as in a loop that retries a call. A
// listing has no edge to a catch. But one that has a back edge's safepoint, and goes on to a call which stands earlier
// in the same method and is in no other loop, is taken to be that call's.
func (c *Code) withCatchEdges() []Block {
	blocks := c.Blocks
	if c.Listing.Form == Opto || c.Cut || len(blocks) == 0 {
		return blocks
	}
	entered := c.reachedFrom(0, c.BlockOf(min(c.PrologueEnd(), len(c.Instructions)-1)))
	for b, block := range c.Blocks {
		if entered[b] || block.LoopDepth > 0 {
			continue
		}
		poll := slices.IndexFunc(c.Instructions[block.First:block.End], func(in Instruction) bool { return c.isBackEdgePoll(&in) })
		if poll < 0 {
			continue
		}
		if from := c.retriedCall(b, c.Instructions[block.First+poll].Scope, entered); from != Unknown {
			blocks = slices.Clone(blocks)
			blocks[from].Successors = append(slices.Clone(blocks[from].Successors), Successor{Block: c.startOfCatch(b), Kind: OnException, Probability: Unknown})
		}
	}
	return blocks
}

// reachedFrom returns, by block, whether control can get there from some blocks.
func (c *Code) reachedFrom(pending ...int) []bool {
	reached := make([]bool, len(c.Blocks))
	for ; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !reached[b] {
			reached[b] = true
			for _, s := range c.Blocks[b].Successors {
				pending = append(pending, s.Block)
			}
		}
	}
	return reached
}

// retriedCall returns the first of the entered blocks with a Java call that a back edge leads back to, or Unknown.
func (c *Code) retriedCall(latch int, backEdge []Frame, entered []bool) int {
	for b, reached := range c.reachedFrom(latch) {
		for i := c.Blocks[b].First; reached && entered[b] && i < c.Blocks[b].End; i++ {
			at := outerPart(c.Instructions[i].Scope, len(backEdge))
			if c.Instructions[i].Flow != Call || !sameFrame(at, backEdge) || at[0].BCI >= backEdge[0].BCI {
				continue
			}
			if _, java := c.Callee(i); java && c.Blocks[b].LoopDepth > 0 {
				return Unknown
			} else if java {
				return b
			}
		}
	}
	return Unknown
}

// startOfCatch goes up from a block for as long as only the code above it leads there.
func (c *Code) startOfCatch(block int) int {
	for block > 0 && slices.ContainsFunc(c.Blocks[block-1].Successors, func(s Successor) bool { return s.Block == block }) {
		block--
	}
	return block
}
