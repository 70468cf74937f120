package source

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// fate is what the listing shows of a trap that was planted while parsing.
type fate uint8

const (
	fateUnknown fate = iota
	trapLeft
	trapGone
)

// goneMeaning says no more than a missing call proves.
const goneMeaning = "The listing has no call for a removed trap. C2 proved its check needless, merged it with another, " +
	"or hoisted it out of the loop into a predicate."

// fateOf looks for a planted trap in the machine code.
func (c *compiled) fateOf(planted jit.Annotation) fate {
	if c.code == nil || len(planted.Frames) == 0 {
		return fateUnknown
	}
	result := trapGone
	if !c.showsAllTraps {
		result = fateUnknown
	}
	for _, trap := range c.code.Traps {
		if !slices.EqualFunc(trap.Scope, planted.Frames, func(a asm.Frame, b jit.Frame) bool { return a.BCI == b.BCI }) {
			continue
		}
		switch {
		case trap.Reason == planted.Reason && sameScope(trap.Scope, planted.Frames):
			return trapLeft
		case trap.Reason == planted.Reason, trap.Reason == "":
			result = fateUnknown
		}
	}
	// An implicit null check is a load or a store that faults, and need have no call of its own.
	if planted.Reason == "null_check" && slices.ContainsFunc(c.code.Instructions, func(in asm.Instruction) bool {
		return in.OnFault != asm.Unknown && sameScope(in.Scope, planted.Frames)
	}) {
		return fateUnknown
	}
	return result
}

func sameScope(scope []asm.Frame, frames []jit.Frame) bool {
	return slices.EqualFunc(scope, frames, func(a asm.Frame, b jit.Frame) bool { return a.BCI == b.BCI && jvm.CouldBe(&a.Method, b.Method) })
}

// showsAllTraps reports whether a trap that a listing lacks is not in the code. One with no traps at all may be in a
// form whose calls aren't recognized.
func showsAllTraps(code *asm.Code) bool {
	return !code.Cut && len(code.Traps) > 0 &&
		!slices.ContainsFunc(code.Traps, func(t asm.Trap) bool { return len(t.Scope) == 0 }) &&
		!slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return in.Undecoded && in.Section != asm.Stubs })
}
