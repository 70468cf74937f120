package contract

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/ir"
)

// Block is a block of a graph as its file has it, with that file's names for blocks and nodes.
type Block[B, N comparable] struct {
	Name       B
	Successors []B
	Nodes      []N
}

// PlaceBlocks turns the names into indexes, which place gives for a graph of so many nodes. It leaves out the names
// that stand for nothing, and puts a node in one block at most.
func PlaceBlocks[B, N comparable](written []Block[B, N], nodes int, place func(N) (int32, bool)) (blocks []ir.Block) {
	named := map[B]int32{}
	for i, b := range written {
		named[b.Name] = int32(i)
	}
	taken := make([]bool, nodes)
	for _, b := range written {
		block := ir.Block{Name: fmt.Sprint(b.Name)}
		for _, node := range b.Nodes {
			if i, ok := place(node); ok && !taken[i] {
				block.Nodes, taken[i] = append(block.Nodes, i), true
			}
		}
		for _, name := range b.Successors {
			if i, ok := named[name]; ok {
				block.Successors = append(block.Successors, i)
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}
