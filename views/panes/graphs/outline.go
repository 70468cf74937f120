package graphs

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report/graphreport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// phaseRow is a phase or, if that is nil, the heading of a compilation.
type phaseRow struct {
	compilation *ir.Compilation
	phase       *ir.Phase
	// previous is the phase before this one in its compilation, or nil.
	previous *phaseRow
}

func (r *phaseRow) title() string { return words.PhaseTitle(r.compilation, r.phase) }

// isStart reports whether the row's compilation opens on it.
func (r *phaseRow) isStart() bool { return r.phase == &r.compilation.Phases[r.compilation.Start] }

func phaseRows(compilations []*ir.Compilation) []*phaseRow {
	var rows []*phaseRow
	for _, c := range compilations {
		rows = append(rows, &phaseRow{compilation: c})
		var previous *phaseRow
		for i := range c.Phases {
			previous = &phaseRow{c, &c.Phases[i], previous}
			rows = append(rows, previous)
		}
	}
	return rows
}

// outline lists the compilations and their phases.
type outline struct {
	all    []*phaseRow
	folded map[*ir.Compilation]bool
	table  *widgets.Table[*phaseRow]
}

func newOutline(p *Pane) *outline {
	o := &outline{}
	type row = *phaseRow
	nodes := widgets.NumberColumn("nodes", 5, diagram.Plain, func(r row) int {
		if r.phase == nil {
			return ir.Unknown
		}
		return r.phase.Nodes
	}).Unsorted()
	change := widgets.TextColumn("change", 9, 0, func(r row) widgets.Cell {
		step := p.tracker.stepOf(r)
		if step.Empty() {
			return widgets.Cell{Text: graphreport.StepText(step), Tone: diagram.Routine}
		}
		return widgets.Cell{Text: graphreport.StepText(step), Tone: diagram.Late}
	}).Unsorted().AsOptional()
	hits := widgets.NumberColumn("hits", 4, diagram.Accent, func(r row) int { return p.search.countAt(r) }).Unsorted()
	hits.When = func() bool { return p.search != nil && p.search.query() != nil }
	nodes.When = func() bool { return !hits.When() } // there is no room for both beside the change
	o.table = widgets.NewTable(widgets.TextColumn("compilation and phase", 21, 1, func(r row) widgets.Cell {
		if r.phase == nil {
			return o.heading(r.compilation)
		}
		name := words.PhaseName(r.phase)
		// The list is narrow, and "After phase LockEliminationPhase" says the same without that word.
		cell := widgets.Cell{Text: strings.NewReplacer(" phase ", " ", " subphase ", " ").Replace(name), Full: name, Nested: true}
		if p.tracker.stepOf(r).Empty() {
			cell.Tone = diagram.Routine
		}
		if r == p.current {
			cell.Tone = diagram.Accent // the selection may be on a heading, which draws nothing
		}
		if r == p.base {
			cell.Text, cell.Tone = "▶ "+cell.Text, diagram.Late
		}
		return cell
	}).Unsorted(), nodes, hits, change)
	o.table.Remember(p.Arrangement(), "graphs.phases")
	o.table.OnSelect = func(r row) {
		if r.phase != nil {
			p.open(r)
		}
	}
	o.table.OnFold = o.toggle
	o.table.OnActivate = o.toggle
	o.table.Menu = p.phaseMenu
	return o
}

func (o *outline) heading(c *ir.Compilation) widgets.Cell {
	cell := widgets.Cell{Text: words.GraphsName(c, words.JavaName), Full: words.GraphsName(c, words.FullJavaName), Bold: true, Nested: true, Fold: diagram.Unfolded}
	if c.ID != ir.Unknown {
		cell.Text = "#" + strconv.Itoa(c.ID) + " " + cell.Text
	}
	if c.OSR {
		cell.Text += " OSR"
	}
	if o.folded[c] {
		cell.Fold = diagram.Folded
	}
	return cell
}

func (o *outline) reset(rows []*phaseRow) {
	const longOutline = 40
	o.all, o.folded = rows, map[*ir.Compilation]bool{}
	for _, row := range rows {
		o.folded[row.compilation] = len(rows) > longOutline
	}
	o.fill()
}

func (o *outline) fill() {
	o.table.SetRows(slices.DeleteFunc(slices.Clone(o.all), func(r *phaseRow) bool { return r.phase != nil && o.folded[r.compilation] }))
}

func (o *outline) toggle(row *phaseRow) {
	if row.phase == nil {
		o.folded[row.compilation] = !o.folded[row.compilation]
		o.fill()
	}
}

func (o *outline) show(row *phaseRow) {
	if o.folded[row.compilation] {
		o.folded[row.compilation] = false
		o.fill()
	}
	o.table.SelectRow(row)
}

func (p *Pane) phaseMenu(row *phaseRow) []*fyne.MenuItem {
	if row.phase == nil {
		return nil
	}
	compareFrom := func(base *phaseRow) func() {
		return func() {
			p.base = base
			p.form.Select(differenceForm)
			p.outline.table.Refresh()
			p.redraw(reframe)
		}
	}
	return []*fyne.MenuItem{
		widgets.Tick("Show differences from this phase", p.base == row, compareFrom(row)),
		widgets.Tick("Show differences from the phase before", p.base == nil, compareFrom(nil)),
	}
}
