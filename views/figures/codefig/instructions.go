// Package codefig draws machine code, its blocks and comparisons. It is part of the Hotlens program, not of its public
// interface.
package codefig

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/diagram"
)

// InstructionKey returns the key of an instruction.
func InstructionKey(index int) diagram.Key { return diagram.Key("i" + strconv.Itoa(index)) }

// InstructionAt is the reverse of InstructionKey. It gives asm.Unknown for any other key.
func InstructionAt(key diagram.Key) int {
	if index, err := strconv.Atoi(strings.TrimPrefix(string(key), "i")); err == nil {
		return index
	}
	return asm.Unknown
}

// TrapTone returns the colour of a class of trap.
func TrapTone(class asm.TrapClass) diagram.Tone {
	return [...]diagram.Tone{asm.Guard: diagram.Routine, asm.Bet: diagram.Caution, asm.Uncompiled: diagram.Trouble}[class]
}

// InstructionText returns an instruction in AT&T syntax if that is wanted and known.
func InstructionText(in *asm.Instruction, att bool) string {
	if att && in.ATT != "" {
		return in.ATT
	}
	return in.Text
}

var (
	operandToken = regexp.MustCompile(`[$#]?-?\b(?:0x[0-9a-fA-F]+|\d[0-9a-fA-F]*h?)\b|"[^"]*"`)
	lastAddress  = regexp.MustCompile(`#?(?:0x[0-9a-fA-F]+|[0-9a-fA-F]+h)$`)
	addressNoise = regexp.MustCompile(`\{0x[0-9a-f]+\}`)
)

// InstructionLine returns an instruction in colours, with a label for its target if that is in the listing.
func InstructionLine(code *asm.Code, index int, att bool) diagram.Line {
	in := &code.Instructions[index]
	text := InstructionText(in, att)
	mnemonic, operands, _ := strings.Cut(text, " ")
	head := diagram.Span{Text: fmt.Sprintf("%-7s ", mnemonic), Tone: diagram.Accent}
	switch {
	case in.Undecoded:
		return diagram.Text(text+"  (not decoded)", diagram.Trouble)
	case code.TrapAt(index) != nil && code.Syntax == asm.OptoSyntax:
		operands = "uncommon_trap"
		fallthrough
	case in.Flow != asm.Next:
		head.Tone, head.Bold = diagram.Late, true
	case strings.HasPrefix(mnemonic, "nop"):
		return diagram.Text(head.Text+operands, diagram.Routine)
	}
	line := diagram.Line{head}
	if block := code.BlockOf(in.Target); block != asm.Unknown && code.Blocks[block].First == in.Target && lastAddress.MatchString(operands) && code.Syntax != asm.OptoSyntax {
		return append(line, diagram.Span{Text: lastAddress.ReplaceAllString(operands, "")}, diagram.Span{Text: code.Blocks[block].Name, Bold: true})
	}
	done := 0
	for _, at := range operandToken.FindAllStringIndex(operands, -1) {
		line, done = append(line, diagram.Span{Text: operands[done:at[0]]}, diagram.Span{Text: operands[at[0]:at[1]], Tone: diagram.Special}), at[1]
	}
	return append(line, diagram.Span{Text: operands[done:]})
}

// InstructionNote returns the most telling thing that the listing says about an instruction.
func InstructionNote(code *asm.Code, index int) diagram.Span {
	in := &code.Instructions[index]
	note := diagram.Span{Tone: diagram.Routine}
	var ahead *asm.Trap
	if target := code.BlockOf(in.Target); target != asm.Unknown {
		ahead = code.TrapAhead(target)
	}
	switch trap := code.TrapAt(index); {
	case code.CrashedAt(index):
		return diagram.Span{Text: "! the JVM died here", Tone: diagram.Trouble, Bold: true}
	case trap != nil:
		return diagram.Span{Text: "! trap " + trap.Name(), Tone: max(TrapTone(trap.Class), diagram.Caution), Bold: true}
	case ahead != nil && in.Probability < 0:
		return diagram.Span{Text: "to trap " + ahead.Name(), Tone: diagram.Caution}
	case in.Probability >= 0:
		note.Text = fmt.Sprintf("P=%.3g", in.Probability)
	case in.Flow == asm.Call && strings.HasPrefix(in.Bytecode, "invoke"):
		note.Text = in.Bytecode
	case len(in.Relocations) > 0:
		note.Text = addressNoise.ReplaceAllString(in.Relocations[0], "")
	case code.BlockOf(in.OnFault) != asm.Unknown:
		note.Text = "on null: " + code.Blocks[code.BlockOf(in.OnFault)].Name
	case in.Bytecode != "":
		note.Text = in.Bytecode
	case len(in.Comments) > 0 && code.Syntax == asm.OptoSyntax:
		note.Text = in.Comments[0]
	}
	return note
}

// BlockTitle returns "B3  loop depth 1  frequency 9.5".
func BlockTitle(block asm.Block) diagram.Line {
	title := diagram.Line{{Text: block.Name, Bold: true}}
	if block.LoopDepth > 0 {
		title = append(title, diagram.Span{Text: "  loop depth " + strconv.Itoa(block.LoopDepth), Tone: diagram.Late})
	}
	if block.Frequency >= 0 {
		title = append(title, diagram.Span{Text: fmt.Sprintf("  frequency %.3g", block.Frequency), Tone: diagram.Routine})
	}
	return title
}
