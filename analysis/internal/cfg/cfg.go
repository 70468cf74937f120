// Package cfg searches a control-flow graph depth first, and finds its dominators. Blocks are numbered from 0.
package cfg

import "slices"

// none stands for no block, as Unknown does in the models.
const none = -1

// Search is a depth-first search. Code that one start doesn't reach forms trees of its own.
type Search[B int | int32] struct {
	// Predecessors leaves out the edges into earlier trees: a dead path into a loop doesn't make that irreducible.
	Predecessors [][]B
	// Preorder is the blocks as the search met them, and Order is each tree's in reverse postorder.
	Preorder, Order []B
	// Finished gives each block's place in the postorder. Every edge but a back edge leads to a lower one.
	Finished []int

	successors [][]B
	tree       ranges
}

// ranges numbers a forest so that a subtree is a range.
type ranges struct{ first, last []int }

func (r ranges) holds(a, b int) bool { return r.first[a] <= r.first[b] && r.first[b] <= r.last[a] }

// NewSearch searches from some blocks, in order.
func NewSearch[B int | int32](successors [][]B, starts ...B) *Search[B] {
	n := len(successors)
	s := &Search[B]{Predecessors: make([][]B, n), Finished: make([]int, n), successors: successors,
		tree: ranges{slices.Repeat([]int{none}, n), slices.Repeat([]int{none - 1}, n)}}
	for _, b := range starts {
		s.addTree(b)
	}
	return s
}

// Complete goes on from each block that has not been reached.
func (s *Search[B]) Complete() *Search[B] {
	for b := range s.successors {
		s.addTree(B(b))
	}
	return s
}

func (s *Search[B]) addTree(start B) {
	if done := len(s.Order); s.tree.first[start] == none {
		s.visit(start, done)
		slices.Reverse(s.Order[done:])
	}
}

func (s *Search[B]) visit(b B, treeStart int) {
	s.tree.first[b], s.Preorder = len(s.Preorder), append(s.Preorder, b)
	for _, next := range s.successors[b] {
		if s.tree.first[next] == none {
			s.visit(next, treeStart)
		}
		if s.tree.first[next] >= treeStart {
			s.Predecessors[next] = append(s.Predecessors[next], b)
		}
	}
	s.tree.last[b], s.Finished[b], s.Order = len(s.Preorder)-1, len(s.Order), append(s.Order, b)
}

// IsAncestor reports whether b is a or lies below it in the search, so that an edge from b to a closes a loop.
func (s *Search[B]) IsAncestor(a, b B) bool { return s.tree.holds(int(a), int(b)) }

// Dominators is the dominator tree of a complete Search.
type Dominators[B int | int32] struct {
	*Search[B]
	// Idom gives each block's immediate dominator, or -1, and Depth the number of those above it.
	Idom  []B
	Depth []int

	dominated ranges
}

// Dominators iterates to a fixed point, as Cooper, Harvey and Kennedy do.
func (s *Search[B]) Dominators() *Dominators[B] {
	d := &Dominators[B]{Search: s, Idom: slices.Repeat([]B{none}, len(s.Order))}
	meet := func(a, b B) B {
		for a != b {
			if s.Finished[a] > s.Finished[b] {
				a, b = b, a
			}
			a = d.Idom[a]
		}
		return a
	}
	for pass, changed := 0, true; changed; pass++ {
		changed = false
		for _, b := range s.Order {
			// A tree's first block has only back edges, and no dominator.
			if !slices.ContainsFunc(s.Predecessors[b], func(p B) bool { return s.Finished[p] > s.Finished[b] }) {
				continue
			}
			idom := B(none)
			for _, p := range s.Predecessors[b] {
				switch {
				case pass == 0 && s.Finished[p] <= s.Finished[b]:
				case idom == none:
					idom = p
				default:
					idom = meet(idom, p)
				}
			}
			changed, d.Idom[b] = changed || idom != d.Idom[b], idom
		}
	}
	d.number()
	return d
}

func (d *Dominators[B]) number() {
	n := len(d.Order)
	d.dominated, d.Depth = ranges{make([]int, n), make([]int, n)}, make([]int, n)
	below := make([]int, n)
	for _, b := range slices.Backward(d.Order) {
		if idom := d.Idom[b]; idom != none {
			below[idom] += below[b] + 1
		}
	}
	// A block takes the next free range of its dominator, whose last grows to its full size that way.
	first, last, free := d.dominated.first, d.dominated.last, 0
	for _, b := range d.Order {
		if idom := d.Idom[b]; idom == none {
			first[b], free = free, free+below[b]+1
		} else {
			first[b], d.Depth[b] = last[idom]+1, d.Depth[idom]+1
			last[idom] += below[b] + 1
		}
		last[b] = first[b]
	}
}

// Dominates reports whether every path to b passes a. A block dominates itself.
func (d *Dominators[B]) Dominates(a, b B) bool { return d.dominated.holds(int(a), int(b)) }

// Common returns the nearest block that dominates both, or -1 if they are in different trees.
func (d *Dominators[B]) Common(a, b B) B {
	for a != none && !d.Dominates(a, b) {
		a = d.Idom[a]
	}
	return a
}
