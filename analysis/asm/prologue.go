package asm

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
)

// frameSetup matches the steps by which a method tests the stack, makes its frame and passes its entry barrier.
var frameSetup = regexp.MustCompile(`(?i)^(nop|data16|xchg ax, ?ax|push[q]? %?rbp|sub[q]? (rsp,|\$\S+ ?%rsp)|sub (sp|x9), sp|stp (x29|rfp)|str (xzr|zr), \[x9\]` +
	`|mov[lq]? (%eax, ?(-|0xffff)\S+\(%rsp\)|dword ptr \[rsp ?-|%rbp, ?\S*\(%rsp\)|(qword ptr )?\[rsp[^]]*\], rbp)|# stack bang)`)

var entryBarrier = regexp.MustCompile(`(?i)^cmp[l]? .*r15`)

// PrologueEnd returns the index of the first instruction that does the method's own work.
func (c *Code) PrologueEnd() int {
	i := max(0, slices.IndexFunc(c.Instructions, func(in Instruction) bool { return in.Section != Entry }))
	for i < len(c.Instructions) {
		switch text := c.Instructions[i].Text; {
		case frameSetup.MatchString(text):
			i++
		case entryBarrier.MatchString(text) && i+1 < len(c.Instructions) && c.Instructions[i+1].Flow == Branch:
			return i + 2
		default:
			return i
		}
	}
	return i
}

// BlockOf returns the index of the block that holds an instruction, or Unknown.
func (c *Code) BlockOf(instruction int) int {
	i := sort.Search(len(c.Blocks), func(i int) bool { return c.Blocks[i].End > instruction })
	if i == len(c.Blocks) || c.Blocks[i].First > instruction {
		return Unknown
	}
	return i
}

// instructionAt returns the index of the instruction that starts at an address.
func (c *Code) instructionAt(address uint64) (int, bool) {
	return slices.BinarySearchFunc(c.Instructions, address, func(in Instruction, address uint64) int { return cmp.Compare(in.Address, address) })
}

// TrapAt returns the trap whose call is an instruction, or nil.
func (c *Code) TrapAt(instruction int) *Trap {
	if i, found := slices.BinarySearchFunc(c.Traps, instruction, func(t Trap, instruction int) int { return t.Instruction - instruction }); found {
		return &c.Traps[i]
	}
	return nil
}
