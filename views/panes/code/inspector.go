package code

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

func (p *Pane) inspect() {
	switch {
	case p.code == nil:
		p.Inspector.Set()
		p.Excerpt.Set()
	case p.selected == asm.Unknown:
		p.inspectListing()
	default:
		p.inspectInstruction()
	}
}

func (p *Pane) inspectListing() {
	const mostTraps = 60
	code, c := p.code, words.ListingCompilation(p.code.Listing)
	blocks := report.MethodTitle(c.Method)
	if code.Cut {
		blocks = append(blocks, report.Callout("The listing is cut off", "What it holds is shown.", diagram.Caution))
	}
	if code.WholeBodyIsTrap() {
		blocks = append(blocks,
			report.Callout("The whole body is a trap", "C2 compiled none of this method's work: every call goes straight back to the interpreter.", diagram.Trouble),
			report.Prose("For complete code, resolve the classes that it uses before its first call, and run with:"), report.Command(asm.CompleteCodeFlags))
	}
	blocks = append(blocks, report.Heading("Compilation "+words.CompileID(c)), report.Field("By", words.Kind(c)), report.Field("Form", code.Listing.Form.String()),
		report.Field("Code", words.Count(len(code.Instructions), "instruction")+" in "+words.Count(len(code.Blocks), "block")))
	if len(code.Constants) > 0 {
		blocks = append(blocks, report.Field("Constants", words.Count(len(code.Constants), "byte")))
	}
	if code.NotesCompilerBlocks() {
		blocks = append(blocks, report.Prose("L1, L2 and so on are the blocks of this machine code. The JVM's ;; notes give the compiler's own B numbers.").Toned(diagram.Routine))
	}
	blocks = append(blocks, report.GoTo(p.linksOf(asm.Unknown)...)...)
	for _, class := range []asm.TrapClass{asm.Uncompiled, asm.Bet, asm.Guard} {
		traps := slices.DeleteFunc(slices.Clone(code.Traps), func(t asm.Trap) bool { return t.Class != class })
		if len(traps) > 0 {
			blocks = append(blocks, report.Heading("Traps: "+class.String()), report.Prose(words.Sentence(class.Meaning())).Toned(diagram.Routine))
		}
		for _, trap := range traps[:min(mostTraps, len(traps))] {
			text := trap.Name()
			if len(trap.Scope) > 0 {
				text += fmt.Sprintf(" in %s @%d", trap.Scope[0].Method.Name, trap.Scope[0].BCI)
			}
			blocks = append(blocks, report.Code(text).Linked(report.Here(report.InstructionIndex(trap.Instruction))))
		}
		blocks = append(blocks, report.AndMore(len(traps)-mostTraps)...)
	}
	p.Inspector.Set(blocks...)
	p.Excerpt.Set(code.Listing.At)
}

func (p *Pane) inspectInstruction() {
	in := &p.code.Instructions[p.selected]
	blocks := []report.Block{report.Title(diagram.Shorten(in.Text, 200))}
	if trap := p.code.TrapAt(p.selected); trap != nil {
		blocks = append(blocks, report.Callout("Trap: "+trap.Name(), words.Sentence(trap.Class.Meaning()), codefig.TrapTone(trap.Class)))
		if meaning, _ := jit.ExplainTrap(trap.Reason); meaning != "" {
			blocks = append(blocks, report.Prose("If it fires: "+meaning))
		}
		blocks = append(blocks, report.Field("Action", trap.Action))
		if trap.PoolIndex != asm.Unknown {
			blocks = append(blocks, report.Field("Waits for", fmt.Sprint("constant-pool entry ", trap.PoolIndex)))
		}
	}
	blocks = append(blocks, report.Heading("Instruction"), report.Field("Address", words.Address(in.Address)), report.Field("Section", in.Section.String()))
	if len(in.Bytes) > 0 {
		blocks = append(blocks, report.Field("Bytes", fmt.Sprintf("% x", in.Bytes)))
	}
	if in.Bytecode != "" {
		blocks = append(blocks, report.Field("Bytecode", in.Bytecode))
	}
	for _, relocation := range in.Relocations {
		blocks = append(blocks, report.Field("Relocation", relocation))
	}
	for _, comment := range in.Comments {
		blocks = append(blocks, report.Field("Comment", comment))
	}
	if len(in.Scope) > 0 {
		blocks = append(blocks, report.Heading("Scope, innermost first"))
	}
	for _, frame := range in.Scope {
		blocks = append(blocks, report.Code(words.ScopeText(frame)))
	}
	whole := report.Link{Label: "The whole listing, and its traps", To: report.Here(report.InstructionIndex(asm.Unknown))}
	p.Inspector.Set(append(blocks, report.GoTo(append(p.linksOf(p.selected), whole)...)...)...)
	p.Excerpt.Set(in.At)
}
