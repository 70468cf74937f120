package figures

import (
	"context"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// Network gathers boxes and edges for a picture in layers.
type Network struct {
	Boxes []diagram.Box
	Edges []diagram.Edge
	Graph layout.Graph
}

// AddBox adds a box of a size, and returns its index.
func (n *Network) AddBox(box diagram.Box, size diagram.Size) int {
	n.Boxes, n.Graph.Nodes = append(n.Boxes, box), append(n.Graph.Nodes, size)
	return len(n.Boxes) - 1
}

// AddEdge adds an edge, with its ends and its look.
func (n *Network) AddEdge(course layout.Edge, look diagram.Edge) {
	n.Edges, n.Graph.Edges = append(n.Edges, look), append(n.Graph.Edges, course)
}

// Arrange lays the network out.
func (n *Network) Arrange(ctx context.Context) (*diagram.Scene, error) {
	placed, err := layout.Auto(ctx, n.Graph)
	if err != nil {
		return nil, err
	}
	for i := range n.Boxes {
		n.Boxes[i].Rect = placed.Nodes[i]
	}
	for i, course := range n.Graph.Edges {
		edge := &n.Edges[i]
		edge.From, edge.To, edge.Points, edge.Curved, edge.Arrow = course.From, course.To, placed.Edges[i].Points, placed.Edges[i].Curved, true
	}
	return &diagram.Scene{Boxes: n.Boxes, Edges: n.Edges}, nil
}

// ListBlock is a box of a control-flow graph, with a row for each thing in it.
type ListBlock struct {
	Key   diagram.Key
	Style diagram.Style
	Title diagram.Line
	Rows  []diagram.Box
}

// BlockNetwork is a network of ListBlocks.
type BlockNetwork struct {
	Network
	Blocks []ListBlock
}

// AddBlock adds a box that is big enough for the block's rows.
func (n *BlockNetwork) AddBlock(block ListBlock) {
	lines := []diagram.Line{block.Title}
	for _, row := range block.Rows {
		lines = append(lines, row.Lines[0])
	}
	size := diagram.Measure(lines...)
	if len(block.Rows) > 0 {
		size.W, size.H = size.W+6, size.H+4
	}
	n.Blocks = append(n.Blocks, block)
	n.AddBox(diagram.Box{Key: block.Key, Style: block.Style, Backdrop: len(block.Rows) > 0, Lines: lines[:1]}, size)
}

// Arrange lays the blocks out, and puts their rows in them.
func (n *BlockNetwork) Arrange(ctx context.Context) (*diagram.Scene, error) {
	scene, err := n.Network.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	for i, block := range n.Blocks {
		frame := scene.Boxes[i].Rect
		for j, row := range block.Rows {
			row.Rect = diagram.Rect{X: frame.X + 3, Y: frame.Y + float32(j+1)*diagram.LineHeight + diagram.PaddingY + 3, W: frame.W - 6, H: diagram.LineHeight}
			scene.Boxes = append(scene.Boxes, row)
		}
	}
	return scene, nil
}
