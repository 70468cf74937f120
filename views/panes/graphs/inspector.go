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
	p.readHistory()
	row := p.drawn.row
	var history []report.Block
	life := p.selectedLife()
	if life != nil {
		history = graphreport.Story{Compilation: row.compilation, History: p.tracker.history, Life: life}.Blocks(row.place())
	}
	switch i := p.node(p.selected); {
	case i != ir.Unknown:
		node := &p.drawn.graph.Nodes[i]
		p.Inspect(graphreport.Node(p.drawn.graph, row.phase.Index, i, p.drawn.difference, history, p.linksOf(node.Frames)), node.At)
		return
	case life != nil:
		p.Inspector.Set(append([]report.Block{report.Title(graphreport.LifeName(life, row.place())), absentNode}, history...)...)
	default:
		p.inspectPhase()
	}
	p.Excerpt.Set(row.phase.At)
}

var absentNode = report.Callout("", "The selected node isn't in this phase. It is selected again in one that has it.", diagram.Caution)

func (p *Pane) inspectPhase() {
	row := p.drawn.row
	blocks := report.MethodTitle(row.compilation.Method)
	if p.selected != "" {
		blocks = append(blocks, absentNode)
	}
	blocks = append(blocks, graphreport.Phase(row.phase, p.drawn.own, p.tracker.stepOf(row), p.drawn.difference, p.linksOf(nil))...)
	p.Inspector.Set(append(blocks, graphreport.CompilationProperties(row.compilation, p.longProperties)...)...)
}
