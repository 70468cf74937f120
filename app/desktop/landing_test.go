package desktop

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
)

func TestANewRunWithFindingsOpensOnThem(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	if s.drop(fixture.Path("cases/trap-storm.log")); s.current.name != report.OverviewView {
		t.Errorf("opened on %s", s.current.name)
	}
	s.Go(report.Place{View: report.LifecycleView})
	if s.drop(fixture.Path("cases/trap-storm.log")); s.current.name != report.LifecycleView {
		t.Errorf("more of the same run went to %s", s.current.name)
	}
	s.Go(report.Place{View: report.CompareView})
	if s.drop(fixture.Path("compare/before.log.gz")); s.current.name != report.CompareView {
		t.Errorf("a run to compare went to %s", s.current.name)
	}
}

func TestAFollowedRunTurnsToItsFirstFindingUnlessTheUserMoved(t *testing.T) {
	const loss = "    900   9N       4       kiln.Kiln::cool (12 bytes)\n    901   9N       4       kiln.Kiln::cool (12 bytes)   made not entrant: uncommon trap\n"
	for moved, want := range map[bool]report.View{false: report.OverviewView, true: report.InliningView} {
		s, path := newTestShell(t), fixture.Write(t, "jit.txt", string(fixtureBytes(t, "cases/plain.txt")))
		s.followPaths([]string{path})
		s.runUntilItSays("2 compilations")
		if s.current.name != report.InliningView {
			t.Fatalf("opened on %s", s.current.name)
		}
		if moved {
			s.current.Reveal(report.Compilation{ID: 14, Path: jit.Path{0}})
		}
		var losses string
		for _, n := range "1234" {
			losses += strings.NewReplacer("9N", "9"+string(n), " 90", " 9"+string(n)).Replace(loss)
		}
		appendTo(t, path, []byte(losses))
		if s.runUntilItSays("6 compilations"); s.current.name != want || !s.hasFindings() {
			t.Errorf("moved %t: now in %s", moved, s.current.name)
		}
		s.stopFollowing()
	}
}
