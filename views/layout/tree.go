// Package layout finds the positions for a Scene: a tidy tree, an icicle, a treemap, or a directed graph in layers.
// It is part of the Hotlens program, not of its public interface.
package layout

import "github.com/hotlens/hotlens/views/diagram"

// TreeNode is a box of a tree.
type TreeNode struct {
	Size diagram.Size
	// Parent is the index of an earlier node, or -1 for the root, which is node 0.
	Parent int
}

// Tree lays a tree out from left to right, in linear time, and returns a rectangle for each node. Nodes of one depth
// share a left side, siblings keep their order, and a parent is midway between its first and last child. gap.W
// separates the columns and gap.H the boxes of a column. The picture's top left corner is at the origin.
func Tree(nodes []TreeNode, gap diagram.Size) []diagram.Rect {
	if len(nodes) == 0 {
		return nil
	}
	lefts := columnLefts(nodes, gap.W)
	middles := offsetsFromParents(nodes, float64(gap.H))
	top := 0.0
	for i, node := range nodes {
		if i > 0 {
			middles[i] += middles[node.Parent]
		}
		top = min(top, middles[i]-float64(node.Size.H)/2)
	}
	rects := make([]diagram.Rect, len(nodes))
	for i, node := range nodes {
		y := middles[i] - float64(node.Size.H)/2 - top
		rects[i] = diagram.Rect{X: lefts[i], Y: float32(y), W: node.Size.W, H: node.Size.H}
	}
	return rects
}

// columnLefts returns each node's x, with a column as wide as its widest box.
func columnLefts(nodes []TreeNode, gap float32) []float32 {
	depths := make([]int, len(nodes))
	var widths []float32
	for i, node := range nodes {
		if i > 0 {
			depths[i] = depths[node.Parent] + 1
		}
		if depths[i] == len(widths) {
			widths = append(widths, 0)
		}
		widths[depths[i]] = max(widths[depths[i]], node.Size.W)
	}
	columns := make([]float32, len(widths))
	for depth := 1; depth < len(columns); depth++ {
		columns[depth] = columns[depth-1] + widths[depth-1] + gap
	}
	lefts := make([]float32, len(nodes))
	for i, depth := range depths {
		lefts[i] = columns[depth]
	}
	return lefts
}

// offsetsFromParents returns how far each node's middle lies below its parent's.
func offsetsFromParents(nodes []TreeNode, gap float64) []float64 {
	// The root is nobody's child, so 0 ends a list of siblings.
	first, next := make([]int, len(nodes)), make([]int, len(nodes))
	offsets := make([]float64, len(nodes))
	contours := make([]contour, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		var subtree contour
		var last float64
		for child := first[i]; child != 0; child = next[child] {
			last = subtree.stack(contours[child], gap)
			offsets[child], contours[child] = last, contour{}
		}
		for child := first[i]; child != 0; child = next[child] {
			offsets[child] -= last / 2
		}
		subtree.shift -= last / 2
		subtree.addRoot(float64(nodes[i].Size.H))
		contours[i] = subtree
		if i > 0 {
			parent := nodes[i].Parent
			next[i], first[parent] = first[parent], i
		}
	}
	return offsets
}

// contour is the outline of a subtree, or of a row of sibling subtrees.
type contour struct {
	// levels has the deepest level first, so that a root is added by appending.
	levels []extent
	// shift applies to every level, so that a contour is moved in constant time.
	shift float64
}

type extent struct{ top, bottom float64 }

func (c *contour) addRoot(height float64) {
	c.levels = append(c.levels, extent{-height/2 - c.shift, height/2 - c.shift})
}

// stack puts lower under c, as close as gap allows, makes c the outline of both and returns how far lower was moved.
// It visits only the levels that the two share, which is what keeps the whole layout linear.
func (c *contour) stack(lower contour, gap float64) float64 {
	upper := *c
	shared := min(len(upper.levels), len(lower.levels))
	above, below := upper.levels[len(upper.levels)-shared:], lower.levels[len(lower.levels)-shared:]
	moved := 0.0
	for i := range shared {
		moved = max(moved, above[i].bottom+upper.shift+gap-below[i].top-lower.shift)
	}
	lower.shift += moved
	if len(lower.levels) > len(upper.levels) {
		*c = lower
	}
	merged := c.levels[len(c.levels)-shared:]
	for i := range shared {
		merged[i] = extent{above[i].top + upper.shift - c.shift, below[i].bottom + lower.shift - c.shift}
	}
	return moved
}
