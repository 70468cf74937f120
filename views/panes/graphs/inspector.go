package graphs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// maxEdges bounds the lists of inputs and outputs: top has tens of thousands.
const maxEdges = 80

func (p *Pane) inspect() {
	p.search.report()
	if p.drawn.graph == nil {
		return
	}
	i := p.node(p.selected)
	if i == ir.Unknown {
		p.inspectPhase()
		return
	}
	node := &p.drawn.graph.Nodes[i]
	category := node.Category.String()
	if node.CategoryInferred {
		category += " (inferred)"
	}
	blocks := []report.Block{report.Title(words.NodeName(node)), report.Prose(category).Toned(graphfig.CategoryTone(node.Category))}
	blocks = slices.Concat(blocks, p.changeBlocks(i), []report.Block{report.Code(diagram.Shorten(node.Dump, 600)).Toned(diagram.Routine)},
		p.edgeBlocks("Inputs", node.In, func(e ir.Edge) int32 { return e.From }),
		p.edgeBlocks("Outputs", node.Out, func(e ir.Edge) int32 { return e.To }),
		frameBlocks(node.Frames), report.GoTo(p.linksOf(node.Frames)...), propertyBlocks(node.Properties, 2100))
	p.Inspector.Set(blocks...)
	p.Excerpt.Set(node.At)
}

func (p *Pane) changeBlocks(node int32) []report.Block {
	difference := p.drawn.difference
	if difference == nil || difference.Nodes[node] == ir.Unchanged {
		return nil
	}
	look := graphfig.ChangeLook(difference.Nodes[node])
	blocks := []report.Block{report.Callout(look.Sign+look.Word, "", look.Tone)}
	value := func(text string) string { return cmp.Or(diagram.Shorten(text, 300), "(none)") }
	for _, change := range difference.Details[node] {
		blocks = append(blocks, report.Field(change.Name, "− "+value(change.Before)).Toned(diagram.Trouble),
			report.Field("", "+ "+value(change.After)).Toned(diagram.Good))
	}
	return blocks
}

func (p *Pane) edgeBlocks(heading string, edges []int32, end func(ir.Edge) int32) []report.Block {
	if len(edges) == 0 {
		return nil
	}
	g := p.drawn.graph
	blocks := []report.Block{report.Heading(fmt.Sprintf("%s (%d)", heading, len(edges)))}
	for _, e := range edges[:min(len(edges), maxEdges)] {
		edge := g.Edges[e]
		other, label := &g.Nodes[end(edge)], fmt.Sprintf("slot %d", edge.Slot)
		if edge.Precedence {
			label = "precedence"
		}
		if p.drawn.difference != nil {
			label = graphfig.ChangeLook(p.drawn.difference.Edges[e]).Sign + label
		}
		place := report.Node{Graph: p.drawn.row.phase.Index, ID: other.ID}
		blocks = append(blocks, report.Field(label, words.NodeName(other)).Linked(report.At(report.GraphsView, place)))
	}
	return append(blocks, report.AndMore(len(edges)-maxEdges)...)
}

func frameBlocks(frames []ir.Frame) []report.Block {
	if len(frames) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading("Inlining chain, innermost first")}
	for _, frame := range frames {
		text := "unnamed method"
		if frame.Method.Name != "" {
			text = frame.Method.String()
		}
		if frame.BCI != ir.Unknown {
			text += fmt.Sprintf(" @%d", frame.BCI)
		}
		if frame.Line != ir.Unknown {
			text += fmt.Sprintf(", line %d", frame.Line)
		}
		blocks = append(blocks, report.Code(text))
	}
	return blocks
}

func propertyBlocks(properties []ir.Property, longest int) []report.Block {
	if len(properties) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading("Properties")}
	for _, property := range properties {
		blocks = append(blocks, report.Field(property.Name, diagram.Shorten(property.Value, longest)))
	}
	return blocks
}

func (p *Pane) inspectPhase() {
	row, g := p.drawn.row, p.drawn.own
	blocks := report.MethodTitle(row.compilation.Method)
	if p.selected != "" {
		blocks = append(blocks, report.Callout("", "The selected node doesn't exist in this phase. It is selected again in one that has it.", diagram.Caution))
	}
	if difference := p.drawn.difference; difference != nil && difference.Caveat != "" {
		blocks = append(blocks, report.Callout("Inferred matches", difference.Caveat, diagram.Caution))
	}
	blocks = append(blocks, report.Heading("Graph "+fmt.Sprint(row.phase.Index)), report.Field("Phase", words.PhaseName(row.phase)),
		report.Field("Nodes", words.Number(len(g.Nodes))), report.Field("Edges", words.Number(len(g.Edges))))
	if len(g.Blocks) > 0 {
		blocks = append(blocks, report.Field("Blocks", words.Number(len(g.Blocks))))
	}
	if g.Dropped > 0 {
		blocks = append(blocks, report.Field("Dropped", words.Count(g.Dropped, "edge")+" to nodes that the dump lacks"))
	}
	if difference := p.drawn.difference; difference != nil {
		blocks = append(blocks, report.Heading("Difference"), report.Field("Nodes", changeCounts(difference.Nodes)), report.Field("Edges", changeCounts(difference.Edges)))
	}
	p.Inspector.Set(slices.Concat(blocks, report.GoTo(p.linksOf(nil)...), propertyBlocks(row.compilation.Properties, 70))...)
	p.Excerpt.Set(row.phase.At)
}
