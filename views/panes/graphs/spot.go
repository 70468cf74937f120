package graphs

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// linksOf returns the other views that know the drawn compilation, or a bytecode of it.
func (p *Pane) linksOf(frames []ir.Frame) []report.Link {
	own := p.drawn.row.compilation
	c := p.run.JIT.ByID(own.ID)
	if c == nil {
		c = jit.NewCompilation(own.ID)
		c.Method = own.Method
	}
	return p.ShowIn(report.CompilationSpot(c, report.Chain(frames)...))
}

// revealSpot focuses on the nodes of a spot's bytecode: in the phase on show if that has some, and otherwise in the
// first that does. Graal inlines only after it has parsed, so that need not be the very first.
func (p *Pane) revealSpot(spot report.Spot) {
	var rows []*phaseRow
	for _, r := range p.outline.all {
		switch {
		case r.phase == nil || !spot.Names(r.compilation.ID, r.compilation.Method):
		case r.isStart():
			rows = []*phaseRow{r}
		case len(spot.Frames) > 1 && len(rows) > 0 && rows[0].compilation == r.compilation && r.phase.Nodes != r.previous.phase.Nodes:
			rows = append(rows, r)
		}
	}
	switch {
	case rows == nil:
		return
	case p.current != nil && p.current.compilation == rows[0].compilation:
		rows = slices.Insert(rows, 0, p.current)
	}
	p.loading.Start(p, "Reading "+words.PhaseName(rows[0].phase), func(ctx context.Context) (func(), error) {
		for _, row := range rows {
			g, err := row.phase.Load(ctx)
			if err != nil {
				return nil, err
			}
			var ids []string
			for _, node := range g.Find(func(n *ir.Node) bool { return spot.Covers(report.Chain(n.Frames)) }) {
				ids = append(ids, g.Nodes[node].ID)
			}
			if len(ids) > 0 || len(spot.Frames) == 0 {
				return func() { p.focusAt(row, ids, false) }, nil
			}
		}
		return func() { p.focusAt(rows[0], nil, true) }, nil
	})
}

func (p *Pane) focusAt(row *phaseRow, ids []string, wanted bool) {
	p.turnTo(row)
	if len(ids) > 0 {
		p.selected, p.settings.depth = ids[0], 1
		p.focusOn(ids...)
		return
	}
	if wanted {
		p.Say("No node of this phase comes from that bytecode.")
	}
	p.redraw(reframe)
}

// carryOver moves on to the rows of a grown run, and reports whether the phase on show is still among them.
func (p *Pane) carryOver(rows []*phaseRow) bool {
	successor := func(old *phaseRow) *phaseRow {
		i := slices.IndexFunc(rows, func(r *phaseRow) bool {
			return old != nil && r.phase != nil && r.phase.At.Offset == old.phase.At.Offset && r.phase.At.File.Path == old.phase.At.File.Path
		})
		if i < 0 {
			return nil
		}
		return rows[i]
	}
	current := successor(p.current)
	if current == nil {
		return false
	}
	defer p.outline.table.Keep()()
	folded := map[*ir.Compilation]bool{}
	for _, old := range p.outline.all {
		if old.phase != nil && old.previous == nil && successor(old) != nil {
			folded[successor(old).compilation] = p.outline.folded[old.compilation]
		}
	}
	p.current, p.base, p.outline.all, p.outline.folded = current, successor(p.base), rows, folded
	p.outline.fill()
	p.outline.show(current)
	p.search.run()
	p.redraw(keepViewport)
	return true
}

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
