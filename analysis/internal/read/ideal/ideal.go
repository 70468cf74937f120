// Package ideal completes a graph for the two readers of C2's dumps, igv and idealtext.
package ideal

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/c2"
	"github.com/hotlens/hotlens/analysis/ir"
)

// Finish links a graph, and gives each node its role and detail and each edge its kind. It infers the categories too,
// unless the dump states them.
func Finish(g *ir.Graph, categoriesStated bool) {
	g.Finish(c2.Dialect)
	categories := c2.Categories{}
	for i := range g.Nodes {
		n, input := &g.Nodes[i], ""
		if len(n.In) > 0 {
			input = g.Nodes[g.Edges[n.In[0]].From].Name
		}
		if !categoriesStated {
			n.Category, n.CategoryInferred = ir.Category(categories.Of(n.Name, n.Spec, input)), true
		}
		n.Role = roleOf(n, input)
		n.Filler = isFiller(n)
		n.Register = c2.Register(n.Property("reg"))
		if n.Role == ir.Merge {
			n.LoopKind = c2.LoopKind(n.Name, n.Spec)
		}
		n.Detail = c2.Detail(n.Name, n.Spec, n.Role == ir.Constant)
	}
	for i := range g.Edges {
		e := &g.Edges[i]
		from, to := &g.Nodes[e.From], &g.Nodes[e.To]
		e.Kind = kindOf(from, to, e.Precedence)
		e.ControlInput = from != to && !e.Precedence && c2.IsControlInput(to.Name, e.Slot, from.Name)
	}
	for i := range g.Blocks {
		// Until its blocks are ordered, C2 numbers them from 1 and lists the root in the first.
		b := &g.Blocks[i]
		b.Root = c2.IsRootBlock(b.Name) || len(b.Nodes) > 0 && g.Nodes[b.Nodes[0]].IsRoot()
	}
	annotate(g)
}

func roleOf(n *ir.Node, firstInput string) ir.Role {
	switch {
	case n.Name == c2.Root:
		return ir.Root
	case n.Name == c2.Top:
		return ir.Top
	case n.Name == c2.Phi:
		return ir.Phi
	case c2.IsReturn(n.Name):
		return ir.Return
	case c2.IsAbruptExit(n.Name):
		return ir.AbruptExit
	case c2.IsRegion(n.Name):
		return ir.Merge
	case n.Category != ir.Control && len(n.In) == 1 && c2.IsParameter(n.Name, firstInput):
		return ir.Parameter
	case c2.IsProjection(n.Name):
		return ir.Projection
	case n.Category == ir.Data && c2.IsConstant(n.Name):
		return ir.Constant
	}
	return ir.Operation
}

func isFiller(n *ir.Node) bool {
	switch n.Role {
	case ir.Root, ir.Top, ir.Phi, ir.Projection: // the last two carry the I/O state
		return n.Category == ir.Other
	case ir.Parameter:
		return n.Category == ir.Other || c2.IsFrameParameter(n.Spec)
	}
	return false
}

func kindOf(from, to *ir.Node, precedence bool) ir.EdgeKind {
	category := from.Category
	if category == ir.Mixed {
		category = to.Category // each result is of its projection's category
	}
	switch {
	case category == ir.Other && (from.Name == "Binary" || strings.HasSuffix(from.Name, "divmod")):
		return ir.ValueEdge // a pair of values
	case category == ir.Control:
		return ir.ControlEdge
	case category == ir.Memory:
		return ir.MemoryEdge
	case category == ir.Data && !precedence:
		return ir.ValueEdge
	}
	return ir.OtherEdge
}
