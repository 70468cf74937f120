package ir

import "slices"

// Loop is a cycle of control. A path that only leaves it, as to a trap, is no part of it.
type Loop struct {
	// Head is the node at which the back edges arrive, or Unknown if none of the loop's blocks has a node.
	Head int32
	// Parent indexes Flow.Loops, or is Unknown. Depth is 1 for an outermost loop.
	Parent int32
	Depth  int
	// Kind is the head's LoopKind.
	Kind string
	// Irreducible is set if the loop can be entered elsewhere too. Head is then one of its entries.
	Irreducible bool
	// Blocks starts with the head's. It and Nodes include those of the loops inside.
	Blocks, Nodes []int32
}

// findLoops builds the loop tree by Havlak's method: from the inside out, a head takes the blocks below it in the
// search that lead back to it, and then stands for them.
func (f *Flow) findLoops() {
	t, n := f.tree, len(f.Blocks)
	headOf, standsFor := unknowns(n), unknowns(n)
	isHead, irreducible := make([]bool, n), make([]bool, n)
	var outermost func(b int32) int32
	outermost = func(b int32) int32 {
		if standsFor[b] == Unknown {
			return b
		}
		standsFor[b] = outermost(standsFor[b])
		return standsFor[b]
	}
	entries := make([][]int32, n) // the blocks that lead into a block, or into the loop that it stands for
	for _, head := range slices.Backward(t.Preorder) {
		var work []int32
		for _, p := range t.Predecessors[head] {
			if t.IsAncestor(head, p) {
				isHead[head], work = true, append(work, p)
			} else {
				entries[head] = append(entries[head], p)
			}
		}
		for len(work) > 0 {
			from := work[len(work)-1]
			work = work[:len(work)-1]
			if !t.IsAncestor(head, from) {
				irreducible[head], entries[head] = true, append(entries[head], from)
			} else if b := outermost(from); b != head {
				headOf[b], standsFor[b], work = head, head, append(work, entries[b]...)
			}
		}
	}
	inner := map[int32][]int32{}
	for _, b := range t.Order {
		inner[headOf[b]] = append(inner[headOf[b]], b)
	}
	f.LoopOfBlock = unknowns(n)
	var add func(head, loop int32, depth int)
	add = func(head, loop int32, depth int) {
		for _, b := range inner[head] {
			if f.LoopOfBlock[b] = loop; isHead[b] {
				f.LoopOfBlock[b] = int32(len(f.Loops))
				f.Loops = append(f.Loops, Loop{Head: Unknown, Parent: loop, Depth: depth, Irreducible: irreducible[b]})
				add(b, f.LoopOfBlock[b], depth+1)
			}
		}
	}
	add(Unknown, Unknown, 1)
	for _, b := range t.Order {
		for l := f.LoopOfBlock[b]; l != Unknown; l = f.Loops[l].Parent {
			f.Loops[l].Blocks = append(f.Loops[l].Blocks, b)
		}
	}
}

// fillLoops gives the loops their nodes, from the block that each node has or would have.
func (f *Flow) fillLoops(g *Graph, places []int32) {
	f.LoopOf = unknowns(len(places))
	for node, b := range places {
		if b == Unknown {
			continue
		}
		f.LoopOf[node] = f.LoopOfBlock[b]
		for l := f.LoopOf[node]; l != Unknown; l = f.Loops[l].Parent {
			f.Loops[l].Nodes = append(f.Loops[l].Nodes, int32(node))
		}
	}
	for l := range f.Loops {
		loop := &f.Loops[l]
		if i := slices.IndexFunc(loop.Blocks, func(b int32) bool { return len(f.Blocks[b].Nodes) > 0 }); i >= 0 {
			nodes := f.Blocks[loop.Blocks[i]].Nodes
			loop.Head = nodes[max(0, slices.IndexFunc(nodes, func(n int32) bool { return g.Nodes[n].IsRegion() }))]
			loop.Kind = g.Nodes[loop.Head].LoopKind
		}
	}
}

func (f *Flow) loopDepth(block int32) int {
	if l := f.LoopOfBlock[block]; l != Unknown {
		return f.Loops[l].Depth
	}
	return 0
}
