package code

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

func (p *Pane) inspect() {
	switch {
	case p.code == nil:
		p.inspector.Set()
		p.excerpt.Set()
	case p.selected == asm.Unknown:
		p.inspectListing()
	default:
		p.inspectInstruction()
	}
}

func (p *Pane) inspectListing() {
	const mostTraps = 60
	code, c := p.code, words.ListingCompilation(p.code.Listing)
	blocks := views.MethodBlocks(c.Method)
	if code.Cut {
		blocks = append(blocks, widgets.Callout("The listing is cut off", "What it holds is shown.", diagram.Caution))
	}
	if code.WholeBodyIsTrap() {
		blocks = append(blocks,
			widgets.Callout("The whole body is a trap", "C2 compiled none of this method's work: every call goes straight back to the interpreter.", diagram.Trouble),
			widgets.Prose("For complete code, resolve the classes that it uses before its first call, and run with:"), widgets.Command(asm.CompleteCodeFlags))
	}
	blocks = append(blocks, widgets.Heading("Compilation "+words.CompileID(c)), widgets.Field("By", words.Kind(c)), widgets.Field("Form", code.Listing.Form.String()),
		widgets.Field("Code", words.Count(len(code.Instructions), "instruction")+" in "+words.Count(len(code.Blocks), "block")))
	if len(code.Constants) > 0 {
		blocks = append(blocks, widgets.Field("Constants", words.Count(len(code.Constants), "byte")))
	}
	if code.NotesCompilerBlocks() {
		blocks = append(blocks, widgets.Prose("L1, L2 and so on are the blocks of this machine code. The JVM's ;; notes give the compiler's own B numbers.").Toned(diagram.Routine))
	}
	blocks = append(blocks, views.LinkBlocks(p.linksOf(asm.Unknown)...)...)
	for _, class := range []asm.TrapClass{asm.Uncompiled, asm.Bet, asm.Guard} {
		traps := slices.DeleteFunc(slices.Clone(code.Traps), func(t asm.Trap) bool { return t.Class != class })
		if len(traps) > 0 {
			blocks = append(blocks, widgets.Heading("Traps: "+class.String()), widgets.Prose(words.Sentence(class.Meaning())).Toned(diagram.Routine))
		}
		for _, trap := range traps[:min(mostTraps, len(traps))] {
			text := trap.Name()
			if len(trap.Scope) > 0 {
				text += fmt.Sprintf(" in %s @%d", trap.Scope[0].Method.Name, trap.Scope[0].BCI)
			}
			blocks = append(blocks, widgets.Code(text).Linked(func() { p.pick(trap.Instruction) }))
		}
		blocks = append(blocks, widgets.AndMore(len(traps)-mostTraps)...)
	}
	p.inspector.Set(blocks...)
	p.excerpt.Set(code.Listing.At)
}

func (p *Pane) inspectInstruction() {
	in := &p.code.Instructions[p.selected]
	blocks := []widgets.Block{widgets.Title(diagram.Shorten(in.Text, 200))}
	if trap := p.code.TrapAt(p.selected); trap != nil {
		blocks = append(blocks, widgets.Callout("Trap: "+trap.Name(), words.Sentence(trap.Class.Meaning()), codefig.TrapTone(trap.Class)))
		if meaning, _ := jit.ExplainTrap(trap.Reason); meaning != "" {
			blocks = append(blocks, widgets.Prose("If it fires: "+meaning))
		}
		blocks = append(blocks, widgets.Field("Action", trap.Action))
		if trap.PoolIndex != asm.Unknown {
			blocks = append(blocks, widgets.Field("Waits for", fmt.Sprint("constant-pool entry ", trap.PoolIndex)))
		}
	}
	blocks = append(blocks, widgets.Heading("Instruction"), widgets.Field("Address", words.Address(in.Address)), widgets.Field("Section", in.Section.String()))
	if len(in.Bytes) > 0 {
		blocks = append(blocks, widgets.Field("Bytes", fmt.Sprintf("% x", in.Bytes)))
	}
	if in.Bytecode != "" {
		blocks = append(blocks, widgets.Field("Bytecode", in.Bytecode))
	}
	for _, relocation := range in.Relocations {
		blocks = append(blocks, widgets.Field("Relocation", relocation))
	}
	for _, comment := range in.Comments {
		blocks = append(blocks, widgets.Field("Comment", comment))
	}
	if len(in.Scope) > 0 {
		blocks = append(blocks, widgets.Heading("Scope, innermost first"))
	}
	for _, frame := range in.Scope {
		blocks = append(blocks, widgets.Code(words.ScopeText(frame)))
	}
	whole := views.Link{Label: "The whole listing, and its traps", Follow: func() { p.pick(asm.Unknown) }}
	p.inspector.Set(append(blocks, views.LinkBlocks(append(p.linksOf(p.selected), whole)...)...)...)
	p.excerpt.Set(in.At)
}
