package asm

import (
	"encoding/binary"
	"slices"
)

// switchCases returns, for each jump through a table that can be read, the instructions that it leads to.
func (c *Code) switchCases() map[int][]int {
	if len(c.Constants) == 0 {
		return nil
	}
	tables, starts := map[int]int{}, map[int]bool{}
	for i := range c.Instructions {
		if c.Instructions[i].Flow != Switch {
			continue
		}
		if offset, ok := c.tableOf(i); ok {
			tables[i], starts[offset] = offset, true
		}
	}
	cases := make(map[int][]int, len(tables))
	for jump, offset := range tables {
		cases[jump] = c.readTable(offset, starts)
	}
	return cases
}

// tableOf returns the offset in the constants of the table whose address is loaded just before a jump.
func (c *Code) tableOf(jump int) (int, bool) {
	for i := jump; i >= max(0, jump-maxSetUp) && (i == jump || c.Instructions[i].Flow == Next); i-- {
		addresses := []uint64{c.Instructions[i].TargetAddress}
		for _, word := range wordsOf(c.Instructions[i].Text) {
			if n, ok := numberIn(word); ok {
				addresses = append(addresses, n)
			}
		}
		for _, address := range addresses {
			if offset := address - c.ConstantsAt; offset < uint64(len(c.Constants)) {
				return int(offset), true
			}
		}
	}
	return 0, false
}

// readTable reads entries until one is no instruction's address, or another table starts.
func (c *Code) readTable(offset int, starts map[int]bool) []int {
	const entrySize = 8
	var targets []int
	for at := offset; at+entrySize <= len(c.Constants) && (at == offset || !starts[at]); at += entrySize {
		to, found := c.instructionAt(binary.LittleEndian.Uint64(c.Constants[at:]))
		if !found {
			break
		}
		targets = append(targets, to)
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}
