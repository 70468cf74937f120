package cli

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/graphreport"
	"github.com/hotlens/hotlens/views/words"
)

func (c *command) printLoopTree(g *ir.Graph, flow *ir.Flow) {
	c.show(report.TableOf(flow.Loops, func(loop ir.Loop) report.Row {
		return report.Row{{Text: strings.Repeat("  ", loop.Depth-1) + words.LoopName(g, loop)},
			{Text: "B" + flow.Blocks[loop.Blocks[0]].Name}, {Text: graphreport.LoopFacts(g, loop), Tone: diagram.Routine}}
	}))
}

func (c *command) printBlocks(g *ir.Graph, flow *ir.Flow) {
	if flow.Inferred {
		c.show(report.Prose("These blocks are not the compiler's. They are inferred from the control nodes, and other nodes are placed by a schedule.").Toned(diagram.Routine))
	}
	c.printLoopTree(g, flow)
	for b, block := range flow.Blocks {
		title := "B" + block.Name
		if len(block.Successors) > 0 {
			title += " -> B" + strings.Join(successorsOf(flow, block), " B")
		}
		if l := flow.LoopOfBlock[b]; l != ir.Unknown {
			title += "  (" + words.LoopName(g, flow.Loops[l]) + ")"
		}
		c.show(report.Title(title))
		for _, node := range block.Nodes {
			c.show(report.Code(dumpLine(g.Nodes[node].Dump)))
		}
	}
	if slices.Contains(flow.BlockOf, ir.Unknown) {
		c.show(report.Title("In no block"))
	}
	for node, b := range flow.BlockOf {
		if b == ir.Unknown {
			c.show(report.Code(dumpLine(g.Nodes[node].Dump)))
		}
	}
}

func successorsOf(flow *ir.Flow, block ir.Block) []string {
	return lists.Map(block.Successors, func(b int32) string { return flow.Blocks[b].Name })
}

// flowJSON names nodes by idx.
type flowJSON struct {
	Blocks         []blockJSON     `json:"blocks"`
	BlocksInferred bool            `json:"blocksInferred"`
	Loops          []graphLoopJSON `json:"loops"`
}

type blockJSON struct {
	Name       string   `json:"name"`
	Nodes      []int    `json:"nodes"`
	Successors []string `json:"successors"`
}

type graphLoopJSON struct {
	Head        *int    `json:"head"`
	Parent      *int    `json:"parent"`
	Depth       int     `json:"depth"`
	Kind        *string `json:"kind"`
	Irreducible bool    `json:"irreducible"`
	Nodes       []int   `json:"nodes"`
}

// newFlowJSON has inferred blocks only on request, so that a script can't take them for the compiler's.
func newFlowJSON(g *ir.Graph, inferBlocks bool) flowJSON {
	flow := g.Flow()
	idx := func(node int32) int { return g.Nodes[node].Idx }
	head := func(loop ir.Loop) *int {
		if loop.Head == ir.Unknown {
			return nil
		}
		return &g.Nodes[loop.Head].Idx
	}
	out := flowJSON{[]blockJSON{}, flow.Inferred, lists.Map(flow.Loops, func(loop ir.Loop) graphLoopJSON {
		j := graphLoopJSON{head(loop), nil, loop.Depth, textOrNull(loop.Kind), loop.Irreducible, lists.Map(loop.Nodes, idx)}
		if loop.Parent != ir.Unknown {
			j.Parent = head(flow.Loops[loop.Parent])
		}
		return j
	})}
	if inferBlocks || !flow.Inferred {
		out.Blocks = lists.Map(flow.Blocks, func(b ir.Block) blockJSON { return blockJSON{b.Name, lists.Map(b.Nodes, idx), successorsOf(flow, b)} })
	}
	return out
}
