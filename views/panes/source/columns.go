package source

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// marked returns a cell with a bar behind it if it belongs to the selection.
func marked(cell widgets.Cell, on bool) widgets.Cell {
	if on {
		cell.Share = 1
	}
	return cell
}

func (p *Pane) menu() []*fyne.MenuItem { return p.MenuItems(p.links()...) }

func (p *Pane) newSourceTable() *widgets.Table[int] {
	type column = widgets.Column[int]
	self, total := marginColumns(p, p.lineWeight)
	table := widgets.NewTable(
		column{Title: "line", Chars: 4, Numeric: true, Cell: func(line int) widgets.Cell {
			if p.body.holds(line) {
				return widgets.Cell{Text: strconv.Itoa(line), Bold: p.body.first > 0}
			}
			return widgets.Cell{Text: strconv.Itoa(line), Tone: diagram.Routine}
		}},
		self, total,
		column{Chars: marginWidth, Cell: func(line int) widgets.Cell { return widgets.Cell{Spans: margin(p.body.notesAt(atLine(line)))} }},
		column{Title: "source", Chars: 12, Grow: 1, Cell: p.sourceCell},
	)
	table.OnSelect = func(line int) { p.pick(atLine(line)) }
	table.OnActivate = func(line int) { p.stepInto(p.body.notesAt(atLine(line))...) }
	table.Menu = func(int) []*fyne.MenuItem { return p.menu() }
	return table
}

// holds reports whether a line is the method's, as any may be if nothing places it.
func (b *body) holds(line int) bool { return b.first == 0 || b.first <= line && line <= b.last }

func (p *Pane) sourceCell(line int) widgets.Cell {
	spans := outdent(p.body.lines[line-1], p.body.indent)
	if !p.body.holds(line) {
		return widgets.Cell{Spans: diagram.Text(plainText(spans), diagram.Routine)}
	}
	return widgets.Cell{Spans: spans}
}

// linesFrom names what stands in for a class file's line numbers.
func (b *body) linesFrom() string {
	if b.code == nil {
		return "profile"
	}
	return "listing"
}

func (p *Pane) fillSource() {
	b := p.body
	p.source.Empty = ""
	switch {
	case b == nil:
		p.sourceCaption.Set("")
		return
	case errors.Is(b.sourceErr, classes.ErrNotFound):
		p.source.Empty = "No source for " + b.method.Class + ". Drop its source folder, a sources jar or the JDK's src.zip."
	case b.sourceErr != nil:
		p.source.Empty = b.sourceErr.Error()
	case b.first == 0:
		p.sourceCaption.Set(b.sourceName + ": no line numbers place the method")
	case b.classErr != nil:
		p.sourceCaption.Set(b.sourceName + ", placed by the " + b.linesFrom() + "'s line numbers")
	default:
		p.sourceCaption.Set(b.sourceName)
	}
	rows := make([]int, len(b.lines))
	for i := range rows {
		rows[i] = i + 1
	}
	p.source.SetRows(rows)
	if b.first > 0 {
		// A table centres a row only when it comes from afar.
		const linesAbove = 8
		p.source.SelectRow(len(rows))
		p.source.SelectRow(min(b.first+linesAbove, (b.first+b.last)/2))
	}
}

// bytecodeRow is a bytecode, or one of the notes that stand below it. Index and note are jit.Unknown in the other kind.
type bytecodeRow struct{ bci, index, note int }

func (p *Pane) newBytecodeTable() *widgets.Table[bytecodeRow] {
	type column = widgets.Column[bytecodeRow]
	self, total := marginColumns(p, p.bytecodeWeight)
	table := widgets.NewTable(
		column{Title: "bci", Chars: 3, Numeric: true, Cell: func(row bytecodeRow) widgets.Cell {
			if row.index == jit.Unknown {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: strconv.Itoa(row.bci), Tone: diagram.Routine}
		}},
		self.AsHidden(), total,
		column{Chars: marginWidth, Cell: func(row bytecodeRow) widgets.Cell {
			if row.index == jit.Unknown {
				return widgets.Cell{}
			}
			return widgets.Cell{Spans: margin(p.body.notesAt(p.body.atBytecode(row.bci)))}
		}},
		column{Title: "bytecode", Chars: 12, Grow: 1, Cell: func(row bytecodeRow) widgets.Cell {
			return marked(widgets.Cell{Spans: p.body.bytecodeLine(row)}, p.selected.covers(row.bci, p.body.lineOf(row.bci)))
		}},
	)
	table.OnSelect = func(row bytecodeRow) { p.pick(p.body.atBytecode(row.bci)) }
	table.OnActivate = func(row bytecodeRow) {
		if row.note != jit.Unknown && p.body.notes[row.note].inlined() {
			p.stepInto(p.body.notes[row.note])
		} else {
			p.stepInto(p.body.notesAt(p.body.atBytecode(row.bci))...)
		}
	}
	table.Menu = func(bytecodeRow) []*fyne.MenuItem { return p.menu() }
	return table
}

func (b *body) bytecodeLine(row bytecodeRow) diagram.Line {
	if row.index == jit.Unknown {
		return diagram.Text(" "+b.notes[row.note].String(), b.notes[row.note].tone)
	}
	in := b.bytecodes[row.index]
	if in.Mnemonic == "" {
		return diagram.Text("unknown", diagram.Routine)
	}
	return diagram.Line{{Text: in.Mnemonic + " ", Tone: diagram.Accent}, {Text: in.Operands}}
}

func (p *Pane) fillBytecode() {
	b := p.body
	p.bytecode.Empty = ""
	if b == nil {
		p.bytecodeCaption.Set("")
		return
	}
	var rows []bytecodeRow
	next := 0
	for i, in := range b.bytecodes {
		rows = append(rows, bytecodeRow{in.BCI, i, jit.Unknown})
		for ; next < len(b.notes) && b.notes[next].bci <= in.BCI; next++ {
			if n := b.notes[next]; n.bci == in.BCI && (n.weight < plantedTrap || b.classErr != nil && b.embedded == nil) {
				rows = append(rows, bytecodeRow{in.BCI, jit.Unknown, next})
			}
		}
	}
	caption := words.Count(len(b.bytecodes), "bytecode")
	p.bytecode.Empty = "The method has no bytecode."
	if label, text, _ := b.classTrouble(); label != "" && b.embedded != nil {
		caption += ", from the graph file"
	} else if label != "" {
		caption, p.bytecode.Empty = "Only what the log names", text
	}
	p.bytecodeCaption.Set(caption)
	p.bytecode.SetRows(rows)
}

func (p *Pane) newMachineTable() *widgets.Table[int] {
	type column = widgets.Column[int]
	table := widgets.NewTable(
		column{Title: "bci", Chars: 4, Numeric: true, Cell: p.scopeCell},
		column{Chars: 4, Cell: func(index int) widgets.Cell {
			code := p.body.code
			if block := code.BlockOf(index); block != asm.Unknown && code.Blocks[block].First == index {
				return widgets.Cell{Text: code.Blocks[block].Name, Bold: true}
			}
			return widgets.Cell{}
		}},
		column{Title: "machine code", Chars: 12, Grow: 1, Cell: func(index int) widgets.Cell {
			line := codefig.InstructionLine(p.body.code, index, false)
			if trap := p.body.code.TrapAt(index); trap != nil {
				line = diagram.Line{line[0], codefig.InstructionNote(p.body.code, index)}
			}
			return marked(widgets.Cell{Spans: line, Full: p.body.code.Instructions[index].Text}, p.marksInstruction(index))
		}},
	)
	table.OnSelect = func(index int) { p.pick(p.body.atInstruction(index)) }
	table.OnActivate = p.stepToward
	table.Menu = func(int) []*fyne.MenuItem { return p.menu() }
	return table
}

// scopeCell gives the bytecode that an instruction comes from, with an arrow if it is from a callee inlined there.
func (p *Pane) scopeCell(index int) widgets.Cell {
	chain := p.body.scopes[index]
	switch depth, within := p.body.depthIn(chain); {
	case !within || chain[depth].BCI < 0:
		return widgets.Cell{}
	case depth > 0:
		return widgets.Cell{Text: "›" + strconv.Itoa(chain[depth].BCI), Tone: diagram.Good}
	default:
		return widgets.Cell{Text: strconv.Itoa(chain[depth].BCI), Tone: diagram.Routine}
	}
}

func (p *Pane) fillMachine() {
	b := p.body
	p.machine.Empty = ""
	switch {
	case b == nil:
	case b.code != nil:
		p.machine.Empty = "No instruction carries this method's scope. It was optimized away, or the run lacked -XX:+DebugNonSafepoints."
		p.machine.SetRows(slices.Clone(b.instructions))
		caption := words.CountOf(len(b.instructions), len(b.code.Instructions), "instruction")
		if len(b.callers) > 0 {
			caption += ": those marked with this scope"
		}
		p.machineCaption.Set(caption)
	case b.listing == nil:
		class, _, _ := strings.Cut(b.Method.Class, "/")
		flags := "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
		if n := len(b.bytecodes); n > 0 && b.bytecodes[n-1].BCI >= classes.HugeMethodLimit {
			flags = "-XX:-DontCompileHugeMethods " + flags
		}
		name := b.Method.Name
		if i := strings.IndexAny(name, " ,()"); i >= 0 { // as in Kotlin's tests; HotSpot can't parse these
			name = name[:i] + "*"
		}
		p.machine.Empty = "For machine code, run with " + flags + " " + words.CommandLine([]string{"-XX:CompileCommand=print," + class + "::" + name})
	}
}
