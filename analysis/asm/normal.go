package asm

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
)

// Normal is code without what varies from run to run. It leaves out padding, and the stubs section, which holds
// nothing that comes from the method's bytecode.
type Normal struct {
	Code *Code
	// Lines holds the instructions, then the constants.
	Lines []NormalLine
	// Doubts holds what could hide a difference from code with the same Lines, in the order of the instructions.
	Doubts []Doubt
}

// NormalLine is an instruction, or eight bytes of the constant section.
type NormalLine struct {
	// Text refers to other lines as "@12", counting from 1.
	Text string
	// Instruction is an index into Code.Instructions, or Unknown for a constant.
	Instruction int

	// shape is Text without line numbers, and target and onFault are the indexes of those lines, or Unknown.
	shape           string
	target, onFault int
}

// normalizer builds a Normal. Until finish, its lines refer to instructions and not to other lines.
type normalizer struct {
	*Normal
	// traps holds the traps by the index of their calls.
	traps map[int]*Trap
}

// Normalize returns the form of the code in which two runs of one method are equal.
func Normalize(c *Code) *Normal {
	n := &normalizer{
		Normal: &Normal{Code: c, Lines: make([]NormalLine, 0, len(c.Instructions)+len(c.Constants)/8)},
		traps:  make(map[int]*Trap, len(c.Traps)),
	}
	for i := range c.Traps {
		n.traps[c.Traps[i].Instruction] = &c.Traps[i]
		n.doubtTrap(&c.Traps[i])
	}
	if c.Syntax == OptoSyntax {
		n.addOpto()
	} else {
		n.addMachineCode()
		n.addConstants()
		n.doubtHandlerTable()
	}
	n.finish()
	return n.Normal
}

// add appends the line of an instruction, which refers to the instruction at index target unless that is Unknown.
func (n *normalizer) add(instruction int, shape string, target int) {
	line := NormalLine{Instruction: instruction, shape: shape, target: target, onFault: Unknown}
	if instruction != Unknown {
		line.onFault = n.Code.Instructions[instruction].OnFault
	}
	n.Lines = append(n.Lines, line)
}

// addConstants lists the constant section, in which a switch table is the addresses of instructions.
func (n *normalizer) addConstants() {
	offset := 0
	for row := range slices.Chunk(n.Code.Constants, 8) {
		var word [8]byte
		copy(word[:], row)
		value := binary.LittleEndian.Uint64(word[:])
		if target, ok := n.Code.instructionAt(value); ok {
			n.add(Unknown, fmt.Sprintf("constants+%#x: case", offset), target)
		} else {
			n.add(Unknown, fmt.Sprintf("constants+%#x: 0x%0*x", offset, 2*len(row), value), Unknown)
		}
		offset += len(row)
	}
}

// finish turns references to instructions into line numbers. One to padding leads to what follows the padding.
func (n *normalizer) finish() {
	code := n.Lines
	if end := slices.IndexFunc(code, func(l NormalLine) bool { return l.Instruction == Unknown }); end >= 0 {
		code = code[:end]
	}
	lineOf := func(instruction int) int {
		line, _ := slices.BinarySearchFunc(code, instruction, func(l NormalLine, instruction int) int {
			return cmp.Compare(l.Instruction, instruction)
		})
		return line
	}
	for i := range n.Lines {
		line := &n.Lines[i]
		line.Text = line.shape
		if line.target != Unknown {
			line.target = lineOf(line.target)
			line.Text += " @" + strconv.Itoa(line.target+1)
		}
		if line.onFault != Unknown {
			line.onFault = lineOf(line.onFault)
			line.Text += " (on null @" + strconv.Itoa(line.onFault+1) + ")"
		}
	}
	slices.SortStableFunc(n.Doubts, func(a, b Doubt) int { return cmp.Compare(a.Instruction, b.Instruction) })
}
