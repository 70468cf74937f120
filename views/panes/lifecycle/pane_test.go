package lifecycle

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

var jitDemo = fixture.Path("demo/JitDemo.log.gz")

func TestItOpensOnTheWorstTrouble(t *testing.T) {
	p, host := viewtest.Open(t, New, fixture.Path("cases/trap-storm.log"))
	viewtest.Says(t, p.Inspector.Text(), "Storm::vent", "#6 was not invalidated", "TRAP, FIRED 25 TIMES", "in Storm::vent @26")
	viewtest.Says(t, p.Excerpt.Text(), "action='none'")
	p.Inspector.Follow("in Storm::vent @26")
	if len(host.Visited) != 1 || host.Visited[0].View != report.InliningView {
		t.Errorf("went to %v", host.Visited)
	}
}

func TestAReasonFiltersTheLanesAndNamesTheClass(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	i := slices.IndexFunc(p.reasons.Rows(), func(s *breakdownRow) bool { return s.label == "marked for deoptimization" })
	p.reasons.OnSelect(p.reasons.Rows()[i])
	if rows := p.methods.Rows(); len(rows) != 1 || words.ShortName(rows[0].Method) != "JitDemo::hierarchy" {
		t.Fatalf("%d methods", len(rows))
	}
	viewtest.Says(t, p.Inspector.Text(), "Broken by: JitDemo$Derived")
}

func TestALogWithoutTrapsDoesNotCountThemAsNone(t *testing.T) {
	text, _ := viewtest.Open(t, New, fixture.Path("cases/plain.txt"))
	xml, _ := viewtest.Open(t, New, jitDemo)
	if unknown, known := text.methods.Rows()[0].traps, xml.methods.Rows()[0].traps; unknown >= 0 || known != 5 {
		t.Errorf("%d traps from the text, and %d from the XML", unknown, known)
	}
}

func TestAStoryTellsWhatTheNextVersionInlined(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/plain.txt"))
	p.Reveal(report.Version{ID: 20})
	viewtest.Says(t, p.Scene().Title, "The life of kiln.Kiln::fire")
	viewtest.Says(t, p.Inspector.Text(), "+ inlines Kiln::bulky @1", "#14 C1 t3: not used (inferred)")
}

func TestAGrownLogKeepsTheVersionAndTheTimeInView(t *testing.T) {
	p, host := viewtest.Open(t, New, jitDemo)
	p.Reveal(report.Version{ID: 140, Timeline: true})
	p.timeline.zoom(4)
	before, window := p.Subject(), p.timeline.view.Window
	host.Grow(jitDemo)
	if p.Subject() != before || p.timeline.view.Window != window {
		t.Errorf("at %+v in %v, after %+v in %v", p.Subject(), p.timeline.view.Window, before, window)
	}
}

func TestAMethodLeadsToItsHottestCode(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("jfr/jdk25/profile.jfr.gz"), fixture.Path("jfr/jdk25/jit.log.gz"))
	for _, name := range []string{"ProfileDemo::scramble", "ProfileDemo::stir"} { // stir is sampled only where it is inlined
		i := slices.IndexFunc(p.all, func(row *lifeRow) bool { return words.ShortName(row.Method) == name })
		p.Reveal(report.Spot{ID: jit.Unknown, Method: p.all[i].Method})
		viewtest.Says(t, p.Inspector.Text(), "C2, tier 4", "was not invalidated")
	}
}
