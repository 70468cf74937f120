// Package codereport describes listings, their instructions and their traps. It is part of the Hotlens program, not of
// its public interface.
package codereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

var trapClasses = [...]string{
	asm.Guard:      "a guard: the interpreter only throws",
	asm.Bet:        "a bet: the code covers only the inputs that pass",
	asm.Uncompiled: "leaves bytecode uncompiled",
}

const lostByWrapping = "Operands and names can be cut, and traps missing."

var formNames = [...]string{asm.MachCode: "hex that Hotlens decodes", asm.Hsdis: "hsdis text", asm.Opto: "Opto"}

// Forms names the forms that occur among listings.
func Forms(listings []*asm.Listing) string {
	var names []string
	for form, name := range formNames {
		if slices.ContainsFunc(listings, func(l *asm.Listing) bool { return int(l.Form) == form }) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// Title returns "#20 kiln.Kiln::coat(I)I (C2, tier 4, machcode)", as far as that is known.
func Title(l *asm.Listing) string {
	title := words.ListingSubject(l, words.WholeName)
	if l.ID != asm.Unknown {
		title = fmt.Sprintf("#%d %s", l.ID, title)
	}
	var facts []string
	if l.Compiler != jit.NoCompiler {
		facts = append(facts, l.Compiler.String())
	}
	if l.Tier > 0 {
		facts = append(facts, fmt.Sprintf("tier %d", l.Tier))
	}
	if l.OSR {
		facts = append(facts, "OSR")
	}
	if l.Region != nil {
		facts = append(facts, words.RegionName(l.Region))
	}
	return fmt.Sprintf("%s (%s)", title, strings.Join(append(facts, l.Form.String()), ", "))
}

// Text is a whole listing with its comments, and then its traps.
func Text(code *asm.Code, att bool) []report.Block {
	p := report.Page{report.Title(Title(code.Listing))}
	if code.WholeBodyIsTrap() {
		p.Line(diagram.Trouble, "The whole body is an uncommon trap: C2 compiled none of it, and every call goes on in the interpreter.")
		p.Add(report.Code("For complete code, run with " + asm.CompleteCodeFlags + ","))
		p.Add(report.Code("and initialize the classes and resolve their constant pools before the first call, as the Preload launcher"))
		p.Add(report.Code("of docs/mutation-testing.md does."))
	}
	wrapped := code.Listing.At.Wrapped()
	if wrapped {
		p.Line(diagram.Caution, "The lines look wrapped. "+lostByWrapping)
	}
	if len(code.Instructions) == 0 {
		p.Line(diagram.Caution, "The listing has no instructions.")
	} else if region := code.Listing.Region; region != nil {
		p.Line(diagram.Caution, partOfMethod)
		p.Line(diagram.Routine, shareColumns(region))
	} else if code.Cut && !wrapped {
		p.Line(diagram.Caution, "The listing stops before its end.")
	}
	if slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return in.Undecoded }) {
		p.Line(diagram.Caution, "Some of its bytes could not be decoded.")
	}
	addInstructions(&p, code, att)
	if len(code.Traps) > 0 {
		count := words.PlainCount(len(code.Traps), "uncommon trap")
		if code.Cut {
			count = "At least " + count
		}
		p.Add(report.Title(count))
	}
	p.Add(report.TableOf(code.Traps, func(t asm.Trap) report.Row {
		where := ""
		if len(t.Scope) > 0 {
			where = frameText(t.Scope[0])
		}
		return report.Row{{Text: words.Address(code.Instructions[t.Instruction].Address), Tone: diagram.Routine},
			{Text: trapText(t)}, {Text: where}, {Text: trapClasses[t.Class], Tone: codefig.TrapTone(t.Class)}}
	}).Indented(1))
	return p
}

// commentColumn is how wide an instruction may be without pushing its comment to the right.
const commentColumn = 44

func addInstructions(p *report.Page, code *asm.Code, att bool) {
	blockAt := map[int][]*asm.Block{}
	for i := range code.Blocks {
		blockAt[code.Blocks[i].First] = append(blockAt[code.Blocks[i].First], &code.Blocks[i])
	}
	hottest := code.HottestShare()
	for i := range code.Instructions {
		in := &code.Instructions[i]
		for _, label := range in.Labels {
			p.Line(diagram.Routine, label)
		}
		for _, block := range blockAt[i] {
			p.Line(diagram.Special, blockLabel(block))
		}
		look, remarks := diagram.Plain, remarksOn(code, in, blockAt)
		if trap := code.TrapAt(i); trap != nil {
			look = codefig.TrapTone(trap.Class)
			remarks = slices.Insert(remarks, 0, fmt.Sprintf("TRAP %s (%s)", trapText(*trap), trap.Class))
		}
		if code.CrashedAt(i) {
			look, remarks = diagram.Trouble, slices.Insert(remarks, 0, "CRASH: the JVM died here")
		}
		margin := fmt.Sprintf("%s  %#03x  ", shareMargin(in, hottest), in.Address)
		text := margin + codefig.InstructionText(in, att)
		for _, remark := range remarks {
			p.Line(look, fmt.Sprintf("%-*s ; %s", utf8.RuneCountInString(margin)+commentColumn, text, remark))
			look, text = diagram.Routine, ""
		}
		if len(remarks) == 0 {
			p.Line(look, text)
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
func remarksOn(code *asm.Code, in *asm.Instruction, blockAt map[int][]*asm.Block) []string {
	var remarks []string
	if blocks := blockAt[in.Target]; len(blocks) > 0 {
		jump := "to " + blocks[len(blocks)-1].Name
		if in.Probability != asm.Unknown {
			jump += fmt.Sprintf(", probability %.3g", in.Probability)
		}
		if target := code.BlockOf(in.Target); target != asm.Unknown {
			if trap := code.TrapAhead(target); trap != nil {
				jump += ", and trap " + trap.Name()
			}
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
