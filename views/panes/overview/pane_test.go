package overview

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestRefusalsLeadToTheirCalls(t *testing.T) {
	p, host := viewtest.Open(t, New, fixture.Path("cases/plain.txt"))
	viewtest.Says(t, p.dashboard.verdict.Text(), "compilations: 2", "Unknown: no findings")
	viewtest.Says(t, p.instead.Text(), "callee is too large: 1")
	p.instead.Follow("callee is too large")
	want := report.Place{View: report.InliningView, Subject: report.Refusal{Compiler: jit.C1, Reason: "callee is too large"}}
	if len(host.Visited) != 1 || host.Visited[0] != want {
		t.Errorf("went to %v", host.Visited)
	}
}

func TestLinesThatWereNotUnderstoodCanBeShown(t *testing.T) {
	const odd = "<call method='999'/>"
	log := fixture.Write(t, "odd.log", `<hotspot_log version='160 1' process='1' time_ms='1'>
<compilation_log thread='2'>
<task compile_id='1' method='T m ()V' bytes='1' stamp='0.1'>
<type id='1' name='void'/>
<klass id='2' name='T'/>
<method id='3' holder='2' name='m' return='1' bytes='1'/>
<parse method='3'>
`+odd+`
</parse>
<task_done success='1' stamp='0.2'/>
</task>
</compilation_log>
<hotspot_log_done stamp='1'/>
</hotspot_log>
`)
	p, _ := viewtest.Open(t, New, log)
	if !p.files.Follow("Show 1 line") || p.Excerpt.Text() != odd {
		t.Errorf("showing %q for:\n%s", p.Excerpt.Text(), p.files.Text())
	}
}

func TestAFindingLeadsToTheVersionThatTells(t *testing.T) {
	p, host := viewtest.Open(t, New, fixture.Path("cases/trap-storm.log"))
	p.Inspector.Follow("#6")
	if want := (report.Place{View: report.LifecycleView, Subject: report.Version{ID: 6}}); len(host.Visited) != 1 || host.Visited[0] != want {
		t.Errorf("went to %v from:\n%s", host.Visited, p.Inspector.Text())
	}
	p.table.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if len(host.Visited) != 2 || host.Visited[1] != host.Visited[0] {
		t.Errorf("Enter went to %v", host.Visited)
	}
	p.Excerpt.Set()
	p.Inspector.Follow("trap-storm.log:")
	viewtest.Says(t, p.Excerpt.Text(), "uncommon_trap", "compile_id='6'")
}

func TestC2DecidesAfreshOnlyWhereItRuns(t *testing.T) {
	for file, want := range map[string]bool{"jit/c1-only.log.gz": false, "cases/plain.txt": true} {
		p, _ := viewtest.Open(t, New, fixture.Path(file))
		viewtest.Says(t, p.contents.Text(), "callee is too large")
		if strings.Contains(p.contents.Text(), "decides afresh") != want {
			t.Errorf("%s:\n%s", file, p.contents.Text())
		}
	}
}

// listed returns the verdict and the rows of the table.
func listed(p *Pane) string {
	text := p.dashboard.verdict.Text() + p.dashboard.gaps.Text()
	for _, r := range p.table.Rows() {
		text += "\n" + runreport.Where(r.Finding) + " | " + r.Summary
	}
	return text
}

// deoptLog writes a log in which one method after another loses its code four times.
func deoptLog(t *testing.T, compilations int) string {
	var log strings.Builder
	for id := range compilations {
		line := fmt.Sprintf("%7d %4d       4       kiln.Kiln::m%d (10 bytes)", 1000*(id+1), id+1, id/4)
		log.WriteString(line + "\n" + line + "   made not entrant: uncommon trap\n")
	}
	return fixture.Write(t, "deopts.txt", log.String())
}

func TestTheSelectedFindingOutlastsGrowth(t *testing.T) {
	p, host := viewtest.Open(t, New, deoptLog(t, 8))
	p.table.Step(1)
	host.Grow(deoptLog(t, 16))
	viewtest.Says(t, listed(p), "4 findings")
	viewtest.Says(t, p.Inspector.Text(), "Kiln::m1 lost")
}

func TestEveryFindingCanBeReached(t *testing.T) {
	p, _ := viewtest.Open(t, New, deoptLog(t, 48))
	viewtest.Says(t, listed(p), "5 findings", "(several) | 8 more methods")
	p.table.Step(4)
	p.Inspector.Follow("and 2 more")
	viewtest.Says(t, listed(p), "12 findings", "Kiln::m11 | lost")
	p.filter.search.SetText("M7 deopt")
	if rows := p.table.Rows(); len(rows) != 1 || !strings.Contains(p.Inspector.Text(), "Kiln::m7 lost") {
		t.Errorf("the search left:\n%s", listed(p))
	}
	p.filter.search.SetText("")
	p.filter.times.From.SetText("45")
	viewtest.Says(t, listed(p), "1 finding", "Kiln::m11 | lost")
	p.filter.times.To.SetText("soon")
	viewtest.Says(t, listed(p), "not a number of seconds")
}

func TestRunIsNotClearBesideARefusedFile(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/lambda-jdk17.log"), fixture.Path("reports/other-jit.txt"))
	viewtest.Says(t, listed(p), "Unknown: no findings", "other-jit.txt could not be read", "Some of the input could not be read")
}

func TestUnreportedEventsAreNotCountedAsNone(t *testing.T) {
	for file, want := range map[string][]string{
		"reports/hserr-events.log": {"call sites: unknown", "invalidations: unknown", "traps logged: 3"},
		"cases/plain.txt":          {"invalidations: 1", "traps: unknown"},
		"cases/fragment.log":       {"invalidations: 0", "traps logged: 0"},
	} {
		p, _ := viewtest.Open(t, New, fixture.Path(file))
		viewtest.Says(t, listed(p), want...)
	}
}

func TestAFindingSaysWhatItsShareCounts(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("jfr/jdk25/profile.jfr.gz"), fixture.Path("jfr/jdk25/jit.log.gz"))
	viewtest.Says(t, p.dashboard.verdict.Text(), "Ranked by 589 CPU samples")
	viewtest.Says(t, p.Inspector.Text(), "ProfileDemo::step", "of 589), counting those at the call")
}
