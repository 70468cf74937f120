package asm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/machine"
	"unicode"
)

// operation is an instruction taken apart. Its destination comes first in every syntax.
type operation struct {
	mnemonic string
	operands []string
}

func parseOperation(text string, syntax Syntax) operation {
	mnemonic, rest, _ := strings.Cut(text, " ")
	op := operation{mnemonic: mnemonic, operands: machine.SplitOperands(rest)}
	if syntax == ATT {
		slices.Reverse(op.operands)
	}
	return op
}

// replace returns the instruction's text with one operand replaced.
func (op operation) replace(operand int, with string, syntax Syntax) string {
	operands := slices.Clone(op.operands)
	operands[operand] = with
	if syntax == ATT {
		slices.Reverse(operands)
	}
	return op.mnemonic + " " + strings.Join(operands, ", ")
}

// is reports whether the mnemonic is one of the given, with or without AT&T's size suffix.
func (op operation) is(mnemonics ...string) bool {
	for _, mnemonic := range mnemonics {
		if suffix, ok := strings.CutPrefix(op.mnemonic, mnemonic); ok && (suffix == "" || suffix == "q" || suffix == "l") {
			return true
		}
	}
	return false
}

// register returns an operand without AT&T's marks, or "" if there is none.
func (op operation) register(operand int) string {
	if operand >= len(op.operands) {
		return ""
	}
	return strings.TrimLeft(op.operands[operand], "*%")
}

// immediate returns the first operand that is a plain number, and its index or Unknown.
func (op operation) immediate() (value uint64, operand int) {
	for i, text := range op.operands {
		if value, ok := parseNumber(text); ok {
			return value, i
		}
	}
	return 0, Unknown
}

// loadsConstant reports whether it puts a number into a register.
func (op operation) loadsConstant() bool {
	_, operand := op.immediate()
	return operand > 0 && !isMemory(op.operands[0]) &&
		(op.is("mov", "movabs", "movz", "movn") || op.is("orr") && strings.HasSuffix(op.register(1), "zr"))
}

// memory returns the index of the memory operand, or Unknown.
func (op operation) memory() int { return slices.IndexFunc(op.operands, isMemory) }

// addressParts returns the registers of the memory operand, and its displacement and scale unless they are 0 or 1.
func (op operation) addressParts() []string {
	operand := op.memory()
	if operand == Unknown {
		return nil
	}
	text := op.operands[operand]
	words := strings.FieldsFunc(text[strings.IndexByte(text, '[')+1:], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return slices.DeleteFunc(words, func(word string) bool {
		value, ok := parseNumber(word)
		return ok && value <= 1 || word == "lsl"
	})
}

func isMemory(operand string) bool { return strings.ContainsAny(operand, "[(") }

func parseNumber(text string) (uint64, bool) {
	text, negative := strings.CutPrefix(strings.TrimLeft(text, "$#"), "-")
	if text == "" || text[0] < '0' || text[0] > '9' {
		return 0, false
	}
	value, err := strconv.ParseUint(text, 0, 64)
	if negative {
		value = -value
	}
	return value, err == nil
}

// wideRegister returns the 64-bit register of which a 32-bit one is half.
func wideRegister(name string) string {
	switch {
	case len(name) < 2:
		return name
	case name[0] == 'e':
		return "r" + name[1:]
	case name[0] == 'w':
		return "x" + name[1:]
	case name[0] == 'r' && name[1] <= '9':
		return strings.TrimSuffix(name, "d")
	}
	return name
}
