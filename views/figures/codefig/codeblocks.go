package codefig

import (
	"context"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

var (
	plainBlock    = diagram.Style{Tone: diagram.Routine}
	loopBlock     = diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}
	exceptionEdge = diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted}
)

// Blocks draws a listing's control flow, with the instructions inside the blocks. A block that only leads into
// a trap is one small box, and the stubs are left out.
func Blocks(ctx context.Context, code *asm.Code, att bool) (*diagram.Scene, error) {
	var n figures.BlockNetwork
	var legend figures.Legend
	boxOf := slices.Repeat([]int{diagram.NoBox}, len(code.Blocks))
	for b, block := range code.Blocks {
		if block.First == block.End || code.Instructions[block.First].Section != asm.Stubs {
			boxOf[b] = len(n.Blocks)
			n.AddBlock(codeBlock(code, block, att, &legend))
		}
	}
	for b, block := range code.Blocks {
		for _, next := range block.Successors {
			if boxOf[b] == diagram.NoBox || boxOf[next.Block] == diagram.NoBox {
				continue
			}
			course := layout.Edge{From: boxOf[b], To: boxOf[next.Block], Back: next.Back}
			label, style := "falls through", diagram.Style{Tone: diagram.Plain}
			switch {
			case next.Back:
				label, style = "back edge", figures.BackEdgeStyle
			case next.Kind == asm.OnException:
				label, style = "on null or exception", exceptionEdge
			case next.Kind == asm.Taken:
				label, style = "jumps", diagram.Style{Tone: diagram.Accent, Stroke: diagram.Thick}
			}
			// The main line runs straight, which leaves the traps at its side.
			if exitTrap(code, code.Blocks[next.Block]) == nil && (next.Probability >= 0.5 || next.Probability < 0 && next.Kind == asm.FallsThrough) {
				course.Weight = 8
			}
			legend.Use(label, style, true)
			n.AddEdge(course, diagram.Edge{Tone: style.Tone, Stroke: style.Stroke})
		}
	}
	scene, err := n.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	c := words.ListingCompilation(code.Listing)
	scene.Title, scene.Legend = "Code of "+words.FullName(c.Method), legend
	scene.Subtitle = words.CompileID(c) + " · " + words.Kind(c) + " · " + words.Count(len(code.Instructions), "instruction") + ", " + words.Count(len(code.Traps), "trap")
	if code.WholeBodyIsTrap() {
		scene.Subtitle += " · the whole body is left to the interpreter"
	}
	return scene, nil
}

// exitTrap returns the trap of a block that does nothing but lead into it, or nil. An entry block always shows its code.
func exitTrap(code *asm.Code, block asm.Block) *asm.Trap {
	if block.First <= code.PrologueEnd() {
		return nil
	}
	for i := block.First; i < block.End; i++ {
		if trap := code.TrapAt(i); trap != nil || code.Instructions[i].Flow != asm.Next {
			return trap
		}
	}
	return nil
}

// BlockKey returns the key that shows an instruction in Blocks, where a trap's block is one box.
func BlockKey(code *asm.Code, instruction int) diagram.Key {
	if b := code.BlockOf(instruction); b != asm.Unknown {
		if trap := exitTrap(code, code.Blocks[b]); trap != nil {
			return InstructionKey(trap.Instruction)
		}
	}
	return InstructionKey(instruction)
}

func codeBlock(code *asm.Code, block asm.Block, att bool, legend *figures.Legend) figures.ListBlock {
	if trap := exitTrap(code, block); trap != nil {
		style := diagram.Style{Tone: TrapTone(trap.Class), Shape: diagram.Chamfered}
		legend.Use("trap: "+trap.Class.String(), style, false)
		title := diagram.Line{{Text: block.Name + " ", Bold: true}, {Text: diagram.Shorten("! "+trap.Name(), 30), Tone: style.Tone}}
		if len(trap.Scope) > 0 {
			title = append(title, diagram.Span{Text: " @" + strconv.Itoa(trap.Scope[0].BCI), Tone: diagram.Routine})
		}
		return figures.ListBlock{Key: InstructionKey(trap.Instruction), Style: style, Title: title}
	}
	drawn := figures.ListBlock{Style: plainBlock, Title: BlockTitle(block)}
	if block.LoopDepth > 0 {
		drawn.Style = loopBlock
		legend.Use("in a loop", loopBlock, false)
	}
	for i := block.First; i < block.End; i++ {
		line := InstructionLine(code, i, att)
		if note := InstructionNote(code, i); note.Text != "" {
			note.Text = "  " + note.Text
			line = append(line, note)
		}
		drawn.Rows = append(drawn.Rows, diagram.Box{Key: InstructionKey(i), Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{line.Clip(56)}})
	}
	return drawn
}
