package asm

import "slices"

// loopFinder searches blocks depth first. An edge to a block whose search is under way closes a loop, wherever the
// two lie in memory: a slow path that jumps back up to rejoin the main one is no loop.
type loopFinder struct {
	blocks []Block
	// entered and left are by block: the clock at the start and the end of its search, or 0.
	entered, left []int
	clock         int
	// latches holds the sources of the back edges to each loop's head.
	latches map[int][]int
	// predecessors is by block, and is nil if there is no loop.
	predecessors [][]int
}

// markLoops sets Back and LoopDepth.
func markLoops(blocks []Block) {
	f := findLoops(blocks)
	for head, latches := range f.latches {
		for _, latch := range latches {
			for i := range blocks[latch].Successors {
				s := &blocks[latch].Successors[i]
				s.Back = s.Back || s.Block == head
			}
		}
		for _, b := range f.body(head) {
			blocks[b].LoopDepth++
		}
	}
}

func findLoops(blocks []Block) *loopFinder {
	f := &loopFinder{blocks: blocks, entered: make([]int, len(blocks)), left: make([]int, len(blocks)), latches: map[int][]int{}}
	for b := range blocks {
		if f.entered[b] == 0 {
			f.search(b)
		}
	}
	if len(f.latches) == 0 {
		return f
	}
	f.predecessors = make([][]int, len(blocks))
	for from, b := range blocks {
		for _, s := range b.Successors {
			f.predecessors[s.Block] = append(f.predecessors[s.Block], from)
		}
	}
	return f
}

func (f *loopFinder) search(from int) {
	f.clock++
	f.entered[from] = f.clock
	for _, s := range f.blocks[from].Successors {
		switch {
		case f.entered[s.Block] == 0:
			f.search(s.Block)
		case f.left[s.Block] == 0:
			f.latches[s.Block] = append(f.latches[s.Block], from)
		}
	}
	f.clock++
	f.left[from] = f.clock
}

// inFlowOrder compares blocks so that every edge but a back edge leads to a greater one.
func (f *loopFinder) inFlowOrder(a, b int) int { return f.left[b] - f.left[a] }

// body returns a loop's head, and each block that leads to a latch and lies below the head in the search. Without the
// second test, a loop with two entries would include every block before it.
func (f *loopFinder) body(head int) []int {
	body, inside := []int{head}, map[int]bool{head: true}
	for pending := slices.Clone(f.latches[head]); len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !inside[b] && f.entered[head] < f.entered[b] && f.entered[b] < f.left[head] {
			body, inside[b] = append(body, b), true
			pending = append(pending, f.predecessors[b]...)
		}
	}
	return body
}
