package ir

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/internal/c2"
	"github.com/hotlens/hotlens/analysis/internal/dialect"
)

// A graph that a program builds itself has no roles and no dialect. It is taken to be C2's, and read by its names.
// This file does that, and the graphs of the readers don't need it.

// Link sorts the nodes and edges, and fills in what follows from them: each node's In, Out and Block. Before the call,
// edges and blocks refer to nodes by their place in the unsorted list.
//
// Deprecated: Link was meant for Hotlens's own readers. Phase.Load returns a linked graph.
func (g *Graph) Link() { g.Finish(nil) }

// InferCategories gives every node the category that C2 would, for dumps that state none. Call it after Link.
//
// Deprecated: InferCategories was meant for Hotlens's own readers. Phase.Load returns a graph with categories.
func InferCategories(g *Graph) {
	categories := c2.Categories{}
	for i := range g.Nodes {
		n, input := &g.Nodes[i], ""
		if len(n.In) > 0 {
			input = g.Nodes[g.Edges[n.In[0]].From].Name
		}
		n.Category, n.CategoryInferred = Category(categories.Of(n.Name, n.Spec, input)), true
	}
}

func (g *Graph) conventions() *dialect.Dialect { return cmp.Or(g.Dialect, c2.Dialect) }

func (n *Node) role() Role {
	switch {
	case n.Role != NoRole:
		return n.Role
	case n.Name == c2.Root:
		return Root
	case n.Name == c2.Top:
		return Top
	case n.Name == c2.Phi:
		return Phi
	case c2.IsReturn(n.Name):
		return Return
	case c2.IsAbruptExit(n.Name):
		return AbruptExit
	case c2.IsRegion(n.Name):
		return Merge
	}
	return Operation
}

func (g *Graph) isRootBlock(b Block) bool {
	return b.Root || g.Dialect == nil && c2.IsRootBlock(b.Name)
}

func (g *Graph) isControlInput(e Edge) bool {
	if g.Dialect != nil {
		return e.ControlInput
	}
	return e.From != e.To && !e.Precedence && c2.IsControlInput(g.Nodes[e.To].Name, e.Slot, g.Nodes[e.From].Name)
}
