package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
)

var trapClasses = [...]struct {
	words string
	style style
}{
	asm.Guard:      {"a guard: the interpreter only throws", routine},
	asm.Bet:        {"a bet: the code covers only the inputs that pass", caution},
	asm.Uncompiled: {"leaves bytecode uncompiled", trouble},
}

func spell(in *asm.Instruction, att bool) string {
	if att && in.ATT != "" {
		return in.ATT
	}
	return in.Text
}

func printCode(p *printer, code *asm.Code, att bool) {
	p.line(heading, listingTitle(code.Listing))
	if code.WholeBodyIsTrap() {
		p.line(trouble, "The whole body is an uncommon trap: C2 compiled none of it, and every call goes on in the interpreter.")
		p.line(plain, "For complete code, run with "+asm.CompleteCodeFlags+",")
		p.line(plain, "and initialize the classes and resolve their constant pools before the first call, as the Preload launcher")
		p.line(plain, "of docs/mutation-testing.md does.")
	}
	if len(code.Instructions) == 0 {
		p.line(caution, "The listing has no instructions.")
	} else if code.Cut {
		p.line(caution, "The listing stops before its end.")
	}
	if slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return in.Undecoded }) {
		p.line(caution, "Some of its bytes could not be decoded.")
	}
	printInstructions(p, code, att)
	if len(code.Traps) > 0 {
		p.line(heading, plural(len(code.Traps), "uncommon trap"))
	}
	p.table(listOf(code.Traps, func(t asm.Trap) []cell {
		class, where := trapClasses[t.Class], ""
		if len(t.Scope) > 0 {
			where = frameText(t.Scope[0])
		}
		return []cell{{text: "  " + hexAddress(code.Instructions[t.Instruction].Address), style: routine},
			{text: trapText(t)}, {text: where}, {text: class.words, style: class.style}}
	}))
}

// commentColumn is how wide an instruction may be without pushing its comment to the right.
const commentColumn = 44

func printInstructions(p *printer, code *asm.Code, att bool) {
	blockAt, trapAt := map[int][]*asm.Block{}, map[int]*asm.Trap{}
	for i := range code.Blocks {
		blockAt[code.Blocks[i].First] = append(blockAt[code.Blocks[i].First], &code.Blocks[i])
	}
	for i := range code.Traps {
		trapAt[code.Traps[i].Instruction] = &code.Traps[i]
	}
	for i := range code.Instructions {
		in := &code.Instructions[i]
		for _, label := range in.Labels {
			p.line(routine, label)
		}
		for _, block := range blockAt[i] {
			p.line(special, blockLabel(block))
		}
		look, remarks := plain, remarksOn(in, blockAt)
		if trap := trapAt[i]; trap != nil {
			look = trapClasses[trap.Class].style
			remarks = slices.Insert(remarks, 0, fmt.Sprintf("TRAP %s (%s)", trapText(*trap), trap.Class))
		}
		text := fmt.Sprintf("  %#03x  %s", in.Address, spell(in, att))
		for _, remark := range remarks {
			p.line(look, fmt.Sprintf("%-*s ; %s", len(fmt.Sprintf("  %#03x  ", in.Address))+commentColumn, text, remark))
			look, text = routine, ""
		}
		if len(remarks) == 0 {
			p.line(look, text)
		}
	}
}

func blockLabel(block *asm.Block) string {
	label := block.Name + ":"
	if block.Frequency != asm.Unknown {
		label += fmt.Sprintf("  frequency %.3g", block.Frequency)
	}
	if block.LoopDepth > 0 {
		label += fmt.Sprintf("  loop depth %d", block.LoopDepth)
	}
	return label
}

// remarksOn returns the lines of an instruction's comment.
func remarksOn(in *asm.Instruction, blockAt map[int][]*asm.Block) []string {
	var remarks []string
	if blocks := blockAt[in.Target]; len(blocks) > 0 {
		jump := "to " + blocks[len(blocks)-1].Name
		if in.Probability != asm.Unknown {
			jump += fmt.Sprintf(", probability %.3g", in.Probability)
		}
		remarks = append(remarks, jump)
	}
	if blocks := blockAt[in.OnFault]; len(blocks) > 0 {
		remarks = append(remarks, "on null to "+blocks[len(blocks)-1].Name)
	}
	for _, relocation := range in.Relocations {
		remarks = append(remarks, "{"+relocation+"}")
	}
	remarks = append(remarks, in.Comments...)
	for depth, frame := range in.Scope {
		if depth > 0 {
			remarks = append(remarks, "  inlined in "+frameText(frame))
		} else {
			remarks = append(remarks, strings.TrimSpace(frameText(frame)+" "+in.Bytecode))
		}
	}
	return remarks
}

func frameText(f asm.Frame) string {
	text := fmt.Sprintf("%s @%d", f.Method, f.BCI)
	if f.Line != asm.Unknown {
		text += fmt.Sprintf(" (line %d)", f.Line)
	}
	return text
}

func trapText(t asm.Trap) string {
	text := t.Name() + " / " + cmp.Or(t.Action, "unknown action")
	if t.PoolIndex != asm.Unknown {
		text += fmt.Sprintf(", pool index %d", t.PoolIndex)
	}
	return text
}
