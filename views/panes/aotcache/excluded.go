package aotcache

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// exclusionRow is an excluded class, under its root cause.
type exclusionRow struct {
	*aot.Casualty
	root  *aot.Casualty
	depth int
	// heading makes it the row of a reason, which stands for the first class below it. listed counts those classes.
	heading bool
	listed  int
}

func (r exclusionRow) cell() widgets.Cell {
	if !r.heading {
		cell := widgets.Cell{Text: words.ShortClass(r.Class), Full: r.Class, Nested: true, Depth: r.depth}
		if r.depth == 0 && r.Total > 1 {
			cell.Text, cell.Bold = r.Class, true
		}
		return cell
	}
	if _, _, routine := aot.ExplainExclusion(r.root.Reason); routine {
		return widgets.Cell{Text: r.root.Reason, Tone: diagram.Routine, Bold: true}
	}
	return widgets.Cell{Text: cmp.Or(r.root.Reason, "no reason in these logs"), Tone: diagram.Trouble, Bold: true}
}

// classes counts those that a heading or a root cause stands for, and is -1 for any other row.
func (r exclusionRow) classes() int {
	switch {
	case r.heading:
		return r.listed
	case r.depth == 0 && r.Total > 1:
		return r.Total
	}
	return -1
}

// underReasons puts a heading before each run of rows whose root causes have one reason.
func underReasons(rows []exclusionRow) (headed []exclusionRow) {
	heading := 0
	for i, row := range rows {
		if i == 0 || row.root.Reason != rows[i-1].root.Reason {
			heading, headed = len(headed), append(headed, exclusionRow{Casualty: row.Casualty, root: row.root, heading: true})
		}
		headed[heading].listed++
		headed = append(headed, row)
	}
	return headed
}

// exclusionList lists the excluded classes, beside the chain from their root cause.
type exclusionList struct {
	tabList[exclusionRow]
	pane  *Pane
	all   []exclusionRow
	drawn *aot.Casualty
}

func newExclusionList(p *Pane) *exclusionList {
	type row = exclusionRow
	relation := widgets.TextColumn("relation", 14, 0, func(r row) widgets.Cell {
		return widgets.Cell{Text: r.Relation, Full: r.Reason, Tone: diagram.Routine}
	}).Unsorted().AsHidden() // the picture has it, and the names need the room
	l := &exclusionList{pane: p, tabList: newTabList(p, "excluded",
		widgets.TextColumn("reason and class", 24, 1, row.cell).Unsorted(),
		widgets.NumberColumn("classes", 7, diagram.Plain, row.classes).Unsorted(),
		relation,
	)}
	l.table.Empty = "No excluded class matches."
	l.table.OnSelect = l.show
	return l
}

func (l *exclusionList) prepare(cache *aot.Cache) func() {
	var rows []exclusionRow
	var add func(row exclusionRow)
	add = func(row exclusionRow) {
		rows = append(rows, row)
		for _, taken := range row.Taken {
			add(exclusionRow{Casualty: taken, root: row.root, depth: row.depth + 1})
		}
	}
	for _, group := range cache.ByReason() {
		for _, root := range group.Roots {
			add(exclusionRow{Casualty: root, root: root})
		}
	}
	return func() {
		l.all = rows
		l.reset(len(rows) > 0, "These files name no excluded class", howToSkip)
	}
}

func (l *exclusionList) filter(pattern jvm.Pattern) {
	rows := slices.DeleteFunc(slices.Clone(l.all), func(r exclusionRow) bool { return !pattern.Match(r.Class) && !pattern.Match(r.Reason) })
	l.table.SetRows(underReasons(rows))
	l.pane.Count.Set(words.CountOf(len(rows), len(l.all), "class") + ", under their root causes")
	l.drawn = nil
	if row, ok := l.table.SelectedOrFirst(); ok {
		l.show(row)
	} else {
		l.pane.Explain(report.Headline(l.table.Empty))
	}
}

func (l *exclusionList) show(row exclusionRow) {
	if l.drawn != row.root {
		l.drawn = row.root
		l.pane.draw(cachefig.Casualties(row.root), diagram.Key(row.Class))
	}
	l.pane.Canvas.Select(diagram.Key(row.Class))
	l.pane.inspectVerdict(l.pane.cache.Why(row.Class))
}

func (l *exclusionList) pick(key diagram.Key) {
	if i := slices.IndexFunc(l.all, func(r exclusionRow) bool { return r.Class == string(key) }); i >= 0 {
		l.table.SelectRow(l.all[i])
		l.show(l.all[i])
	}
}

func (l *exclusionList) subject() any {
	if row, ok := l.table.Selected(); ok {
		return report.Excluded(row.Class)
	}
	return report.Excluded("")
}

func (l *exclusionList) reveal(class string) {
	l.pane.refilter()
	l.pick(diagram.Key(class))
}
