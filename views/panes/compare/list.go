package compare

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// changeList is the table of changes, with its filters.
type changeList struct {
	all []*compare.Change
	// places counts the changes of each callee and allocated class.
	places map[string]int
	// kind is the one kind on show, or empty for all.
	kind compare.Kind
	// whyNone is shown when there are no changes to filter.
	whyNone string
	// waits leaves the selection empty until the user makes one.
	waits bool
	show  func(*compare.Change)

	table   *widgets.Table[*compare.Change]
	search  *widgets.Search
	kinds   *widgets.Chip
	count   *widgets.Caption
	filters *fyne.Container
}

func newChangeList(count *widgets.Caption, show func(*compare.Change)) *changeList {
	l := &changeList{show: show, count: count}
	l.table = widgets.NewTable(
		widgets.TextColumn("what", views.NameChars, 1, l.subjectCell).Unsorted(),
		widgets.TextColumn("change", 15, 0, kindCell).Unsorted(),
		widgets.Column[*compare.Change]{
			Title: views.CPUTitle, Chars: 6, Numeric: true, Cell: shareCell,
			When: func() bool { return slices.ContainsFunc(l.all, func(c *compare.Change) bool { return c.Share != nil }) },
		},
	)
	l.table.OnSelect = show
	l.search = widgets.NewSearch("Filter by name or reason, * for any text", l.refilter)
	l.search.OnStep = l.table.Step
	l.kinds = widgets.NewMenuChip("", l.kindMenu)
	l.filters = widgets.Border(nil, nil, nil, container.NewCenter(l.kinds), l.search)
	return l
}

// shortTitles stands in for the titles that are too long for their column.
var shortTitles = map[compare.Kind]string{
	compare.NewlyInlined: "Now inlined", compare.NoLongerInlined: "Now a call", compare.ReasonChanged: "New reason",
	compare.NewlyEliminated: "Eliminated", compare.NoLongerEliminated: "Not eliminated",
	compare.NewDeoptimization: "New deopt", compare.DeoptimizationGone: "Deopt gone",
	compare.TrainingLost: "Not trained", compare.TrainingGained: "Now trained", compare.TrainingChanged: "Training",
}

// kindCell says how much changed where that fits. The inspector has the rest.
func kindCell(c *compare.Change) widgets.Cell {
	text := cmp.Or(shortTitles[c.Kind], c.Kind.Title())
	before, after := words.ChangeSides(c)
	switch c.Kind {
	case compare.CodeSizeChanged:
		text = "Code " + words.SignedBytes(c.Delta)
	case compare.PackageSizeChanged:
		text = "Size " + words.SignedBytes(c.Delta)
	case compare.TierChanged:
		text = strings.NewReplacer("not compiled", "none", "tier ", "t").Replace(before + " → " + after)
	default:
	}
	sign, tone := words.ChangeLook(c)
	return widgets.Cell{Text: sign + " " + text, Full: c.Kind.Title() + ": " + before + " → " + after, Tone: tone}
}

func shareCell(c *compare.Change) widgets.Cell {
	if c.Share == nil {
		return widgets.Cell{}
	}
	return widgets.Cell{Text: changereport.Share(c), Share: float32(*c.Share)}
}

// operation names the call or the allocation that changed, or is empty.
func operation(c *compare.Change) (short, whole string) {
	switch {
	case c.Allocation != nil:
		return "new " + jvm.SimpleName(c.Name), "new " + c.Name
	case c.Callee != nil:
		return c.Callee.Name, c.Callee.String()
	}
	return "", ""
}

// subjectCell adds the compiled method where rows would look alike.
func (l *changeList) subjectCell(c *compare.Change) widgets.Cell {
	switch short, whole := operation(c); {
	case whole != "" && l.places[whole] > 1:
		return widgets.Cell{Text: short + " in " + c.Method.Brief(), Full: whole + " in " + c.Method.String()}
	case c.Allocation != nil:
		return widgets.Cell{Text: short, Full: whole}
	case c.Callee != nil:
		return views.MethodCell(c.Callee)
	case c.Method != nil:
		return views.MethodCell(c.Method)
	case c.Kind == compare.PackageSizeChanged:
		return widgets.Cell{Text: c.Name}
	}
	return widgets.Cell{Text: jvm.SimpleName(c.Name), Full: c.Name}
}

func (l *changeList) set(changes []compare.Change, whyNone string) {
	l.all, l.whyNone, l.places = lists.Pointers(changes), whyNone, map[string]int{}
	for _, change := range l.all {
		_, whole := operation(change)
		l.places[whole]++
	}
	l.refilter()
}

func (l *changeList) clearFilters() {
	l.kind = ""
	l.search.Clear()
}

func (l *changeList) refilter() {
	pattern := jvm.NewPattern(l.search.Text)
	rows := slices.DeleteFunc(slices.Clone(l.all), func(c *compare.Change) bool {
		return l.kind != "" && c.Kind != l.kind || !pattern.MatchesAll() && !matches(pattern, c)
	})
	l.table.Empty = l.whyNone
	l.count.Set("")
	if len(l.all) > 0 {
		l.table.Empty = "No change passes the filters."
		l.count.Set(words.CountOf(len(rows), len(l.all), "change") + ", most important first")
	}
	l.table.SetRows(rows)
	l.kinds.SetOn(l.kind != "")
	l.kinds.SetLabel("All kinds …")
	if l.kind != "" {
		l.kinds.SetLabel(l.kind.Title() + " …")
	}
	l.filters.Refresh()
	change, _ := l.table.Selected()
	if !l.waits {
		change, _ = l.table.SelectedOrFirst()
	}
	l.show(change)
}

func matches(pattern jvm.Pattern, c *compare.Change) bool {
	return words.ChangeMatches(pattern, c) || pattern.Match(c.Before) || pattern.Match(c.After)
}

// kindMenu offers the kinds that the report has, in its order.
func (l *changeList) kindMenu() []*fyne.MenuItem {
	item := func(kind compare.Kind, title string, count int) *fyne.MenuItem {
		return widgets.Tick(title+" ("+words.Number(count)+")", l.kind == kind, func() {
			l.kind = kind
			l.refilter()
		})
	}
	items := []*fyne.MenuItem{item("", "All kinds", len(l.all))}
	for _, group := range lists.GroupBy(l.all, func(c *compare.Change) compare.Kind { return c.Kind }) {
		items = append(items, item(group[0].Kind, group[0].Kind.Title(), len(group)))
	}
	return items
}

// reveal selects and shows a change, and lifts the filters if they hide it. It passes over nil.
func (l *changeList) reveal(change *compare.Change) {
	if change == nil {
		return
	}
	if !slices.Contains(l.table.Rows(), change) {
		l.clearFilters()
		l.refilter()
	}
	l.table.SelectRow(change)
	l.show(change)
}
