package asm

// loopFinder searches blocks depth first. An edge to a block whose search is under way closes a loop, wherever the
// two lie in memory: a slow path that jumps back up to rejoin the main one is no loop.
type loopFinder struct {
	blocks []Block
	// entered and left are by block: the clock at the start and the end of its search, or 0.
	entered, left []int
	clock         int
	// latches holds the sources of the back edges to each loop's head.
	latches map[int][]int
}

// markLoops sets Back and LoopDepth.
func markLoops(blocks []Block) {
	f := loopFinder{blocks: blocks, entered: make([]int, len(blocks)), left: make([]int, len(blocks)), latches: map[int][]int{}}
	for b := range blocks {
		if f.entered[b] == 0 {
			f.search(b)
		}
	}
	if len(f.latches) == 0 {
		return
	}
	predecessors := make([][]int, len(blocks))
	for from, b := range blocks {
		for _, s := range b.Successors {
			predecessors[s.Block] = append(predecessors[s.Block], from)
		}
	}
	for head := range f.latches {
		f.addLoopDepth(head, predecessors)
	}
}

func (f *loopFinder) search(from int) {
	f.clock++
	f.entered[from] = f.clock
	for i := range f.blocks[from].Successors {
		switch s := &f.blocks[from].Successors[i]; {
		case f.entered[s.Block] == 0:
			f.search(s.Block)
		case f.left[s.Block] == 0:
			s.Back = true
			f.latches[s.Block] = append(f.latches[s.Block], from)
		}
	}
	f.left[from] = f.clock
}

// addLoopDepth adds 1 to the LoopDepth of each block that leads to a latch and lies below the head in the search.
// Without the second test, a loop with two entries would include every block before it.
func (f *loopFinder) addLoopDepth(head int, predecessors [][]int) {
	inside := map[int]bool{head: true}
	f.blocks[head].LoopDepth++
	for pending := f.latches[head]; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !inside[b] && f.entered[head] < f.entered[b] && f.entered[b] <= f.left[head] {
			inside[b] = true
			f.blocks[b].LoopDepth++
			pending = append(pending, predecessors[b]...)
		}
	}
}
