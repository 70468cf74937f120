package asm

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/cfg"
	"github.com/hotlens/hotlens/analysis/lists"
)

// loopFinder searches blocks depth first. An edge to a block whose search is under way closes a loop, wherever the
// two lie in memory: a slow path that jumps back up to rejoin the main one is no loop.
type loopFinder struct {
	search *cfg.Search[int]
	// latches holds the sources of the back edges to each loop's head.
	latches map[int][]int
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
	successors := lists.Map(blocks, func(b Block) []int { return lists.Map(b.Successors, func(s Successor) int { return s.Block }) })
	f := &loopFinder{cfg.NewSearch(successors).Complete(), map[int][]int{}}
	for from := range blocks {
		for _, to := range successors[from] {
			if f.search.IsAncestor(to, from) {
				f.latches[to] = append(f.latches[to], from)
			}
		}
	}
	return f
}

// inFlowOrder compares blocks so that every edge but a back edge leads to a greater one.
func (f *loopFinder) inFlowOrder(a, b int) int { return f.search.Finished[b] - f.search.Finished[a] }

// body returns a loop's head, and each block that leads to a latch and lies below the head in the search. Without the
// second test, a loop with two entries would include every block before it.
func (f *loopFinder) body(head int) []int {
	body, inside := []int{head}, map[int]bool{head: true}
	for pending := slices.Clone(f.latches[head]); len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !inside[b] && f.search.IsAncestor(head, b) {
			body, inside[b] = append(body, b), true
			pending = append(pending, f.search.Predecessors[b]...)
		}
	}
	return body
}
