package asm

import (
	"iter"
	"slices"
	"strings"
)

// CompleteCodeFlags are the JVM flags that make C2 leave the least to the interpreter. They work only if the classes
// are initialized, and their constant pools resolved, before the method's first call.
const CompleteCodeFlags = "-Xcomp -XX:-TieredCompilation -XX:PerMethodTrapLimit=0"

// Name returns the trap's reason, or what can be said in its place.
func (t Trap) Name() string {
	switch {
	case t.Reason != "":
		return t.Reason
	case len(t.Candidates) > 0:
		return strings.Join(t.Candidates, " or ") + " (JDK unknown)"
	}
	return "unknown reason"
}

// Meaning says what a trap of the class can hide.
func (c TrapClass) Meaning() string {
	return [...]string{
		"the interpreter will only throw, so it hides nothing but a catch or finally around it",
		"the code covers only the inputs that pass this check, and the interpreter takes the rest",
		"the bytecode from here on was not compiled, and is left to the interpreter",
	}[c]
}

func (c *Code) findTraps() {
	if c.Listing.Form != Opto {
		c.Traps = c.decodeTraps()
	}
	for i := range c.Traps {
		t := &c.Traps[i]
		t.Class = t.classify(c.Instructions[t.Instruction].Bytecode)
	}
}

// classify assumes the worst of a trap whose reason is in doubt.
func (t *Trap) classify(bytecode string) TrapClass {
	if len(t.Candidates) == 0 {
		return classOf(t.Reason, t.Action, bytecode)
	}
	worst := Guard
	for _, reason := range t.Candidates {
		worst = max(worst, classOf(reason, t.Action, bytecode))
	}
	return worst
}

func classOf(reason, action, bytecode string) TrapClass {
	switch reason {
	case "", "unloaded", "uninitialized", "unreached", "unhandled", "unstable_if", "unstable_fused_if":
		return Uncompiled
	case "null_check", "div0_check", "range_check":
		if action == "maybe_recompile" || action == "none" || reason == "range_check" && isArrayAccess(bytecode) {
			return Guard
		}
	}
	return Bet
}

// isArrayAccess matches iaload and bastore, but not aload, which reads a local.
func isArrayAccess(bytecode string) bool {
	return bytecode != "" && (bytecode[1:] == "aload" || bytecode[1:] == "astore")
}

// TrapAhead returns the trap that control is bound to reach from the start of a block, or nil. It may pass through
// blocks that only fix up values for the interpreter, as those do by which an unrolled loop's checks share one trap.
func (c *Code) TrapAhead(block int) *Trap {
	for i := range c.straightFrom(block) {
		if trap := c.TrapAt(i); trap != nil {
			return trap
		}
	}
	return nil
}

// straightFrom yields the instructions from the start of a block up to the first call or choice of ways.
func (c *Code) straightFrom(block int) iter.Seq[int] {
	const mostBlocks = 64 // a loop may have no way out
	return func(yield func(int) bool) {
		for range mostBlocks {
			b := &c.Blocks[block]
			for i := b.First; i < b.End; i++ {
				if flow := c.Instructions[i].Flow; !yield(i) || flow != Next && flow != Jump || c.Instructions[i].Undecoded {
					return
				}
			}
			if len(b.Successors) != 1 {
				return
			}
			block = b.Successors[0].Block
		}
	}
}

// WholeBodyIsTrap reports whether the method's work is all left to the interpreter: from its entry, control reaches a
// trap that leaves bytecode uncompiled, and no return, throw, Java call or loop.
func (c *Code) WholeBodyIsTrap() bool {
	entry := slices.IndexFunc(c.Blocks, func(b Block) bool { return b.End > b.First && c.Instructions[b.End-1].Section == Main })
	if c.Listing.At.Wrapped() && c.Listing.Form != Opto {
		return false // a scope may have lost its inlined frames
	}
	if c.Cut || entry < 0 {
		// Even in an excerpt, an unloaded trap at the first bytecode shows that nothing else was compiled.
		return !c.Listing.OSR && slices.ContainsFunc(c.Traps, func(t Trap) bool {
			return t.Reason == "unloaded" && len(t.Scope) == 1 && t.Scope[0].BCI == 0
		})
	}
	trapped := false
	for block, reached := range c.reachedFrom(entry) {
		if !reached {
			continue
		}
		b := c.Blocks[block]
		if b.LoopDepth > 0 || slices.ContainsFunc(c.Instructions[b.First:b.End], doesWork) {
			return false
		}
		trapped = trapped || slices.ContainsFunc(c.Traps, func(t Trap) bool {
			return t.Class == Uncompiled && b.First <= t.Instruction && t.Instruction < b.End
		})
	}
	return trapped
}

// doesWork reports whether an instruction returns, throws or calls Java code, or might.
func doesWork(in Instruction) bool {
	switch in.Flow {
	case Return, Switch:
		return true
	case Jump:
		return in.Target == Unknown
	case Call:
		inOpto := strings.HasPrefix(in.Text, "call,static") || strings.HasPrefix(in.Text, "call,dynamic")
		return in.relocated("static_call") || in.relocated("virtual_call") ||
			inOpto && !strings.Contains(in.Text, "wrapper for:")
	default:
		return in.Undecoded
	}
}

// relocated reports whether one of the instruction's relocations mentions a name.
func (in *Instruction) relocated(name string) bool {
	return slices.ContainsFunc(in.Relocations, func(r string) bool { return strings.Contains(r, name) })
}
