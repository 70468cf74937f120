package ir

import "slices"

// ancestry numbers a forest so that a subtree is a range.
type ancestry struct{ first, last []int32 }

// holds reports whether b is a or lies below it.
func (t ancestry) holds(a, b int32) bool { return t.first[a] <= t.first[b] && t.first[b] <= t.last[a] }

// blockTree is a depth-first search of blocks, and their dominators. Code that the start doesn't reach forms trees of
// its own, whose edges into earlier trees are left out: a dead path into a loop doesn't make that irreducible.
type blockTree struct {
	// root is the block that follows every exit, whose edges in are left out too.
	root         int32
	predecessors [][]int32
	// preorder is the blocks as the search met them, and order is each tree's in reverse postorder.
	preorder, order    []int32
	search, dominators ancestry
	idom, depth        []int32
}

func searchBlocks(blocks []Block, root int32) *blockTree {
	n := len(blocks)
	t := &blockTree{root: root, predecessors: make([][]int32, n), search: ancestry{unknowns(n), unknowns(n)}}
	var visit func(b, treeStart int32)
	visit = func(b, treeStart int32) {
		t.search.first[b], t.preorder = int32(len(t.preorder)), append(t.preorder, b)
		for _, next := range blocks[b].Successors {
			if t.search.first[next] == Unknown {
				visit(next, treeStart)
			}
			if next != root && t.search.first[next] >= treeStart {
				t.predecessors[next] = append(t.predecessors[next], b)
			}
		}
		t.search.last[b], t.order = int32(len(t.preorder)-1), append(t.order, b)
	}
	start := func(b int32) {
		if done := len(t.order); t.search.first[b] == Unknown {
			visit(b, int32(done))
			slices.Reverse(t.order[done:])
		}
	}
	if root != Unknown {
		start(root)
	}
	for b := range int32(n) {
		start(b)
	}
	return t
}

// newBlockTree finds the dominators by iterating to a fixed point, as Cooper, Harvey and Kennedy do.
func newBlockTree(blocks []Block, root int32) *blockTree {
	t, n := searchBlocks(blocks, root), len(blocks)
	rank := make([]int, n)
	for i, b := range t.order {
		rank[b] = i
	}
	t.idom = unknowns(n)
	meet := func(a, b int32) int32 {
		for a != b {
			if rank[a] < rank[b] {
				a, b = b, a
			}
			a = t.idom[a]
		}
		return a
	}
	for pass, changed := 0, true; changed; pass++ {
		changed = false
		for _, b := range t.order {
			idom := int32(Unknown)
			// A tree's first block has only back edges, and no dominator.
			if slices.ContainsFunc(t.predecessors[b], func(p int32) bool { return rank[p] < rank[b] }) {
				for _, p := range t.predecessors[b] {
					switch {
					case pass == 0 && rank[p] >= rank[b]:
					case idom == Unknown:
						idom = p
					default:
						idom = meet(idom, p)
					}
				}
			}
			changed, t.idom[b] = changed || idom != t.idom[b], idom
		}
	}
	t.numberDominators()
	return t
}

func (t *blockTree) numberDominators() {
	n := len(t.order)
	t.dominators, t.depth = ancestry{make([]int32, n), make([]int32, n)}, make([]int32, n)
	below := make([]int32, n)
	for _, b := range slices.Backward(t.order) {
		if idom := t.idom[b]; idom != Unknown {
			below[idom] += below[b] + 1
		}
	}
	// A block takes the next free range of its dominator, whose last grows to its full size that way.
	first, last, free := t.dominators.first, t.dominators.last, int32(0)
	for _, b := range t.order {
		if idom := t.idom[b]; idom == Unknown {
			first[b], free = free, free+below[b]+1
		} else {
			first[b], t.depth[b] = last[idom]+1, t.depth[idom]+1
			last[idom] += below[b] + 1
		}
		last[b] = first[b]
	}
}

// common returns the nearest block that dominates both, or Unknown if they are in different trees.
func (t *blockTree) common(a, b int32) int32 {
	for a != Unknown && !t.dominators.holds(a, b) {
		a = t.idom[a]
	}
	return a
}
