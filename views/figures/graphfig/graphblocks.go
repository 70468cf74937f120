package graphfig

import (
	"context"
	"errors"
	"fmt"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// ErrNoBlocks is the answer for a graph from before C2 has made its blocks.
var ErrNoBlocks = errors.New("this phase has no blocks: C2 makes them in Global Code Motion")

// Blocks draws a graph's control flow as blocks, with the nodes of each in the order of execution.
func Blocks(ctx context.Context, g *ir.Graph, title string, medium figures.Medium) (*diagram.Scene, error) {
	if len(g.Blocks) == 0 {
		return nil, ErrNoBlocks
	}
	return medium.DrawContext(ctx, func(ctx context.Context, medium figures.Medium) (*diagram.Scene, error) {
		return blocks(ctx, g, title, medium)
	})
}

func blocks(ctx context.Context, g *ir.Graph, title string, medium figures.Medium) (*diagram.Scene, error) {
	var n figures.BlockNetwork
	var legend figures.Legend
	back, root := g.BlockBackEdges(), g.RootBlock()
	for b, block := range g.Blocks {
		drawn := figures.ListBlock{Key: diagram.Key("B" + block.Name), Title: diagram.Line{{Text: "B" + block.Name, Bold: true}}}
		frequency := float64(ir.Unknown)
		for _, i := range block.Nodes {
			node := &g.Nodes[i]
			frequency = max(frequency, node.Frequency)
			line := nodeLines(node, true, medium)[0]
			line[1].Tone = CategoryTone(node.Category)
			drawn.Rows = append(drawn.Rows, diagram.Box{Key: NodeKey(node), Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{line}})
		}
		label, tone, _ := heatOf(frequency)
		drawn.Style = diagram.Style{Tone: tone}
		if frequency >= 0 {
			drawn.Title = append(drawn.Title, diagram.Span{Text: fmt.Sprintf("  frequency %.3g", frequency), Tone: tone})
			legend.Use(label, drawn.Style, false)
		}
		n.AddBlock(drawn)
		for _, to := range block.Successors {
			look := diagram.Edge{Tone: diagram.Plain}
			switch {
			case to == root:
				continue // every exit leads back to the root, which is no loop
			case back[[2]int32{int32(b), to}]:
				look = diagram.Edge{Tone: figures.BackEdgeStyle.Tone, Stroke: figures.BackEdgeStyle.Stroke}
				legend.Use("back edge", figures.BackEdgeStyle, true)
			}
			n.AddEdge(layout.Edge{From: b, To: int(to), Back: look.Tone != diagram.Plain}, look)
		}
	}
	scene, err := n.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	scene.Title, scene.Subtitle, scene.Legend = title, words.Count(len(g.Blocks), "block"), legend
	return scene, nil
}
