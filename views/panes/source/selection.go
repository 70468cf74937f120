package source

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/report"
)

// selection is the one selection of the three columns: a line, a bytecode in it, or an instruction of that. Line is
// 0 and the others are jit.Unknown where there is none.
type selection struct{ line, bci, instruction int }

var nothing = atLine(0)

func atLine(line int) selection { return selection{line, jit.Unknown, jit.Unknown} }

func (b *body) atBytecode(bci int) selection { return selection{b.lineOf(bci), bci, jit.Unknown} }

func (b *body) atInstruction(index int) selection {
	s := nothing
	if depth, within := b.depthIn(b.scopes[index]); within {
		// The code that enters a method has a negative bci, and counts to its first line.
		bci := b.scopes[index][depth].BCI
		s.line, s.bci = cmp.Or(b.lineOf(max(0, bci)), max(0, b.code.Instructions[index].Scope[depth].Line)), max(jit.Unknown, bci)
	}
	s.instruction = index
	return s
}

func (s selection) covers(bci, line int) bool {
	if s.bci != jit.Unknown {
		return bci == s.bci
	}
	return s.instruction == jit.Unknown && s.line > 0 && line == s.line
}

// anchor returns the one bytecode that stands for a selection, or jit.Unknown.
func (b *body) anchor(s selection) int {
	if notes := b.notesAt(s); len(notes) > 0 {
		return notes[0].bci
	}
	for _, bytecode := range b.bytecodes {
		if s.covers(bytecode.BCI, bytecode.Line) {
			return bytecode.BCI
		}
	}
	return s.bci
}

// defaultSelection returns what to select in a method that has just been opened.
func (b *body) defaultSelection() selection {
	if b.weight.Total > 0 && len(b.bytecodes) > 0 {
		weigh := func(in classes.Instruction) profile.Weight { return b.shares.Bytecode(b.method, in.BCI) }
		if hottest := slices.MaxFunc(b.bytecodes, func(x, y classes.Instruction) int { return compareWeights(weigh(x), weigh(y)) }); weigh(hottest).Total > 0 {
			return b.atBytecode(hottest.BCI)
		}
	}
	if len(b.notes) > 0 {
		if n := slices.MinFunc(b.notes, func(a, b note) int { return cmp.Compare(a.weight, b.weight) }); n.weight < plantedTrap {
			return b.atBytecode(n.bci)
		}
	}
	if len(b.bytecodes) == 0 {
		return nothing
	}
	first := b.atBytecode(b.bytecodes[0].BCI)
	if first.line > 0 && b.lines != nil {
		return atLine(first.line)
	}
	return first
}

// pick selects in all three columns, and describes the selection.
func (p *Pane) pick(s selection) {
	b := p.body
	p.selected = s
	p.source.SelectRow(s.line)
	if row, ok := p.bytecode.Selected(); ok && row.bci == s.bci {
		p.bytecode.Refresh()
	} else {
		p.bytecode.Select(func(row bytecodeRow) bool { return s.covers(row.bci, b.lineOf(row.bci)) })
	}
	if s.instruction != jit.Unknown {
		p.machine.SelectRow(s.instruction)
	} else {
		p.machine.Select(p.marksInstruction)
	}
	p.followInHotLists()
	p.inspect()
}

func (p *Pane) marksInstruction(index int) bool {
	at := p.body.atInstruction(index)
	return p.selected.covers(at.bci, at.line)
}

// stepInto shows the callee of the first of some notes that is an inlined call.
func (p *Pane) stepInto(notes ...note) {
	if i := slices.IndexFunc(notes, note.inlined); i >= 0 {
		p.Reveal(report.InlinedCall{Callee: notes[i].call.Callee, BCI: notes[i].bci})
	}
}

// stepToward goes one method deeper into the chain of an instruction, and keeps that selected.
func (p *Pane) stepToward(index int) {
	chain := p.body.scopes[index]
	if depth, within := p.body.depthIn(chain); within && depth > 0 {
		p.open(p.body.Compilation, append(chain[depth-1:depth:depth], p.body.frames(chain[depth].BCI)...), func() {
			p.pick(p.body.atInstruction(index))
		})
	}
}
