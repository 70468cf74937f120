package graphs

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Search finds phases for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	for _, c := range run.Graphs {
		for i := range c.Phases {
			if title := words.PhaseTitle(c, &c.Phases[i]); q.MatchesCompilation(c.ID, nil) || q.Match(title) {
				q.Add(views.Hit{Label: title, Kind: "compiler graph", Subject: report.Node{Graph: c.Phases[i].Index}})
			}
		}
	}
}

// SearchShown implements views.ShownSearcher with the nodes of the open graph. The other graphs are not in memory.
func (p *Pane) SearchShown(q *views.Query) {
	if p.drawn.own == nil {
		return
	}
	for _, i := range p.drawn.own.Find(func(n *ir.Node) bool { return q.Match(words.NodeName(n)) }) {
		node := &p.drawn.own.Nodes[i]
		subject := report.Node{Graph: p.drawn.row.phase.Index, ID: node.ID}
		q.Add(views.Hit{Label: words.NodeName(node) + " " + node.Spec, Kind: "node of the open graph", Subject: subject})
	}
}
