package compare

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

var (
	// The second run had -XX:FreqInlineSize=400, which lets in the 365 bytes of huge.
	bothRuns = []string{fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz")}
	hugeSpot = report.Spot{ID: jit.Unknown, Method: &jvm.Method{Class: "JitDemo", Name: "huge"}}
)

func isHugeInSizes(c *compare.Change) bool {
	return c.Callee != nil && c.Callee.Name == "huge" && c.Method.Name == "sizes"
}

func selectHuge(t *testing.T, p *Pane) *compare.Change {
	t.Helper()
	rows := p.changes.table.Rows()
	i := slices.IndexFunc(rows[:min(3, len(rows))], isHugeInSizes)
	if i < 0 {
		t.Fatal("huge in sizes is not among the first three changes")
	}
	p.changes.reveal(rows[i])
	return rows[i]
}

func selectedText(t *testing.T, p *Pane) (text string) {
	t.Helper()
	i := p.Scene().Find(p.Canvas.Selected())
	if i == diagram.NoBox {
		t.Fatal("no box is selected")
	}
	for _, line := range p.Scene().Boxes[i].Lines {
		for _, span := range line {
			text += span.Text
		}
	}
	return text
}

func TestNewlyInlinedCallIsListedDrawnAndExplained(t *testing.T) {
	p, host := viewtest.Open(t, New, bothRuns...)
	change := selectHuge(t, p)
	viewtest.Says(t, selectedText(t, p), "huge", "newly inlined", "hot method too big")
	viewtest.Says(t, p.Inspector.Text(), "Newly inlined", "FreqInlineSize = 325 bytes of bytecode, by default. The callee has 365", "365 B", "with -XX:FreqInlineSize=400")
	viewtest.Says(t, p.Excerpt.Text(), "inline_success")
	p.Inspector.Follow("Show its line")
	viewtest.Says(t, p.Excerpt.Text(), "hot method too big")
	if host.Offered.ID != change.New.Compilation.ID || host.Offered.Method.Name != "huge" {
		t.Errorf("links were last asked for %+v, not for the call in the run after", host.Offered)
	}
}

func TestSwapReversesAndRevealGoesBack(t *testing.T) {
	p, _ := viewtest.Open(t, New, bothRuns...)
	selectHuge(t, p)
	subject := p.Subject()
	test.Tap(p.runs.swap)
	selectHuge(t, p)
	viewtest.Says(t, selectedText(t, p), "no longer inlined")
	p.Reveal(subject)
	if p.Subject() != subject {
		t.Errorf("came back to %v, not %v", p.Subject(), subject)
	}
}

func TestFiltersGiveWayToASpot(t *testing.T) {
	p, _ := viewtest.Open(t, New, bothRuns...)
	test.Type(p.changes.search, "no such name")
	viewtest.Says(t, p.changes.count.Text(), "0 of ")
	if p.Scene() != nil || !p.Knows(nil, nil, hugeSpot) || p.Knows(nil, nil, report.Spot{Method: &jvm.Method{Class: "No", Name: "such"}}) {
		t.Error("a filter should empty the picture, and not what the view knows")
	}
	p.Reveal(hugeSpot)
	viewtest.Says(t, selectedText(t, p), "huge")
}

func TestGrowthKeepsChoicesAndSelection(t *testing.T) {
	p, host := viewtest.Open(t, New, bothRuns...)
	test.Tap(p.runs.swap)
	p.changes.kindMenu()[1].Action()
	p.changes.table.Step(1)
	p.picture.reveal("root.0")
	subject, count := p.Subject(), p.changes.count.Text()
	host.Grow(bothRuns...)
	if p.Subject() != subject || p.changes.count.Text() != count {
		t.Errorf("now at %v of %s, was at %v of %s", p.Subject(), p.changes.count.Text(), subject, count)
	}
}

func TestNothingChangedIsSaid(t *testing.T) {
	p, _ := viewtest.Open(t, New, bothRuns...)
	report := compare.Runs(p.runs.before(), p.runs.before())
	p.accept(&report)
	viewtest.Says(t, p.Inspector.Text(), "Nothing changed", "Both runs compiled")
}

func TestOneRunIsNotEnough(t *testing.T) {
	p, _ := viewtest.Open(t, New, bothRuns[0], fixture.Path("cases/aot-one-step/aot.map"))
	if p.HasData(p.ws, p.ws.Runs[0]) || p.ShowsData() || p.Subject() != nil {
		t.Error("a log of the JIT was compared with a cache")
	}
}

func TestOnlyTheLinesOfAChangeAreLabelledWithTheirSide(t *testing.T) {
	p, _ := viewtest.Open(t, New, bothRuns...)
	change := selectHuge(t, p)
	strip := p.Excerpt.Foldable(func() {}).(fyne.Widget)
	strip.Resize(fyne.NewSize(1200, 22))
	for at, label := range map[source.Pos]string{change.Old.At: "Before · ", change.New.At: "After · ", change.New.Compilation.At: ""} {
		p.Follow(report.Evidence(at))
		if drawn := viewtest.Drawn(strip); !slices.Contains(drawn, label+at.String()) {
			t.Errorf("want %q among %q", label+at.String(), drawn)
		}
	}
}
