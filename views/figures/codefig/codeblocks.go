package codefig

import (
	"context"
	"fmt"
	"math"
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
	sampleBar     = diagram.Style{Tone: diagram.Trouble, Stroke: diagram.Thick}
	exceptionEdge = diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted}
)

// trapHints explain the classes of trap in an export, which has no inspector beside it.
var trapHints = [...]string{asm.Guard: " (only throws)", asm.Bet: " (other inputs are interpreted)", asm.Uncompiled: " (the rest is interpreted)"}

// Blocks draws a listing's control flow, with the instructions inside the blocks. A block that only leads into
// a trap is one small box, and the stubs are left out, unless they have samples.
func Blocks(ctx context.Context, code *asm.Code, att bool, medium figures.Medium) (*diagram.Scene, error) {
	return medium.DrawContext(ctx, func(ctx context.Context, medium figures.Medium) (*diagram.Scene, error) {
		return blocks(ctx, code, att, medium)
	})
}

func blocks(ctx context.Context, code *asm.Code, att bool, medium figures.Medium) (*diagram.Scene, error) {
	var n figures.BlockNetwork
	var legend figures.Legend
	hottest := code.HottestShare()
	boxOf := slices.Repeat([]int{diagram.NoBox}, len(code.Blocks))
	reached := make([]bool, len(code.Blocks))
	for _, block := range code.Blocks {
		for _, next := range block.Successors {
			reached[next.Block] = true
		}
	}
	for b, block := range code.Blocks {
		if block.First == block.End || code.Instructions[block.First].Section != asm.Stubs || blockShare(code, block) > 0 {
			boxOf[b] = len(n.Blocks)
			drawn := codeBlock(code, block, att, hottest, &legend, medium)
			if !reached[b] && exitTrap(code, block) != nil { // as after an implicit null check
				drawn.Title = append(drawn.Title, diagram.Span{Text: " · no jump leads here", Tone: diagram.Routine})
			}
			n.AddBlock(drawn)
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
	evenOutBars(scene.Boxes)
	c := words.ListingCompilation(code.Listing)
	scene.Title, scene.Legend = "Code of "+words.ListingSubject(code.Listing, words.FullName), legend
	scene.Subtitle = words.CodeCounts(code)
	if c.Method != nil || code.Listing.Region == nil {
		scene.Subtitle = words.CompileID(c) + " · " + words.Kind(c) + " · " + scene.Subtitle
	}
	if code.WholeBodyIsTrap() {
		scene.Subtitle += " · the whole body is left to the interpreter"
	}
	return scene, nil
}

// exitTrap returns the trap of a block that does nothing but lead into it, or nil. An entry block always shows its
// code, and so does one with samples.
func exitTrap(code *asm.Code, block asm.Block) *asm.Trap {
	if block.First <= code.PrologueEnd() || blockShare(code, block) > 0 {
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

func codeBlock(code *asm.Code, block asm.Block, att bool, hottest float64, legend *figures.Legend, medium figures.Medium) figures.ListBlock {
	if trap := exitTrap(code, block); trap != nil {
		style := diagram.Style{Tone: TrapTone(trap.Class), Shape: diagram.Chamfered}
		label := "trap: " + trap.Class.String()
		if medium == figures.Export {
			label += trapHints[trap.Class]
		}
		legend.Use(label, style, false)
		title := diagram.Line{{Text: block.Name + " ", Bold: true}, {Text: medium.Shorten("! "+trap.Name(), 30), Tone: style.Tone}}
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
		row := diagram.Box{Key: InstructionKey(i), Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{line.Clip(medium.Limit(56))}}
		if row.Lines[0].Len() < line.Len() {
			row.Tip = line.String()
		}
		if share := code.Instructions[i].Share(); hottest > 0 {
			figure := diagram.Span{Text: fmt.Sprintf("%7s ", words.ProfilerShare(share)), Bold: true}
			row.Lines[0] = slices.Insert(row.Lines[0], 0, figure)
			row.Share, row.Tone = float32(share/hottest), sampleBar.Tone
			legend.Use("bar: share of "+words.EventName(code.Listing.Region, 0)+", against the hottest instruction", sampleBar, true)
		}
		drawn.Rows = append(drawn.Rows, row)
	}
	return drawn
}

// evenOutBars gives the bars one scale, however wide their blocks are.
func evenOutBars(boxes []diagram.Box) {
	full := float32(math.MaxFloat32)
	for i := range boxes {
		if boxes[i].Share > 0 {
			full = min(full, boxes[i].Rect.W)
		}
	}
	for i := range boxes {
		if boxes[i].Share > 0 {
			boxes[i].Share *= full / boxes[i].Rect.W
		}
	}
}

// blockShare adds up the Share of a block's instructions.
func blockShare(code *asm.Code, block asm.Block) (share float64) {
	for i := block.First; i < block.End && code.Listing.Region != nil; i++ {
		share += code.Instructions[i].Share()
	}
	return share
}
