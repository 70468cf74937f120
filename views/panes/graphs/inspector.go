package graphs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// mostEdges bounds the lists of inputs and outputs: top has tens of thousands.
const mostEdges = 80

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
	blocks := []widgets.Block{widgets.Title(words.NodeName(node)), widgets.Prose(category).Toned(graphfig.CategoryTone(node.Category))}
	blocks = slices.Concat(blocks, p.changeBlocks(i), []widgets.Block{widgets.Code(diagram.Shorten(node.Dump, 600)).Toned(diagram.Routine)},
		p.edgeBlocks("Inputs", node.In, func(e ir.Edge) int32 { return e.From }),
		p.edgeBlocks("Outputs", node.Out, func(e ir.Edge) int32 { return e.To }),
		frameBlocks(node.Frames), views.LinkBlocks(p.linksOf(node.Frames)...), propertyBlocks(node.Properties, 2100))
	p.inspector.Set(blocks...)
	p.excerpt.Set(node.At)
}

func (p *Pane) changeBlocks(node int32) []widgets.Block {
	difference := p.drawn.difference
	if difference == nil || difference.Nodes[node] == ir.Unchanged {
		return nil
	}
	look := graphfig.ChangeLook(difference.Nodes[node])
	blocks := []widgets.Block{widgets.Callout(look.Sign+look.Word, "", look.Tone)}
	value := func(text string) string { return cmp.Or(diagram.Shorten(text, 300), "(none)") }
	for _, change := range difference.Details[node] {
		blocks = append(blocks, widgets.Field(change.Name, "− "+value(change.Before)).Toned(diagram.Trouble),
			widgets.Field("", "+ "+value(change.After)).Toned(diagram.Good))
	}
	return blocks
}

func (p *Pane) edgeBlocks(heading string, edges []int32, end func(ir.Edge) int32) []widgets.Block {
	if len(edges) == 0 {
		return nil
	}
	g := p.drawn.graph
	blocks := []widgets.Block{widgets.Heading(fmt.Sprintf("%s (%d)", heading, len(edges)))}
	for _, e := range edges[:min(len(edges), mostEdges)] {
		edge := g.Edges[e]
		other, label := &g.Nodes[end(edge)], fmt.Sprintf("slot %d", edge.Slot)
		if edge.Precedence {
			label = "precedence"
		}
		if p.drawn.difference != nil {
			label = graphfig.ChangeLook(p.drawn.difference.Edges[e]).Sign + label
		}
		place := views.Node{Graph: p.drawn.row.phase.Index, ID: other.ID}
		blocks = append(blocks, widgets.Field(label, words.NodeName(other)).Linked(views.LinkTo(p.host, "", views.Graphs, place).Follow))
	}
	return append(blocks, widgets.AndMore(len(edges)-mostEdges)...)
}

func frameBlocks(frames []ir.Frame) []widgets.Block {
	if len(frames) == 0 {
		return nil
	}
	blocks := []widgets.Block{widgets.Heading("Inlining chain, innermost first")}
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
		blocks = append(blocks, widgets.Code(text))
	}
	return blocks
}

func propertyBlocks(properties []ir.Property, longest int) []widgets.Block {
	if len(properties) == 0 {
		return nil
	}
	blocks := []widgets.Block{widgets.Heading("Properties")}
	for _, property := range properties {
		blocks = append(blocks, widgets.Field(property.Name, diagram.Shorten(property.Value, longest)))
	}
	return blocks
}

func (p *Pane) inspectPhase() {
	row, g := p.drawn.row, p.drawn.own
	blocks := views.MethodBlocks(row.compilation.Method)
	if p.selected != "" {
		blocks = append(blocks, widgets.Callout("", "The selected node doesn't exist in this phase. It is selected again in one that has it.", diagram.Caution))
	}
	if difference := p.drawn.difference; difference != nil && difference.Caveat != "" {
		blocks = append(blocks, widgets.Callout("Inferred matches", difference.Caveat, diagram.Caution))
	}
	blocks = append(blocks, widgets.Heading("Graph "+fmt.Sprint(row.phase.Index)), widgets.Field("Phase", words.PhaseName(row.phase)),
		widgets.Field("Nodes", words.Number(len(g.Nodes))), widgets.Field("Edges", words.Number(len(g.Edges))))
	if len(g.Blocks) > 0 {
		blocks = append(blocks, widgets.Field("Blocks", words.Number(len(g.Blocks))))
	}
	if g.Dropped > 0 {
		blocks = append(blocks, widgets.Field("Dropped", words.Count(g.Dropped, "edge")+" to nodes that the dump lacks"))
	}
	if difference := p.drawn.difference; difference != nil {
		blocks = append(blocks, widgets.Heading("Difference"), widgets.Field("Nodes", changeCounts(difference.Nodes)), widgets.Field("Edges", changeCounts(difference.Edges)))
	}
	p.inspector.Set(slices.Concat(blocks, views.LinkBlocks(p.linksOf(nil)...), propertyBlocks(row.compilation.Properties, 70))...)
	p.excerpt.Set(row.phase.At)
}
