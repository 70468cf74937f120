package graphfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// ErrNoBlocks is the answer for a graph without control flow.
var ErrNoBlocks = errors.New("this graph has no control flow, and so no blocks")

// Blocks draws a graph's control flow as blocks that list their nodes, and outlines its loops.
func Blocks(ctx context.Context, g *ir.Graph, title string, medium figures.Medium) (*diagram.Scene, error) {
	flow := g.Flow()
	if len(flow.Blocks) == 0 {
		return nil, ErrNoBlocks
	}
	return medium.DrawContext(ctx, func(ctx context.Context, medium figures.Medium) (*diagram.Scene, error) {
		return blocks(ctx, g, flow, title, medium)
	})
}

// FlowText returns "24 inferred blocks, 4 loops".
func FlowText(flow *ir.Flow) string {
	text := words.Count(len(flow.Blocks), "block")
	if flow.Inferred {
		text = words.Count(len(flow.Blocks), "inferred block")
	}
	if len(flow.Loops) > 0 {
		text += ", " + words.Count(len(flow.Loops), "loop")
	}
	return text
}

func blocks(ctx context.Context, g *ir.Graph, flow *ir.Flow, title string, medium figures.Medium) (*diagram.Scene, error) {
	var n figures.BlockNetwork
	var legend figures.Legend
	// A loop's index is its group's, and ir.Unknown is layout.NoGroup.
	for _, loop := range flow.Loops {
		name := diagram.Line{{Text: words.LoopName(g, loop), Tone: loopStyle.Tone, Bold: true}}
		outline := diagram.Box{Style: loopStyle, Lines: []diagram.Line{name}}
		if loop.Head != ir.Unknown {
			outline.Key = NodeKey(&g.Nodes[loop.Head])
		}
		n.AddGroup(outline, int(loop.Parent))
		legend.Use("loop", loopStyle, false)
	}
	root, likely := g.RootBlock(), likelySuccessors(g, flow)
	for b, block := range flow.Blocks {
		drawn := figures.ListBlock{Key: diagram.Key("B" + block.Name), Title: diagram.Line{{Text: "B" + block.Name, Bold: true}}}
		drawn.Rows = blockRows(g, block, medium)
		frequency := blockFrequency(g, block)
		label, tone, _ := heatOf(frequency)
		drawn.Style = diagram.Style{Tone: tone}
		if frequency >= 0 {
			drawn.Title = append(drawn.Title, diagram.Span{Text: fmt.Sprintf("  frequency %.3g", frequency), Tone: tone})
			legend.Use(label, drawn.Style, false)
		}
		if flow.Inferred {
			drawn.Style.Stroke = diagram.Dashed
			legend.Use("inferred block", diagram.Style{Tone: diagram.Routine, Stroke: diagram.Dashed}, false)
		}
		n.PutIn(int(flow.LoopOfBlock[b]), n.AddBlock(drawn))
		for _, to := range block.Successors {
			if to == root {
				continue // every exit leads back to the root, which is no loop
			}
			course := layout.Edge{From: b, To: int(to), Back: flow.IsBackEdge(int32(b), to), Straight: likely[b] == to}
			look := diagram.Edge{Tone: diagram.Plain}
			if course.Back {
				look = diagram.Edge{Tone: figures.BackEdgeStyle.Tone, Stroke: figures.BackEdgeStyle.Stroke}
				legend.Use("back edge", figures.BackEdgeStyle, true)
			}
			n.AddEdge(course, look)
		}
	}
	scene, err := n.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	scene.Title, scene.Subtitle, scene.Legend = title, FlowText(flow), legend
	return scene, nil
}

func blockFrequency(g *ir.Graph, block ir.Block) float64 {
	frequency := float64(ir.Unknown)
	for _, node := range block.Nodes {
		// A value that the compiler has put elsewhere has that place's frequency.
		if n := &g.Nodes[node]; n.Block != ir.Unknown || n.Category == ir.Control {
			frequency = max(frequency, n.Frequency)
		}
	}
	return frequency
}

// likelySuccessors gives each block the next one on its likeliest way to a return, or Unknown. Where two ways meet, only
// one goes on, and that from the start comes first.
func likelySuccessors(g *ir.Graph, flow *ir.Flow) []int32 {
	likelihood := func(block ir.Block) float64 {
		best := blockFrequency(g, block)
		if best < 0 && len(block.Nodes) > 0 {
			for _, e := range g.Nodes[block.Nodes[0]].In {
				best = max(best, float64(g.Edges[e].Probability))
			}
		}
		return best
	}
	n := len(flow.Blocks)
	next, seen, returns, entered := slices.Repeat([]int32{ir.Unknown}, n), make([]bool, n), make([]bool, n), make([]bool, n)
	root, aside := g.RootBlock(), false
	var walk func(b int32) bool
	walk = func(b int32) bool {
		if seen[b] {
			return returns[b]
		}
		seen[b] = true
		successors := slices.SortedStableFunc(slices.Values(flow.Blocks[b].Successors), func(x, y int32) int {
			return cmp.Compare(likelihood(flow.Blocks[y]), likelihood(flow.Blocks[x]))
		})
		i := slices.IndexFunc(successors, func(to int32) bool { return to != root && !flow.IsBackEdge(b, to) && walk(to) })
		if i >= 0 && !entered[successors[i]] {
			next[b], entered[successors[i]] = successors[i], true
		}
		repeats := aside && slices.ContainsFunc(successors, func(to int32) bool { return flow.IsBackEdge(b, to) })
		returns[b] = i >= 0 || repeats || slices.ContainsFunc(flow.Blocks[b].Nodes, func(n int32) bool { return g.Nodes[n].Role == ir.Return })
		return returns[b]
	}
	walk(max(0, root))
	// The ways beside it may end at a back edge too.
	aside = true
	copy(seen, returns)
	for b := range int32(n) {
		walk(b)
	}
	return next
}

// blockRows returns rows such as "R8  57 addL_rReg ← 53:R8 12:R10". Registers are there once they are allocated.
func blockRows(g *ir.Graph, block ir.Block, medium figures.Medium) []diagram.Box {
	registerWidth, idxWidth := 0, 0
	for _, i := range block.Nodes {
		registerWidth, idxWidth = max(registerWidth, len(g.Nodes[i].Register)), max(idxWidth, len(strconv.Itoa(g.Nodes[i].Idx)))
	}
	rows := make([]diagram.Box, len(block.Nodes))
	for row, i := range block.Nodes {
		node := &g.Nodes[i]
		var line diagram.Line
		if registerWidth > 0 {
			line = diagram.Line{{Text: fmt.Sprintf("%-*s ", registerWidth, node.Register), Bold: true}}
		}
		line = append(line, diagram.Span{Text: fmt.Sprintf("%*d ", idxWidth, node.Idx), Tone: diagram.Routine},
			diagram.Span{Text: medium.Shorten(node.Name, 28), Tone: CategoryTone(node.Category)})
		if node.Part == ir.Trap {
			line = append(line, diagram.Span{Text: " trap", Tone: diagram.Trouble})
		}
		if node.Detail != "" {
			line = append(line, diagram.Span{Text: " " + medium.Shorten(node.Detail, 26)})
		}
		if inputs := valueInputs(g, node); inputs != "" {
			line = append(line, diagram.Span{Text: " ← " + inputs, Tone: diagram.Routine})
		}
		rows[row] = diagram.Box{Key: NodeKey(node), Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{line}}
	}
	return rows
}

// valueInputs lists the values that a node takes, without those that it only records for deoptimization.
func valueInputs(g *ir.Graph, node *ir.Node) string {
	const most = 4
	var inputs []string
	for _, e := range node.In {
		edge := g.Edges[e]
		from := &g.Nodes[edge.From]
		if edge.Kind != ir.ValueEdge || edge.State || from.Filler || node.Role == ir.Parameter || node.Role == ir.Projection {
			continue
		}
		if len(inputs) == most {
			inputs = append(inputs, "…")
			break
		}
		inputs = append(inputs, strings.TrimSuffix(strconv.Itoa(from.Idx)+":"+from.Register, ":"))
	}
	return strings.Join(inputs, " ")
}
