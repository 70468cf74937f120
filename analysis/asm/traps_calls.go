package asm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// maxSetUp is the most instructions that prepare a far call or a halt.
const maxSetUp = 6

// decodeTraps finds the traps of machine code, which doesn't spell them out as Opto does.
func (c *Code) decodeTraps() []Trap {
	calls := c.trapCalls()
	if len(calls) == 0 {
		return nil
	}
	joins := c.jumpTargets()
	traps := make([]Trap, len(calls))
	for i, call := range calls {
		traps[i] = Trap{Instruction: call, PoolIndex: Unknown, Scope: c.Instructions[call].Scope}
		if request, ok := c.request(call, joins); ok {
			traps[i].decodeRequest(request, c.Listing.Version)
		}
	}
	return traps
}

func (c *Code) trapCalls() []int {
	// MachCode can lose a call's relocation. Another call to the same address then identifies it.
	var blob uint64
	for i := range c.Instructions {
		if in := &c.Instructions[i]; in.Flow == Call && in.relocated("UncommonTrapBlob") {
			blob = in.TargetAddress
			break
		}
	}
	var calls []int
	for i := range c.Instructions {
		if in := &c.Instructions[i]; in.Flow == Call &&
			(blob != 0 && in.TargetAddress == blob || strings.Contains(c.runtimeCall(i), "UncommonTrapBlob") || c.isUnnamedTrap(i)) {
			calls = append(calls, i)
		}
	}
	return calls
}

// runtimeCall returns the relocation of a call into the JVM, or "". That of a far call is on the load of its address.
func (c *Code) runtimeCall(call int) string {
	for i := call; i >= max(0, call-maxSetUp) && (i == call || c.Instructions[i].Flow == Next); i-- {
		for _, r := range c.Instructions[i].Relocations {
			if strings.HasPrefix(r, "runtime_call") {
				return r
			}
		}
		if c.Instructions[call].TargetAddress != 0 {
			break
		}
	}
	return ""
}

// isUnnamedTrap recognizes JDK 8's traps: C2's only calls into the JVM that have an oop map and never return.
func (c *Code) isUnnamedTrap(call int) bool {
	if c.Listing.Compiler == jit.C1 || !c.Instructions[call].hasOopMap() || c.runtimeCall(call) != "runtime_call" {
		return false
	}
	return c.haltAfter(call) > call
}

func (in *Instruction) hasOopMap() bool {
	return slices.ContainsFunc(in.Comments, func(s string) bool { return strings.Contains(s, "OopMap") })
}

// haltAfter returns the index of the last instruction of the "should not reach here" that follows a call, or Unknown.
func (c *Code) haltAfter(call int) int {
	for i := call + 1; i < min(len(c.Instructions), call+2+maxSetUp); i++ {
		switch in := &c.Instructions[i]; in.Flow {
		case Next:
		case Call:
			name := c.runtimeCall(i)
			// An unnamed halt takes no arguments, which tells it from a call that does work.
			bare := name == "runtime_call" && !in.hasOopMap() && (i == call+1 || i == call+2 && in.TargetAddress == 0)
			if bare || strings.Contains(name, "debug64") || strings.Contains(name, "os::breakpoint") {
				return i
			}
			return Unknown
		default:
			if in.Flow == Stop && i == call+1 {
				return i
			}
			return Unknown
		}
	}
	return Unknown
}

// jumpTargets tells, for each instruction, whether a jump or a fault leads to it.
func (c *Code) jumpTargets() []bool {
	targets := make([]bool, len(c.Instructions))
	for i := range c.Instructions {
		for _, to := range [...]int{c.Instructions[i].Target, c.Instructions[i].OnFault} {
			if to != Unknown {
				targets[to] = true
			}
		}
	}
	return targets
}

// argumentRegisters are the names of the first Java argument register: on x86-64, on Windows, and on AArch64. No
// register but the frame pointer outlives a trap, so only the right one is given a constant that nothing then reads.
var argumentRegisters = [...][]string{{"esi", "rsi", "si", "sil"}, {"edx", "rdx", "dx", "dl"}, {"w1", "x1"}}

func (c *Code) request(call int, joins []bool) (int32, bool) {
	for _, register := range argumentRegisters {
		if value, ok := c.constantBefore(call, register, joins); ok {
			return int32(value), true
		}
	}
	return 0, false
}

// constantBefore returns the constant that the last mention of a register puts in it, on the one path to an instruction.
func (c *Code) constantBefore(at int, register []string, joins []bool) (uint32, bool) {
	for i := at - 1; i >= 0 && !joins[i+1]; i-- {
		in := &c.Instructions[i]
		if in.Undecoded || in.Flow != Next && in.Flow != Branch {
			break
		}
		if !slices.ContainsFunc(register, func(name string) bool { return strings.Contains(in.Text, name) }) {
			continue
		}
		words := wordsOf(in.Text)
		if !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(register, word) }) {
			continue
		}
		if strings.ContainsAny(in.Text, "[(") || len(words) < 3 {
			break
		}
		if strings.Contains(in.Text, "%") {
			if !strings.Contains(in.Text, "$") && words[1] != words[2] {
				break
			}
			slices.Reverse(words[1:])
		}
		if !slices.Contains(register, words[1]) {
			break
		}
		return constantSetBy(words, func() (uint32, bool) { return c.constantBefore(i, register, joins) })
	}
	return 0, false
}

// constantSetBy evaluates an instruction, given as its mnemonic, its destination and its sources.
func constantSetBy(words []string, previous func() (uint32, bool)) (uint32, bool) {
	value, ok := numberIn(words[2])
	var shift uint64
	if len(words) == 5 && words[3] == "lsl" {
		shift, _ = numberIn(words[4])
	}
	switch words[0] {
	case "mov", "movl", "movq", "movz":
		return uint32(value << shift), ok || words[2] == "wzr"
	case "movn":
		return ^uint32(value << shift), ok
	case "movk":
		rest, known := previous()
		return rest&^(0xffff<<shift) | uint32(value<<shift), ok && known
	case "orr":
		value, ok = numberIn(words[len(words)-1])
		return uint32(value), ok && len(words) == 4 && words[2] == "wzr"
	case "xor", "xorl":
		return 0, words[1] == words[2]
	}
	return 0, false
}

// wordsOf splits an instruction into its mnemonic, registers and numbers.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-'
	})
}

// numberIn reads "-187", "0xffffff45" and "0ffffff45h".
func numberIn(word string) (uint64, bool) {
	digits, negative := strings.CutPrefix(word, "-")
	if digits == "" || digits[0] > '9' {
		return 0, false
	}
	if hex, ok := strings.CutSuffix(digits, "h"); ok {
		digits = "0x" + hex
	}
	n, err := strconv.ParseUint(digits, 0, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}
