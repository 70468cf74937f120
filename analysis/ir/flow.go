package ir

import (
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/cfg"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Flow is a graph's blocks and loops, in any phase. A place that doesn't exist is Unknown.
type Flow struct {
	// Blocks is the graph's own if it has any, and is empty for a graph without control flow.
	Blocks []Block
	// Inferred is set where the blocks were built from the control nodes, and the other nodes placed by a schedule.
	// Such a block lists definitions before their users, which need not be the order that the compiler will choose.
	Inferred bool
	// BlockOf gives each node's place in Blocks.
	BlockOf []int32
	// Loops has each loop before those inside it.
	Loops []Loop
	// LoopOf and LoopOfBlock give the innermost loop of each node and block. A node that the compiler's blocks leave
	// out can still be in a loop.
	LoopOf, LoopOfBlock []int32

	root int32
	tree *cfg.Dominators[int32]
}

// Flow returns the graph's blocks and loops, computed afresh. Those of a Difference's graph follow the later graph.
func (g *Graph) Flow() *Flow {
	f := &Flow{Blocks: g.Blocks, BlockOf: unknowns(len(g.Nodes)), root: g.RootBlock()}
	if len(g.Blocks) == 0 {
		f.Blocks = g.controlBlocks()
		f.Inferred = len(f.Blocks) > 0
	}
	for b, block := range f.Blocks {
		for _, node := range block.Nodes {
			f.BlockOf[node] = int32(b)
		}
	}
	f.tree = searchBlocks(f.Blocks, f.root).Dominators()
	f.findLoops()
	places := g.schedule(f)
	if f.Inferred {
		g.fillBlocks(f.Blocks, places)
		f.BlockOf = places
	}
	f.fillLoops(g, places)
	return f
}

// Dominates reports whether every path to block b passes block a. A block dominates itself.
func (f *Flow) Dominates(a, b int32) bool { return f.tree.Dominates(a, b) }

// IsBackEdge reports whether the edge from a block to its successor closes a loop.
func (f *Flow) IsBackEdge(from, to int32) bool { return to != f.root && f.tree.IsAncestor(to, from) }

// searchBlocks starts at the root block, if there is one, and leaves out the edges that lead from the exits back to it.
func searchBlocks(blocks []Block, root int32) *cfg.Search[int32] {
	successors := lists.Map(blocks, func(b Block) []int32 { return lists.Filter(b.Successors, func(to int32) bool { return to != root }) })
	if root == Unknown {
		return cfg.NewSearch(successors).Complete()
	}
	return cfg.NewSearch(successors, root).Complete()
}

func unknowns(n int) []int32 { return slices.Repeat([]int32{Unknown}, n) }

// follows reports whether an edge counts for the flow: a Difference also has those that were moved elsewhere.
func (g *Graph) follows(edge int32) bool {
	e := g.Edges[edge]
	return e.From != e.To && (g.moved == nil || !g.moved[edge])
}

// controlBlocks cuts the paths of control into blocks, which hold only the control nodes as yet. They are in reverse
// postorder, with unreachable ones last.
func (g *Graph) controlBlocks() []Block {
	next, entries := make([][]int32, len(g.Nodes)), make([]int32, len(g.Nodes))
	isHead, onPath := make(NodeSet, len(g.Nodes)), make(NodeSet, len(g.Nodes))
	for i, carries := range g.ControlEdges() {
		if e := g.Edges[i]; carries && g.follows(int32(i)) {
			next[e.From] = append(next[e.From], e.To)
			entries[e.To]++
			onPath[e.From], onPath[e.To] = true, true
		}
	}
	for node, successors := range next {
		isHead[node] = isHead[node] || onPath[node] && (entries[node] != 1 || g.Nodes[node].IsRegion())
		for _, successor := range successors {
			isHead[successor] = isHead[successor] || len(successors) > 1
		}
	}
	// The start goes first. Dead code has no way in either, but has no parameters.
	var starts, dead, others []int32
	for node := range int32(len(g.Nodes)) {
		switch {
		case !isHead[node]:
		case entries[node] > 0:
			others = append(others, node)
		case slices.ContainsFunc(g.Nodes[node].Out, func(e int32) bool { return g.Nodes[g.Edges[e].To].role() == Parameter }):
			starts = append(starts, node)
		default:
			dead = append(dead, node)
		}
	}
	heads, blockOf := slices.Concat(starts, dead, others), make([]int32, len(g.Nodes))
	for b, head := range heads {
		blockOf[head] = int32(b)
	}
	blocks := make([]Block, len(heads))
	for b, node := range heads {
		block := &blocks[b]
		for block.Nodes = []int32{node}; len(next[node]) == 1 && !isHead[next[node][0]]; {
			node = next[node][0]
			block.Nodes = append(block.Nodes, node)
		}
		for _, head := range next[node] {
			block.Successors = append(block.Successors, blockOf[head])
		}
		block.Successors = slices.Compact(block.Successors)
	}
	return inOrder(blocks, searchBlocks(blocks, Unknown).Order)
}

// inOrder sorts blocks, and numbers them from 1.
func inOrder(blocks []Block, order []int32) []Block {
	sorted, place := make([]Block, len(blocks)), make([]int32, len(blocks))
	for to, from := range order {
		sorted[to], place[from] = blocks[from], int32(to)
		sorted[to].Name = strconv.Itoa(to + 1)
	}
	for _, block := range sorted {
		for i, successor := range block.Successors {
			block.Successors[i] = place[successor]
		}
	}
	return sorted
}
