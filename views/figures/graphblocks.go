package figures

import (
	"context"
	"errors"
	"fmt"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// ErrNoBlocks is the answer for a graph from before C2 has made its blocks.
var ErrNoBlocks = errors.New("this phase has no blocks: C2 makes them in Global Code Motion")

// listBlock is a box of a control-flow graph, with a row for each thing in it.
type listBlock struct {
	key   diagram.Key
	style diagram.Style
	title diagram.Line
	rows  []diagram.Box
}

// blockNetwork is a network of listBlocks.
type blockNetwork struct {
	network
	blocks []listBlock
}

func (n *blockNetwork) addBlock(block listBlock) {
	lines := []diagram.Line{block.title}
	for _, row := range block.rows {
		lines = append(lines, row.Lines[0])
	}
	size := diagram.Measure(lines...)
	if len(block.rows) > 0 {
		size.W, size.H = size.W+6, size.H+4
	}
	n.blocks = append(n.blocks, block)
	n.addBox(diagram.Box{Key: block.key, Style: block.style, Backdrop: len(block.rows) > 0, Lines: lines[:1]}, size)
}

func (n *blockNetwork) arrange(ctx context.Context) (*diagram.Scene, error) {
	scene, err := n.network.arrange(ctx)
	if err != nil {
		return nil, err
	}
	for i, block := range n.blocks {
		frame := scene.Boxes[i].Rect
		for j, row := range block.rows {
			row.Rect = diagram.Rect{X: frame.X + 3, Y: frame.Y + float32(j+1)*diagram.LineHeight + diagram.PaddingY + 3, W: frame.W - 6, H: diagram.LineHeight}
			scene.Boxes = append(scene.Boxes, row)
		}
	}
	return scene, nil
}

// GraphBlocks draws a graph's control flow as blocks, with the nodes of each in the order of execution.
func GraphBlocks(ctx context.Context, g *ir.Graph, title string) (*diagram.Scene, error) {
	if len(g.Blocks) == 0 {
		return nil, ErrNoBlocks
	}
	var n blockNetwork
	var legend legendOf
	back, root := g.BlockBackEdges(), g.RootBlock()
	for b, block := range g.Blocks {
		drawn := listBlock{key: diagram.Key("B" + block.Name), title: diagram.Line{{Text: "B" + block.Name, Bold: true}}}
		frequency := float64(ir.Unknown)
		for _, i := range block.Nodes {
			node := &g.Nodes[i]
			frequency = max(frequency, node.Frequency)
			line := nodeLines(node, true)[0]
			line[1].Tone = CategoryTone(node.Category)
			drawn.rows = append(drawn.rows, diagram.Box{Key: NodeKey(node), Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{line}})
		}
		label, tone, _ := heatOf(frequency)
		drawn.style = diagram.Style{Tone: tone}
		if frequency >= 0 {
			drawn.title = append(drawn.title, diagram.Span{Text: fmt.Sprintf("  frequency %.3g", frequency), Tone: tone})
			legend.use(label, drawn.style, false)
		}
		n.addBlock(drawn)
		for _, to := range block.Successors {
			look := diagram.Edge{Tone: diagram.Plain}
			switch {
			case to == root:
				continue // every exit leads back to the root, which is no loop
			case back[[2]int32{int32(b), to}]:
				look = diagram.Edge{Tone: backEdgeStyle.Tone, Stroke: backEdgeStyle.Stroke}
				legend.use("back edge", backEdgeStyle, true)
			}
			n.addEdge(layout.Edge{From: b, To: int(to), Back: look.Tone != diagram.Plain}, look)
		}
	}
	scene, err := n.arrange(ctx)
	if err != nil {
		return nil, err
	}
	scene.Title, scene.Subtitle, scene.Legend = title, Count(len(g.Blocks), "block"), legend
	return scene, nil
}
