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
	// Layout, if set, takes the place of layout.Auto.
	Layout func(context.Context, layout.Graph) (layout.Result, error)
	// groups holds the look of each of the Graph's groups.
	groups []diagram.Box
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

// AddGroup adds a rectangle that is drawn around the boxes put in it, with the box's lines as its title, and returns
// its index. The parent is an earlier group or layout.NoGroup.
func (n *Network) AddGroup(box diagram.Box, parent int) int {
	box.Backdrop = true
	n.groups = append(n.groups, box)
	n.Graph.Groups = append(n.Graph.Groups, layout.Group{Parent: parent, Title: diagram.Measure(box.Lines...)})
	return len(n.groups) - 1
}

// PutIn makes a group the innermost one of a box. It does nothing for layout.NoGroup.
func (n *Network) PutIn(group, box int) {
	if group != layout.NoGroup {
		n.Graph.Groups[group].Nodes = append(n.Graph.Groups[group].Nodes, box)
	}
}

// Arrange lays the network out. The Scene's boxes start with the groups that hold anything, which lie behind the rest.
func (n *Network) Arrange(ctx context.Context) (*diagram.Scene, error) {
	arrange := n.Layout
	if arrange == nil {
		arrange = layout.Auto
	}
	placed, err := arrange(ctx, n.Graph)
	if err != nil {
		return nil, err
	}
	var groups []diagram.Box
	for i, group := range n.groups {
		if group.Rect = placed.Groups[i]; group.Rect.W > 0 {
			groups = append(groups, group)
		}
	}
	for i := range n.Boxes {
		n.Boxes[i].Rect = placed.Nodes[i]
	}
	for i, course := range n.Graph.Edges {
		edge := &n.Edges[i]
		edge.From, edge.To = len(groups)+course.From, len(groups)+course.To
		edge.Points, edge.Curved, edge.Arrow = placed.Edges[i].Points, placed.Edges[i].Curved, true
	}
	return &diagram.Scene{Boxes: append(groups, n.Boxes...), Edges: n.Edges}, nil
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

// AddBlock adds a box that is big enough for the block's rows, and returns its index.
func (n *BlockNetwork) AddBlock(block ListBlock) int {
	lines := []diagram.Line{block.Title}
	for _, row := range block.Rows {
		lines = append(lines, row.Lines[0])
	}
	size := diagram.Measure(lines...)
	if len(block.Rows) > 0 {
		size.W, size.H = size.W+6, size.H+4
	}
	n.Blocks = append(n.Blocks, block)
	return n.AddBox(diagram.Box{Key: block.Key, Style: block.Style, Backdrop: len(block.Rows) > 0, Lines: lines[:1]}, size)
}

// Arrange lays the blocks out, and puts their rows in them.
func (n *BlockNetwork) Arrange(ctx context.Context) (*diagram.Scene, error) {
	scene, err := n.Network.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	for i, block := range n.Blocks {
		frame := n.Boxes[i].Rect
		for j, row := range block.Rows {
			row.Rect = diagram.Rect{X: frame.X + 3, Y: frame.Y + float32(j+1)*diagram.LineHeight + diagram.PaddingY + 3, W: frame.W - 6, H: diagram.LineHeight}
			scene.Add(row)
		}
	}
	return scene, nil
}
