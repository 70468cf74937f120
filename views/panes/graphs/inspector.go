package graphs

import (
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/graphreport"
)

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
	p.Inspector.Set(graphreport.Node(p.drawn.graph, p.drawn.row.phase.Index, i, p.drawn.difference, p.linksOf(node.Frames))...)
	p.Excerpt.Set(node.At)
}

func (p *Pane) inspectPhase() {
	row, g := p.drawn.row, p.drawn.own
	blocks := report.MethodTitle(row.compilation.Method)
	if p.selected != "" {
		blocks = append(blocks, report.Callout("", "The selected node doesn't exist in this phase. It is selected again in one that has it.", diagram.Caution))
	}
	p.Inspector.Set(append(blocks, graphreport.Phase(row.compilation, row.phase, g, p.drawn.difference, p.linksOf(nil))...)...)
	p.Excerpt.Set(row.phase.At)
}
