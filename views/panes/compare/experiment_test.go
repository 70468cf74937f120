package compare

import (
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestAnExperimentOpensOnItsVerdict(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Experiment(t))
	viewtest.Says(t, p.Scene().Title, fixture.TriedFlag)
	viewtest.Says(t, p.Inspector.Text(), "Faster", "scan is not inlined", "wall-clock time of the whole process", "Both sides were logged", "in turn")
	verdict := p.Subject()

	p.tabs.Press(changeTab)
	viewtest.Says(t, p.Inspector.Text(), "No longer inlined", "hold across 4 runs a side")
	change := p.Subject()
	p.Reveal(verdict)
	if p.tabs.Selected() != verdictTab || p.Subject() != verdict {
		t.Errorf("came back to %v, not to the verdict", p.Subject())
	}

	p.runs.experimentSelect.SetSelectedIndex(1)
	if p.outcome != nil || !p.runs.single.Visible() || p.picture.change == nil {
		t.Error("two single runs should be chosen, and their first change drawn")
	}
	p.Reveal(change)
	if p.outcome == nil || p.Subject() != change {
		t.Errorf("came back to %v, not %v", p.Subject(), change)
	}
}
