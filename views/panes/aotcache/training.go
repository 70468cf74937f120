package aotcache

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// trainingList lists the methods that training profiled or compiled, beside their totals.
type trainingList struct {
	tabList[*aot.TrainedMethod]
	pane     *Pane
	training cachereport.Training
	// matching is the methods that pass the filter. The table has those of them in the row of the chart that is picked.
	matching []*aot.TrainedMethod
}

func newTrainingList(p *Pane) *trainingList {
	type row = *aot.TrainedMethod
	l := &trainingList{pane: p}
	l.tabList = newTabList(p, "training",
		widgets.TextColumn("method", views.NameChars+2, 1, func(m row) widgets.Cell { return views.MethodCell(m.Method) }),
		widgets.NumberColumn("tier", 4, diagram.Plain, func(m row) int { return cmp.Or(m.TopTier(), -1) }),
		// The inspector has the others, and the names need the room.
		widgets.TextColumn("profiled", 8, 0, func(m row) widgets.Cell { return widgets.Cell{Text: map[bool]string{true: "yes"}[m.Profiled]} }).AsHidden(),
		widgets.NumberColumn("compilations", 12, diagram.Plain, func(m row) int { return len(m.Tiers) }).AsHidden(),
		widgets.TextColumn("jar", 16, 0, func(m row) widgets.Cell { return widgets.Cell{Text: l.training.Jar(m.Class), Tone: diagram.Routine} }).AsHidden(),
	)
	l.table.Empty = "No trained method matches."
	l.table.OnSelect = l.show
	l.table.Menu = func(m row) []*fyne.MenuItem { return p.MenuItems(p.allLinksOf(p.item(m.Asset))...) }
	return l
}

func (l *trainingList) prepare(cache *aot.Cache, library *classes.Library, version jvm.Version) func() {
	training := cachereport.NewTraining(cache, library)
	var whyNone []report.Block
	if len(training.Methods) == 0 {
		whyNone = []report.Block{report.Headline("These files show no trained method"), report.Prose(cachereport.WhyNoTraining(cache, version))}
	}
	return func() {
		l.table.SetRows(nil)
		l.training, l.whyNone, l.matching = training, whyNone, nil
	}
}

func (l *trainingList) filter(pattern jvm.Pattern) {
	l.matching = slices.DeleteFunc(slices.Clone(l.training.Methods), func(m *aot.TrainedMethod) bool {
		return !pattern.Match(words.FullJavaName(m.Method)) && !pattern.Match(l.training.Jar(m.Class))
	})
	l.setRows(l.matching, "")
	if len(l.matching) == 0 {
		l.pane.Explain(report.Headline(l.table.Empty))
		return
	}
	l.pane.draw(cachefig.TrainingChart(l.training.Totals(l.matching)), "")
	if m, ok := l.table.Selected(); ok {
		l.show(m)
	} else {
		l.pick("")
	}
}

func (l *trainingList) setRows(rows []*aot.TrainedMethod, where string) {
	l.table.SetRows(slices.Clone(rows))
	l.pane.Count.Set(words.CountOf(len(rows), len(l.training.Methods), "method") + where)
}

func (l *trainingList) show(m *aot.TrainedMethod) {
	p := report.Page(report.MethodTitle(m.Method))
	p.Add(report.Callout("In training", words.Sentence(m.Summary()), diagram.Accent), report.Field("Jar", cmp.Or(l.training.Jar(m.Class), "unknown")))
	p.Add(cachereport.TrainingMeaning)
	l.pane.Inspect(append(p, report.GoTo(l.pane.allLinksOf(l.pane.item(m.Asset))...)...), m.At)
}

// pick narrows the list to a row of the chart. Any other key lifts that.
func (l *trainingList) pick(key diagram.Key) {
	title, rows := "", []*aot.TrainedMethod(nil)
	for _, m := range l.matching {
		switch jar, pkg := l.training.Jar(m.Class), jvm.Package(m.Class); key {
		case cachefig.JarKey(jar):
			title, rows = cmp.Or(jar, cachefig.UnknownJar), append(rows, m)
		case cachefig.PackageKey(pkg):
			title, rows = cmp.Or(pkg, aot.UnnamedPackage), append(rows, m)
		}
	}
	where, hint := ", in "+title, report.Prose("List all methods").Linked(report.Here(report.Trained(0)))
	if len(rows) == 0 {
		title, where, rows, hint = "Trained methods", "", l.matching, report.Prose("Click a jar or a package to list only its methods.")
	}
	l.setRows(rows, where)
	p := report.Page(cachereport.TrainingTotal(title, l.training.Totals(rows).All))
	p.Add(hint, cachereport.TrainingMeaning)
	for _, caveat := range l.training.Caveats() {
		p.Add(report.Note(caveat))
	}
	l.pane.Inspect(p)
}

func (l *trainingList) subject() any {
	if m, ok := l.table.Selected(); ok {
		return report.Trained(m.At.Offset)
	}
	return report.Trained(0)
}

func (l *trainingList) reveal(line int64) {
	l.pane.refilter()
	if m, ok := l.table.Select(func(m *aot.TrainedMethod) bool { return m.At.Offset == line }); ok {
		l.show(m)
	}
}
