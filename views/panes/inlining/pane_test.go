package inlining

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

var jitDemo = fixture.Path("demo/JitDemo.log.gz")

func TestARefusalIsExplainedWithItsLimitAndItsLine(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	p.listSearch.SetText("jitdemo*sizes")
	viewtest.Says(t, p.Inspector.Text(), "JitDemo::huge", "Not inlined: hot method too big", "FreqInlineSize = 325", "365, which is 40 over")
	viewtest.Says(t, p.Excerpt.Text(), "<inline_fail reason='hot method too big'/>")
}

func TestFromACallToItsOtherSitesAndBack(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/plain.txt"))
	p.Reveal(report.Compilation{ID: 20, Path: jit.Path{0}})
	if !p.Inspector.Follow("everywhere") {
		t.Fatal("no link to the callee's sites")
	}
	sites := p.callers.sites.Rows()
	if len(sites) != 2 || sites[0].Call.Outcome != jit.Inlined || sites[1].Call.Reason() != "callee is too large" {
		t.Fatalf("sites: %v", sites)
	}
	p.callers.sites.OnActivate(sites[1])
	if at, _ := p.Subject().(report.Compilation); at.ID != 14 || len(at.Path) != 1 {
		t.Errorf("went to %+v", p.Subject())
	}
}

func TestSwitchesNarrowTheListToo(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/late-jdk25.log"))
	test.Tap(p.late)
	rows := p.trees.table.Rows()
	if len(rows) != 1 || rows[0].Method.Name != "batch" {
		t.Fatalf("%d rows", len(rows))
	}
	for _, row := range p.trees.calls.Rows() {
		if row.Passes != (row.Call.Late == jit.Late) {
			t.Errorf("%s: passes is %v", row.Call.Callee, row.Passes)
		}
	}
	p.listSearch.SetText("no such method")
	if p.Scene() != nil || p.Inspector.Text() != "" {
		t.Errorf("still showing %q", p.Inspector.Text())
	}
}

func TestARefusalFromTheOverviewFindsItsCalls(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	p.Reveal(report.Refusal{Compiler: jit.C2, Reason: "inlining too deep"})
	if rows := p.trees.table.Rows(); len(rows) != 1 || rows[0].Method.Name != "deep0" {
		t.Fatalf("%d rows", len(rows))
	}
	viewtest.Says(t, p.Inspector.Text(), "MaxInlineLevel = 15")
}

func TestWithoutTreesTheViewSaysWhy(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/jvmci.log"))
	if p.HasData(nil, p.run) {
		t.Error("the view claims to have trees")
	}
	viewtest.Says(t, p.NoData.Text(), "-Dgraal.TraceInlining=true", "-XX:+LogCompilation")
}

func TestCallsShowTheirTrapsAndEliminations(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	p.listSearch.SetText("JitDemo::escape")
	viewtest.Says(t, p.Inspector.Text(), "ELIMINATED ALLOCATIONS")
	p.listSearch.SetText("JitDemo::unstableIf")
	p.trees.table.Select(func(row *compilationRow) bool { return len(row.Traps) > 0 })
	p.trees.draw()
	viewtest.Says(t, p.Inspector.Text(), "TRAPS THAT FIRED", "unstable_if / reinterpret ×1", "TRAPS PLANTED WHILE PARSING", "BRANCH PROFILES")
}

func TestAGrownLogKeepsFilterSelectionAndFolds(t *testing.T) {
	p, host := viewtest.Open(t, New, jitDemo)
	p.listSearch.SetText("lambdas")
	p.trees.toggleFold(inlinefig.CallKey(jit.Path{0}))
	before, boxes := p.Subject().(report.Compilation), len(p.Scene().Boxes)
	host.Grow(jitDemo)
	if after := p.Subject().(report.Compilation); after.ID != before.ID || len(after.Path) != 1 || len(p.Scene().Boxes) != boxes || len(p.trees.table.Rows()) != 2 {
		t.Errorf("at %+v with %d boxes, after %+v with %d", after, len(p.Scene().Boxes), before, boxes)
	}
}

func TestACallShowsItsSourceLineAndBytecode(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo, fixture.Path("classes"), fixture.Path("programs"))
	p.listSearch.SetText("JitDemo::sizes")
	viewtest.Says(t, p.Inspector.Text(), "huge(x)", "@1 invokestatic")
}

func TestC1RefusalsMatterWhereC2NeverRuns(t *testing.T) {
	for file, want := range map[string]diagram.Tone{"jit/c1-only.log.gz": diagram.Trouble, "cases/plain.txt": diagram.Routine} {
		p, _ := viewtest.Open(t, New, fixture.Path(file))
		p.Reveal(report.Refusal{Compiler: jit.C1, Reason: "callee is too large"})
		if !slices.ContainsFunc(p.Scene().Boxes, func(box diagram.Box) bool { return strings.HasPrefix(box.Tip, "kiln.Kiln::bulky") && box.Tone == want }) {
			t.Errorf("%s: bulky lacks tone %d in %+v", file, want, p.Scene().Boxes)
		}
	}
}

func TestTheIcicleLeadsToACallThatIsFoldedAway(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	p.listSearch.SetText("JitDemo::deep0")
	p.trees.foldAll(true)
	deep := inlinefig.CallKey(jit.Path{0, 0, 0})
	p.formTabs.Select(asIcicle)
	if exported, err := p.Scene().Exported(t.Context()); err != nil || exported.Find(deep) == diagram.NoBox || p.Canvas.Scene().Find(deep) != diagram.NoBox {
		t.Fatal("the call should be in the icicle, which is what Export gets, and not in the folded diagram")
	}
	p.icicle.OnSelect(deep)
	steps := p.pathTo(p.Canvas.Selected())
	if p.Canvas.Scene().Find(deep) == diagram.NoBox || len(steps) != 4 || steps[3].Name != "JitDemo::deep3" {
		t.Errorf("the diagram is at %v", steps)
	}
}
