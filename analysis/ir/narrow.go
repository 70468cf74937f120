package ir

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/cfg"
)

// NodeSet says of each of a graph's nodes whether it is in.
type NodeSet []bool

// Direction is the edges along which a neighbourhood grows.
type Direction uint8

// The directions.
const (
	Both Direction = iota
	Inputs
	Outputs
	ControlOnly
)

// ControlEdges says of each edge whether control flows along it. Pinning a value below a test is not such a flow.
// It follows the control inputs back from the exits and the nodes of the Control category.
func (g *Graph) ControlEdges() []bool {
	carries, seen := make([]bool, len(g.Edges)), make(NodeSet, len(g.Nodes))
	work := g.Find(func(n *Node) bool { return n.Category == Control || n.IsExit() })
	for len(work) > 0 {
		node := work[len(work)-1]
		if work = work[:len(work)-1]; seen[node] || g.Nodes[node].IsRoot() {
			continue
		}
		seen[node] = true
		for _, e := range g.Nodes[node].In {
			if edge := g.Edges[e]; g.isControlInput(edge) {
				carries[e], work = true, append(work, edge.From)
			}
		}
	}
	return carries
}

// ControlFlow returns the nodes through which control flows.
func (g *Graph) ControlFlow() NodeSet {
	set := make(NodeSet, len(g.Nodes))
	for e, carries := range g.ControlEdges() {
		if carries {
			set[g.Edges[e].From], set[g.Edges[e].To] = true, true
		}
	}
	return set
}

// Around returns some nodes, and those that are at most depth edges from them. It doesn't go on through the root
// or top, which are next to nearly everything.
func (g *Graph) Around(seeds []int32, depth int, direction Direction) NodeSet {
	set := make(NodeSet, len(g.Nodes))
	for _, seed := range seeds {
		set[seed] = true
	}
	var control []bool
	if direction == ControlOnly {
		control = g.ControlEdges()
	}
	for frontier := seeds; depth > 0 && len(frontier) > 0; depth-- {
		var next []int32
		reach := func(e, node int32) {
			if !set[node] && (direction != ControlOnly || control[e]) {
				set[node] = true
				if !g.Nodes[node].IsRoot() && !g.Nodes[node].IsTop() {
					next = append(next, node)
				}
			}
		}
		for _, node := range frontier {
			for _, e := range g.Nodes[node].In {
				if direction != Outputs {
					reach(e, g.Edges[e].From)
				}
			}
			for _, e := range g.Nodes[node].Out {
				if direction != Inputs {
					reach(e, g.Edges[e].To)
				}
			}
		}
		frontier = next
	}
	return set
}

// SidePaths returns the nodes that serve only uncommon traps and exceptions: the control flow that can't reach a
// return, and the values that nothing else uses. A method that never returns has none.
func (g *Graph) SidePaths() NodeSet {
	control, needed := g.ControlFlow(), make(NodeSet, len(g.Nodes))
	work := g.Find(func(n *Node) bool { return n.role() == Return })
	for _, node := range work {
		needed[node] = true
	}
	side := make(NodeSet, len(g.Nodes))
	if len(work) == 0 {
		return side
	}
	for len(work) > 0 {
		node := work[len(work)-1]
		work = work[:len(work)-1]
		for _, e := range g.Nodes[node].In {
			if from := g.Edges[e].From; !needed[from] && !g.Nodes[node].IsRoot() {
				needed[from], work = true, append(work, from)
			}
		}
	}
	for i := range side {
		// An unused value is on no path, and stays.
		side[i] = !needed[i] && (control[i] || len(g.Nodes[i].Out) > 0) && !g.Nodes[i].IsRoot()
	}
	return side
}

// BackEdges says of each edge whether it closes a loop: at the loop's head, or at one of the head's Phis.
func (g *Graph) BackEdges() []bool {
	if g.back != nil {
		return slices.Clone(g.back)
	}
	back, control := make([]bool, len(g.Edges)), g.ControlEdges()
	successors := make([][]int32, len(g.Nodes))
	for e, edge := range g.Edges {
		if control[e] {
			successors[edge.From] = append(successors[edge.From], edge.To)
		}
	}
	search := cfg.NewSearch(successors, g.Find(func(n *Node) bool { return !slices.ContainsFunc(n.In, func(e int32) bool { return control[e] }) })...)
	for e, edge := range g.Edges {
		if !control[e] || !search.IsAncestor(edge.To, edge.From) {
			continue
		}
		back[e] = true
		for _, use := range g.Nodes[edge.To].Out {
			if phi := &g.Nodes[g.Edges[use].To]; phi.role() == Phi && g.Edges[use].Slot == 0 {
				for _, in := range phi.In {
					back[in] = back[in] || g.Edges[in].Slot == edge.Slot
				}
			}
		}
	}
	return back
}

// RootBlock returns the block that precedes the start and follows every exit, or Unknown.
func (g *Graph) RootBlock() int32 {
	return int32(slices.IndexFunc(g.Blocks, g.isRootBlock))
}

// BlockBackEdges returns the pairs of a block and its successor that close a loop.
func (g *Graph) BlockBackEdges() map[[2]int32]bool {
	back, search := map[[2]int32]bool{}, searchBlocks(g.Blocks, g.RootBlock())
	for to := range int32(len(g.Blocks)) {
		for _, from := range search.Predecessors[to] {
			if search.IsAncestor(to, from) {
				back[[2]int32{from, to}] = true
			}
		}
	}
	return back
}
