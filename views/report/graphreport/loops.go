package graphreport

import (
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Loops lists the loop tree of the graph with an ir.Phase.Index, each loop as a link to its head.
func Loops(g *ir.Graph, graph int, flow *ir.Flow) []report.Block {
	var blocks report.Page
	for _, loop := range flow.Loops {
		blocks.Add(loopLink(report.Code(words.LoopName(g, loop)), g, graph, loop).Indented(loop.Depth-1),
			report.Prose(LoopFacts(g, loop)).Toned(diagram.Routine).Indented(loop.Depth))
	}
	return report.Section("Loops ("+strconv.Itoa(len(flow.Loops))+")", blocks...)
}

func loopLink(block report.Block, g *ir.Graph, graph int, loop ir.Loop) report.Block {
	if loop.Head == ir.Unknown {
		return block
	}
	return block.Linked(report.At(report.GraphsView, report.Node{Graph: graph, ID: g.Nodes[loop.Head].ID}))
}

// LoopFacts returns "41 nodes, GraphDemo::sum line 16". The place is the head's.
func LoopFacts(g *ir.Graph, loop ir.Loop) string {
	text := words.Count(len(loop.Nodes), "node")
	if loop.Head != ir.Unknown && len(g.Nodes[loop.Head].Frames) > 0 {
		text += ", " + frameText(g.Nodes[loop.Head].Frames[0])
	}
	return text
}

// placeBlocks says which block and loops a node is in. The head of a loop has the whole tree, to go on from.
func placeBlocks(g *ir.Graph, graph int, node int32) []report.Block {
	flow := g.Flow()
	var blocks report.Page
	if b := flow.BlockOf[node]; b != ir.Unknown {
		name := "B" + flow.Blocks[b].Name
		if flow.Inferred {
			name += " (inferred)"
		}
		blocks.Add(report.Field("Block", name))
	}
	if slices.ContainsFunc(flow.Loops, func(loop ir.Loop) bool { return loop.Head == node }) {
		return append(blocks, Loops(g, graph, flow)...)
	}
	for l := flow.LoopOf[node]; l != ir.Unknown; l = flow.Loops[l].Parent {
		blocks.Add(loopLink(report.Field("In", words.LoopName(g, flow.Loops[l])), g, graph, flow.Loops[l]))
	}
	return blocks
}
