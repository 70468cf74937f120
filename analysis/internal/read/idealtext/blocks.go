package idealtext

import (
	"bytes"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/c2"
)

// addToBlock puts the latest node in the latest block.
//
// The final code has no lines for the projections of a branch, nor for a jump that falls through. These lead to the
// next block, and show only as users of the node before them.
func (b *builder) addToBlock(line *nodeLine) {
	block := int32(len(b.graph.Blocks) - 1)
	b.graph.Blocks[block].Nodes = append(b.graph.Blocks[block].Nodes, b.place[line.key])
	b.blockOf[line.key] = block
	for word := range bytes.FieldsSeq(line.users) {
		user, ok := parseKey(word)
		if _, listed := b.place[user]; ok && !listed {
			b.blockOf[user] = block
		}
	}
}

// addSuccessors joins the blocks by the inputs of their heads. As in C2, block 0 is the root: it leads to the entry,
// and every exit leads to it.
func (b *builder) addSuccessors() {
	blocks := b.graph.Blocks
	hasRoot := len(blocks) > 0 && blocks[0].Name == "0"
	join := func(from int32, to int) {
		if !slices.Contains(blocks[from].Successors, int32(to)) {
			blocks[from].Successors = append(blocks[from].Successors, int32(to))
		}
	}
	for i, block := range blocks {
		if hasRoot && i == 1 {
			join(0, i)
		}
		if len(block.Nodes) == 0 {
			continue
		}
		if last := b.graph.Nodes[block.Nodes[len(block.Nodes)-1]].Name; hasRoot && (c2.IsReturn(last) || c2.IsAbruptExit(last)) {
			join(int32(i), 0)
		}
		for _, node := range block.Nodes {
			if !c2.IsRegion(b.graph.Nodes[node].Name) {
				continue
			}
			for _, in := range b.inputs[node] {
				if from, known := b.blockOf[in.key]; known && in.slot > 0 {
					join(from, i)
				}
			}
		}
	}
}
