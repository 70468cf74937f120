// Package graphreport describes a compiler's graphs and their nodes. It is part of the Hotlens program, not of its
// public interface.
package graphreport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// maxEdges bounds the lists of inputs and outputs: top has tens of thousands.
const maxEdges = 80

// Node describes a node of the graph with an ir.Phase.Index. The difference is nil unless g is its Graph.
func Node(g *ir.Graph, graph int, i int32, difference *ir.Difference, history []report.Block, links []report.Link) []report.Block {
	node := &g.Nodes[i]
	category := node.Category.String()
	if node.CategoryInferred {
		category += " (inferred)"
	}
	blocks := report.Page{report.Title(words.NodeName(node)), report.Prose(category).Toned(graphfig.CategoryTone(node.Category))}
	return slices.Concat(blocks, changeBlocks(difference, i), []report.Block{report.Code(diagram.Shorten(node.Dump, 600)).Toned(diagram.Routine)},
		placeBlocks(g, graph, i), history,
		edgeBlocks(g, graph, difference, "Inputs", node.In, func(e ir.Edge) int32 { return e.From }),
		edgeBlocks(g, graph, difference, "Outputs", node.Out, func(e ir.Edge) int32 { return e.To }),
		frameBlocks(node.Frames), report.GoTo(links...), propertyBlocks(node.Properties))
}

func changeBlocks(difference *ir.Difference, node int32) []report.Block {
	if difference == nil || difference.Nodes[node] == ir.Unchanged {
		return nil
	}
	look := graphfig.ChangeLook(difference.Nodes[node])
	blocks := report.Page{report.Callout(look.Sign+look.Word, "", look.Tone)}
	value := func(text string) string { return cmp.Or(diagram.Shorten(text, 300), "(none)") }
	for _, change := range difference.Details[node] {
		blocks.Add(report.Field(change.Name, "− "+value(change.Before)).Toned(diagram.Trouble),
			report.Field("", "+ "+value(change.After)).Toned(diagram.Good))
	}
	return blocks
}

func edgeBlocks(g *ir.Graph, graph int, difference *ir.Difference, heading string, edges []int32, end func(ir.Edge) int32) []report.Block {
	return report.Section(fmt.Sprintf("%s (%d)", heading, len(edges)), report.List(edges, maxEdges, func(e int32) report.Block {
		edge := g.Edges[e]
		other, label := &g.Nodes[end(edge)], fmt.Sprintf("slot %d", edge.Slot)
		if edge.Name != "" {
			label = edge.Name
		}
		if edge.Precedence {
			label = "precedence"
		}
		if difference != nil {
			label = graphfig.ChangeLook(difference.Edges[e]).Sign + label
		}
		return report.Field(label, words.NodeName(other)).Linked(report.At(report.GraphsView, report.Node{Graph: graph, ID: other.ID}))
	})...)
}

func frameBlocks(frames []ir.Frame) []report.Block {
	return report.Section("Inlining chain, innermost first", lists.Map(frames, func(f ir.Frame) report.Block { return report.Code(frameText(f)) })...)
}

func frameText(frame ir.Frame) string {
	text := "unnamed method"
	if frame.Method.Name != "" {
		text = frame.Method.Short()
	}
	if frame.BCI != ir.Unknown {
		text += fmt.Sprintf(" @%d", frame.BCI)
	}
	if frame.Line != ir.Unknown {
		text += fmt.Sprintf(", line %d", frame.Line)
	}
	return text
}

func propertyBlocks(properties []ir.Property) []report.Block {
	const longest = 2100
	fields := lists.Map(properties, func(p ir.Property) report.Block { return report.Field(p.Name, diagram.Shorten(p.Value, longest)) })
	return report.Section("Properties", fields...)
}

// Phase gives the facts of a graph, and of its difference from another if that isn't nil.
func Phase(phase *ir.Phase, g *ir.Graph, step ir.Step, difference *ir.Difference, links []report.Link) []report.Block {
	var blocks report.Page
	if difference != nil && difference.Caveat != "" {
		blocks.Add(report.Callout("Inferred matches", difference.Caveat, diagram.Caution))
	}
	blocks.Add(report.Heading("Graph "+fmt.Sprint(phase.Index)), report.Field("Phase", words.PhaseName(phase)),
		report.Field("Nodes", words.Number(len(g.Nodes))), report.Field("Edges", words.Number(len(g.Edges))))
	blocks.FieldIf(step.Empty() && difference == nil, "Changes", "none")
	blocks.FieldIf(step.Counted && !step.Empty() && difference == nil, "Changes", countsText(step.Added, step.Removed, step.Changed))
	flow := g.Flow()
	blocks.FieldIf(len(g.Blocks) > 0, "Blocks", words.Number(len(g.Blocks)))
	blocks.FieldIf(flow.Inferred, "Blocks", words.Number(len(flow.Blocks))+" (inferred)")
	blocks.FieldIf(g.Dropped > 0, "Dropped", words.Count(g.Dropped, "edge")+" to nodes that the dump lacks")
	if difference != nil {
		blocks.Add(report.Heading("Difference"), report.Field("Nodes", ChangeCounts(difference.Nodes)), report.Field("Edges", ChangeCounts(difference.Edges)))
	}
	return slices.Concat(blocks, Loops(g, phase.Index, flow), report.GoTo(links...), commonNodeBlocks(g))
}

// LongProperties is the subject of the link that unfolds a compilation's long properties, or folds them if false.
type LongProperties bool

// CompilationProperties lists a compilation's properties. The long ones, such as the CPU's features and the command
// line, are the same for every graph, and fold away.
func CompilationProperties(c *ir.Compilation, unfolded LongProperties) []report.Block {
	var short, long []ir.Property
	var names []string
	for _, property := range c.Properties {
		if len(property.Value) <= 60 || property.Name == "name" {
			short = append(short, property)
		} else {
			long, names = append(long, property), append(names, property.Name)
		}
	}
	switch {
	case len(long) == 0:
		return propertyBlocks(short)
	case bool(unfolded):
		return append(propertyBlocks(append(short, long...)), report.Prose("Hide the long ones").Linked(report.Here(!unfolded)))
	}
	return append(propertyBlocks(short), report.Prose("Show "+strings.Join(names, ", ")).Linked(report.Here(!unfolded)))
}

// commonNodeBlocks says what a graph is mostly made of.
func commonNodeBlocks(g *ir.Graph) []report.Block {
	const most = 10
	counts := map[string]int{}
	for i := range g.Nodes {
		counts[g.Nodes[i].Name]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var blocks report.Page
	for _, name := range names[:min(len(names), most)] {
		blocks.Add(report.Meter(name, words.Number(counts[name]), float32(counts[name])/float32(len(g.Nodes))))
	}
	return report.Section("Commonest nodes", blocks...)
}

// ChangeCounts returns "3 added, 1 removed, 0 changed".
func ChangeCounts(changes []ir.Change) string {
	var counts [ir.Changed + 1]int
	for _, change := range changes {
		counts[change]++
	}
	return countsText(counts[ir.Added], counts[ir.Removed], counts[ir.Changed])
}

func countsText(added, removed, changed int) string {
	return fmt.Sprintf("%d added, %d removed, %d changed", added, removed, changed)
}

// Loops lists the loop tree of the graph with an ir.Phase.Index, each loop as a link to its head.
func Loops(g *ir.Graph, graph int, flow *ir.Flow) []report.Block {
	var blocks report.Page
	for _, loop := range flow.Loops {
		blocks.Add(loopLink(report.Code(words.LoopName(g, loop)), g, graph, loop).Indented(loop.Depth-1),
			report.Note(LoopFacts(g, loop)).Indented(loop.Depth))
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
