// Package machine reads the text of x86-64 and AArch64 instructions, in the spellings of every disassembler, and follows
// what they do to integers: far enough to tell how a loop's counter and addresses advance.
package machine

import (
	"slices"
	"strconv"
	"strings"
)

// Dialect is a way to spell instructions.
type Dialect uint8

// The dialects.
const (
	Intel Dialect = iota
	ATT
	Opto // C2's own notation for x86-64
	AArch64
)

// Instruction is a mnemonic with its operands, the destination first.
type Instruction struct {
	// Name is in lower case. It has no size suffix if it is one of those whose effect is followed.
	Name     string
	Operands []Operand
	// repeated is set by x86's rep prefix.
	repeated bool
	aarch64  bool
}

// OperandKind is what an operand is.
type OperandKind uint8

// The kinds of operand.
const (
	Other OperandKind = iota
	InRegister
	Immediate
	InMemory
)

// Operand is a register times Scale, a Number, or the memory at Register + Index*Scale + Number.
type Operand struct {
	Kind            OperandKind
	Register, Index Register
	// Scale is 0 for a shift that is no multiplication.
	Scale, Number int64
	// Bytes is the width of a register, or Scalable. Lane is that of each element, where the operand names it.
	Bytes, Lane int
	// Vectors is what SVE's "mul vl" adds to an address, in vector lengths.
	Vectors int64
	// writeBack is AArch64's "!".
	writeBack bool
}

// sized holds the x86 mnemonics that matter here and that AT&T and Opto give a suffix.
var sized = strings.Fields("mov movabs lea add sub inc dec neg shl sal xor cmp test imul mul div idiv push pop xchg xadd cmpxchg call bt nop")

// Parse reads an instruction. What it doesn't understand becomes an operand of the kind Other.
func Parse(text string, dialect Dialect) Instruction {
	in := Instruction{aarch64: dialect == AArch64}
	name, rest, _ := strings.Cut(strings.ToLower(text), " ")
	for name == "lock" || name == "data16" || strings.HasPrefix(name, "rep") && len(name) <= len("repne") {
		in.repeated = in.repeated || name[0] == 'r'
		name, rest, _ = strings.Cut(rest, " ")
	}
	if dialect == Opto {
		var marks string
		if name, marks, _ = strings.Cut(name, ","); strings.HasPrefix(marks, "u") {
			name = "jae" // which of the unsigned conditions doesn't matter here
		}
	}
	full := name
	if n := len(name) - 1; !in.aarch64 && n > 0 && strings.IndexByte("bwlq", name[n]) >= 0 && slices.Contains(sized, name[:n]) {
		name = name[:n]
	}
	in.Name = name
	for _, operand := range SplitOperands(rest) {
		switch dialect {
		case AArch64:
			in.Operands = appendAArch64(in.Operands, operand)
		case ATT:
			in.Operands = slices.Insert(in.Operands, 0, attOperand(operand))
		default:
			in.Operands = append(in.Operands, intelOperand(operand))
		}
	}
	if dialect == Opto && strings.HasSuffix(full, "l") { // it calls a register RAX at any width
		for i := range in.Operands {
			in.Operands[i].Bytes = min(in.Operands[i].Bytes, 4)
		}
	}
	return in
}

// SplitOperands splits at the commas outside brackets.
func SplitOperands(text string) (operands []string) {
	depth, start := 0, 0
	for i, c := range []byte(text) {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 {
				operands, start = append(operands, strings.TrimSpace(text[start:i])), i+1
			}
		}
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		operands = append(operands, last)
	}
	return operands
}

// number reads "#-0x1c", "$16" and "1ch". Some libraries print a negative number as unsigned, in 32 bits or in 64.
func number(text string) (int64, bool) {
	digits, negative := strings.CutPrefix(strings.TrimLeft(text, "#$"), "-")
	if digits == "" || digits[0] < '0' || digits[0] > '9' {
		return 0, false
	}
	if hex, ok := strings.CutSuffix(digits, "h"); ok {
		digits = "0x" + hex
	}
	bits, err := strconv.ParseUint(digits, 0, 64)
	n := int64(bits)
	if bits>>32 == 0 {
		n = int64(int32(bits))
	}
	if negative {
		n = -n
	}
	return n, err == nil
}

// plainOperand reads an x86 register or number. A write mask may follow it.
func plainOperand(text string) Operand {
	text, _, _ = strings.Cut(text, "{")
	text = strings.Trim(text, "%* ")
	if n, ok := number(text); ok {
		return Operand{Kind: Immediate, Number: n}
	}
	return x86Registers[text]
}

func attOperand(text string) Operand {
	displacement, inside, inMemory := strings.Cut(text, "(")
	if !inMemory {
		if operand := plainOperand(text); operand.Kind != Immediate || text[0] == '$' {
			return operand
		}
		return Operand{Kind: InMemory}
	}
	inside, _, _ = strings.Cut(inside, ")")
	base, inside, _ := strings.Cut(inside, ",")
	index, scale, _ := strings.Cut(inside, ",")
	return Operand{
		Kind: InMemory, Register: plainOperand(base).Register, Index: plainOperand(index).Register,
		Scale: max(1, plainOperand(scale).Number), Number: plainOperand(displacement).Number,
	}
}

var memoryTerms = strings.NewReplacer("(8-bit)", "", "(32-bit)", "", " ", "", "#", "", "-", "+-")

func intelOperand(text string) Operand {
	_, inside, inMemory := strings.Cut(text, "[")
	if !inMemory {
		return plainOperand(text)
	}
	inside, _, _ = strings.Cut(inside, "]")
	memory := Operand{Kind: InMemory, Scale: 1}
	for term := range strings.SplitSeq(memoryTerms.Replace(inside), "+") {
		if register, scale, ok := strings.Cut(term, "*"); ok {
			memory.Index, memory.Scale = plainOperand(register).Register, plainOperand(scale).Number
		} else if register, shift, ok := strings.Cut(term, "<<"); ok {
			memory.Index, memory.Scale = plainOperand(register).Register, 1<<(plainOperand(shift).Number&63)
		} else if part := plainOperand(term); part.Kind == Immediate {
			memory.Number += part.Number
		} else if memory.Register == none {
			memory.Register = part.Register
		} else {
			memory.Index = part.Register
		}
	}
	return memory
}

// appendAArch64 adds an operand, or applies a shift or an extension to the one before.
func appendAArch64(operands []Operand, text string) []Operand {
	if inside, inMemory := strings.CutPrefix(text, "["); inMemory {
		return append(operands, aarch64Memory(inside))
	}
	if n, ok := number(text); ok {
		return append(operands, Operand{Kind: Immediate, Number: n})
	}
	word, amount, _ := strings.Cut(text, " ")
	shift, _ := number(amount)
	var factor int64
	switch word {
	case "lsl", "sxtw", "uxtw", "sxtx", "uxtx":
		factor = 1 << (shift & 63)
	case "lsr", "asr", "ror", "sxtb", "sxth", "uxtb", "uxth":
	default:
		return append(operands, aarch64Register(text))
	}
	if n := len(operands); n > 0 {
		operands[n-1].Scale, operands[n-1].Number = factor, operands[n-1].Number*factor
	}
	return operands
}

func aarch64Memory(inside string) Operand {
	inside, after, _ := strings.Cut(inside, "]")
	inside, inVectors := strings.CutSuffix(inside, "mul vl")
	var parts []Operand
	for _, part := range SplitOperands(inside) {
		parts = appendAArch64(parts, part)
	}
	parts = append(parts, Operand{}, Operand{})
	memory := Operand{Kind: InMemory, Register: parts[0].Register, Index: parts[1].Register, Scale: parts[1].Scale, Number: parts[1].Number, writeBack: after == "!"}
	if inVectors {
		memory.Vectors, memory.Number = memory.Number, 0
	}
	return memory
}

// Memory returns the operand that is in memory, if the instruction reads or writes one.
func (in Instruction) Memory() (Operand, bool) {
	i := slices.IndexFunc(in.Operands, func(o Operand) bool { return o.Kind == InMemory })
	if i < 0 || in.Name == "lea" || in.Name == "nop" {
		return Operand{}, false
	}
	return in.Operands[i], true
}

// Stores reports whether the instruction writes to its memory operand, if that is a plain or a vector access.
func (in Instruction) Stores() bool {
	if in.aarch64 {
		return strings.HasPrefix(in.Name, "st")
	}
	return len(in.Operands) > 0 && in.Operands[0].Kind == InMemory
}

// Condition is how a branch reads a comparison.
type Condition uint8

// The conditions.
const (
	OtherCondition Condition = iota
	Signed                   // less or greater, as in the test of a counted loop
	Unsigned                 // below or above, as in a range check
)

// Condition returns that of a branch.
func (in Instruction) Condition() Condition {
	switch in.Name {
	case "jl", "jle", "jg", "jge", "jnl", "jnle", "jng", "jnge", "b.lt", "b.le", "b.gt", "b.ge":
		return Signed
	case "jb", "jbe", "ja", "jae", "jnb", "jnbe", "jna", "jnae", "jc", "jnc", "b.cs", "b.hs", "b.cc", "b.lo", "b.hi", "b.ls":
		return Unsigned
	case "tbz", "tbnz":
		if len(in.Operands) > 1 && in.Operands[1].Number == 31 {
			return Signed
		}
	}
	return OtherCondition
}

// Selects reports whether the instruction is a conditional move.
func (in Instruction) Selects() bool { return strings.HasPrefix(in.Name, "cmov") || in.Name == "csel" }
