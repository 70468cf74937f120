package asm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/machine"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// slowPath matches the names of the routines that compiled code calls only when its own fast path fails.
var slowPath = regexp.MustCompile(`(?i)barrier|shenandoah|write_ref|new_(instance|(type_|object_)?array)|monitor|counter_overflow|patching|subtype|supers|fixup|finalizer`)

// findChecks notes the polls, calls and checks in a loop's own blocks.
func (n *loopNest) findChecks(l *nestedLoop) {
	for _, b := range slices.Sorted(slices.Values(l.own)) {
		for i := range n.instructionsOf(b) {
			switch in := &n.Instructions[i]; {
			case in.Undecoded:
				l.Undecoded = true
			case in.Flow == Call:
				n.addCall(l, b, i)
			case n.isBackEdgePoll(in):
				l.polls, l.safepoint = append(l.polls, i), true
			case slices.Contains(in.Relocations, "poll"):
				l.safepoint = true
			}
		}
		if branch := n.branchOf(b); branch != Unknown {
			n.addCheck(l, b, branch)
		}
	}
}

// isBackEdgePoll reports whether an instruction has the scope of the safepoint at a jump backwards.
func (c *Code) isBackEdgePoll(in *Instruction) bool {
	return in.Flow != Call && in.OnFault == Unknown && len(in.Scope) > 0 && isJump(in.Bytecode, c.Syntax) && in.hasOopMap()
}

// isJump reports whether a bytecode may be a jump. Opto names none.
func isJump(bytecode string, syntax Syntax) bool {
	return syntax == OptoSyntax || strings.HasPrefix(bytecode, "goto") || strings.HasPrefix(bytecode, "if") || strings.HasSuffix(bytecode, "switch")
}

func (n *loopNest) addCall(l *nestedLoop, block, call int) {
	in := &n.Instructions[call]
	name, java := n.Callee(call)
	// Code can call an address that it doesn't name, for a barrier as well as for Math.sin.
	if !java && slowPath.MatchString(name) || name == "" && !java && !n.onEveryTrip(l, block) && !strings.HasPrefix(in.Bytecode, "invoke") {
		l.SlowCalls = append(l.SlowCalls, call)
		return
	}
	l.Calls, l.safepoint = append(l.Calls, call), l.safepoint || java
}

// Callee returns what a call's comments name, or "": a Java method without its class, or a routine of the JVM.
func (c *Code) Callee(call int) (name string, java bool) {
	in := &c.Instructions[call]
	if c.Syntax == OptoSyntax {
		kind, name, _ := strings.Cut(in.Text, " ")
		routine, wrapped := strings.CutPrefix(name, "wrapper for: ")
		return routine, !wrapped && (kind == "call,static" || kind == "call,dynamic")
	}
	routine := c.runtimeCall(call)
	if in.relocated("static_call") || in.relocated("virtual_call") || routine == "" && in.hasOopMap() && strings.HasPrefix(in.Bytecode, "invoke") {
		_, name, _ = strings.Cut(in.Bytecode, " ")
		return name, true
	}
	return strings.TrimSpace(strings.TrimPrefix(routine, "runtime_call")), false
}

func (n *loopNest) addCheck(l *nestedLoop, block, branch int) {
	in := &n.Instructions[branch]
	unsigned := n.parse(branch).Condition() == machine.Unsigned
	before := len(l.RangeChecks) + len(l.Unexplained) + len(l.OtherChecks)
	for _, s := range n.Blocks[block].Successors {
		if s.Kind == OnException {
			continue
		}
		check := Check{branch, n.TrapAhead(s.Block)}
		switch trap := check.Trap; {
		case trap == nil:
			if n.throwsForIndex(s.Block, unsigned) {
				l.RangeChecks = append(l.RangeChecks, check)
			}
		case trap.Reason == "range_check" || trap.failsJDKCheck():
			l.RangeChecks = append(l.RangeChecks, check)
		case trap.Reason == "" && len(trap.Candidates) == 0 && unsigned:
			l.Unexplained = append(l.Unexplained, check)
		default:
			l.OtherChecks = append(l.OtherChecks, check)
		}
	}
	if !unsigned || len(l.RangeChecks)+len(l.Unexplained)+len(l.OtherChecks) > before {
		return
	}
	// A failed check can also lead straight to a catch, or out of an excerpt.
	switch compared := n.intsCompared(block, branch); {
	case compared == nil:
	case isArrayAccess(in.Bytecode):
		l.RangeChecks = append(l.RangeChecks, Check{Branch: branch})
	case compared[1].Kind != machine.Immediate || in.Target == Unknown: // a switch compares with a constant
		l.Unexplained = append(l.Unexplained, Check{Branch: branch})
	}
}

// indexCheck matches the JDK's methods that check an index with a plain if, as those of buffers and strings do in some versions.
var indexCheck = regexp.MustCompile(`::(check(Index|Bounds|Offset|From(To|Index))|rangeCheck)|^java\.lang\.StringLatin1::charAt$`)

func (t *Trap) failsJDKCheck() bool {
	if len(t.Scope) == 0 || !strings.HasPrefix(t.Reason, "unstable_") {
		return false
	}
	m := t.Scope[0].Method
	return jvm.InJDK(m.Class) && indexCheck.MatchString(m.Class+"::"+m.Name)
}

// intsCompared returns the operands of the comparison that a branch reads, if they are two ints.
func (n *loopNest) intsCompared(block, branch int) []machine.Operand {
	for i := branch - 1; i >= n.Blocks[block].First; i-- {
		switch in := n.parse(i); {
		case in.Name == "cmp" && len(in.Operands) == 2 && max(in.Operands[0].Bytes, in.Operands[1].Bytes) == 4:
			return in.Operands
		case in.Name == "test" || strings.Contains(in.Name, "cmp") || strings.Contains(in.Name, "comis"):
			return nil
		}
	}
	return nil
}

// throwsForIndex reports whether a block is a failed range check's that needs no trap: C1 calls the JVM, and C2 throws
// a ready-made exception where many have been thrown. JDK 8 doesn't name what is called.
func (n *loopNest) throwsForIndex(block int, unsigned bool) bool {
	for i := range n.straightFrom(block) {
		in := &n.Instructions[i]
		if unsigned && in.relocated("oop(a 'java/lang/ArrayIndexOutOfBoundsException'") {
			return true
		}
		if in.Flow == Call {
			name, java := n.Callee(i)
			return strings.Contains(name, "throw_range_check") || strings.Contains(name, "throw_index") ||
				name == "" && !java && unsigned && in.hasOopMap() && isArrayAccess(in.Bytecode)
		}
	}
	return false
}

// isPredicate reports whether a trap is that of a check that C2 puts before a loop.
func (t *Trap) isPredicate() bool {
	reasons := t.Candidates
	if len(reasons) == 0 {
		reasons = []string{t.Reason}
	}
	// Where the JDK isn't known, the number may also be that of "age", which no JDK plants by default.
	return !slices.ContainsFunc(reasons, func(reason string) bool {
		return !slices.Contains([]string{"predicate", "profile_predicate", "loop_limit_check", "auto_vectorization_check", "short_running_loop", "age"}, reason)
	})
}

// predicateAfter returns the predicate's trap that a block branches to, or nil.
func (n *loopNest) predicateAfter(block int) *Trap {
	for _, s := range n.Blocks[block].Successors {
		if trap := n.TrapAhead(s.Block); trap != nil && trap.isPredicate() {
			return trap
		}
	}
	return nil
}
