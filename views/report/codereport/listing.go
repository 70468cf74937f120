package codereport

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Listing gives the facts of a listing, and its traps as links to their instructions.
func Listing(code *asm.Code, links []report.Link) []report.Block {
	const maxTraps = 60
	c := words.ListingCompilation(code.Listing)
	blocks := report.Page(report.MethodTitle(c.Method))
	if region := code.Listing.Region; region != nil {
		if c.Method == nil {
			blocks = report.Page{report.Title(words.ListingSubject(code.Listing, words.ShortName))}
		}
		blocks.Add(report.Heading(fmt.Sprint("Hot region ", region.Number)), report.Note(partOfMethod))
		blocks.Add(shareFields(region, region.Shares)...)
	}
	if code.Listing.At.Wrapped() {
		blocks.Add(report.Callout("The lines look wrapped", lostByWrapping, diagram.Caution))
	} else if code.Cut && code.Listing.Region == nil {
		blocks.Add(report.Callout("The listing is cut off", "What it holds is shown.", diagram.Caution))
	}
	if code.WholeBodyIsTrap() {
		blocks.Add(
			report.Callout("The whole body is a trap", "C2 compiled none of this method's work: every call goes straight back to the interpreter.", diagram.Trouble),
			report.Prose("For complete code, resolve the classes that it uses before its first call, and run with:"), report.Command(asm.CompleteCodeFlags))
	}
	blocks.Add(report.Heading("Compilation "+words.CompileID(c)), report.Field("By", words.Kind(c)), report.Field("Form", code.Listing.Form.String()),
		report.Field("Code", words.Count(len(code.Instructions), "instruction")+" in "+words.Count(len(code.Blocks), "block")))
	blocks.FieldIf(len(code.Constants) > 0, "Constants", words.Count(len(code.Constants), "byte"))
	if code.NotesCompilerBlocks() {
		blocks.Add(report.Note("L1, L2 and so on are the blocks of this machine code. The JVM's ;; notes give the compiler's own B numbers."))
	}
	blocks.Add(report.GoTo(links...)...)
	for _, class := range []asm.TrapClass{asm.Uncompiled, asm.Bet, asm.Guard} {
		traps := lists.Filter(code.Traps, func(t asm.Trap) bool { return t.Class == class })
		if len(traps) > 0 {
			blocks.Add(report.Heading("Traps: "+class.String()), report.Note(words.Sentence(class.Meaning())))
		}
		blocks.Add(report.List(traps, maxTraps, func(trap asm.Trap) report.Block { return instructionLink(trapSite(&trap), trap.Instruction) })...)
	}
	return blocks
}

func instructionLink(text string, index int) report.Block {
	return report.Code(text).Linked(report.Here(report.InstructionIndex(index)))
}

// trapSite returns "unloaded in toString:6".
func trapSite(trap *asm.Trap) string {
	if len(trap.Scope) == 0 {
		return trap.Name()
	}
	return trap.Name() + " in " + words.ScopeSite(trap.Scope[0])
}

// Instruction describes the instruction at an index, and its trap if it is one.
func Instruction(code *asm.Code, index int, links []report.Link) []report.Block {
	in := &code.Instructions[index]
	blocks := report.Page{report.Title(diagram.Shorten(in.Text, 200))}
	if code.CrashedAt(index) {
		blocks.Add(report.Callout("The JVM died here", "The crash file gives this instruction's address as the pc.", diagram.Trouble))
	}
	if trap := code.TrapAt(index); trap != nil {
		blocks.Add(report.Callout("Trap: "+trap.Name(), words.Sentence(trap.Class.Meaning()), codefig.TrapTone(trap.Class)))
		if meaning, _ := jit.ExplainTrap(trap.Reason); meaning != "" {
			blocks.Add(report.Prose("If it fires: " + meaning))
		}
		blocks.Add(report.Field("Action", trap.Action))
		blocks.FieldIf(trap.PoolIndex != asm.Unknown, "Waits for", fmt.Sprint("constant-pool entry ", trap.PoolIndex))
	}
	blocks.Add(report.Heading("Instruction"), report.Field("Address", words.Address(in.Address)), report.Field("Section", in.Section.String()))
	blocks.Add(shareFields(code.Listing.Region, in.Shares)...)
	blocks.FieldIf(len(in.Bytes) > 0, "Bytes", fmt.Sprintf("% x", in.Bytes))
	blocks.FieldIf(in.Bytecode != "", "Bytecode", in.Bytecode)
	for _, relocation := range in.Relocations {
		blocks.Add(report.Field("Relocation", relocation))
	}
	for _, comment := range in.Comments {
		blocks.Add(report.Field("Comment", comment))
	}
	blocks.Add(report.Section("Scope, innermost first", lists.Map(in.Scope, func(f asm.Frame) report.Block { return report.Code(words.ScopeText(f)) })...)...)
	whole := report.Link{Label: "The whole listing, and its traps", To: report.Here(report.InstructionIndex(asm.Unknown))}
	return append(blocks, report.GoTo(append(links, whole)...)...)
}
