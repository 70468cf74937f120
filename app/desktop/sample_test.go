package desktop

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

func openedSample(t *testing.T) testShell {
	s := newTestShell(t)
	s.openSample()
	s.settle()
	return s
}

func TestTheSampleFillsEveryViewAndHasNoNotice(t *testing.T) {
	s := openedSample(t)
	for _, file := range s.workspace.Files {
		for _, notice := range file.Notices {
			t.Errorf("%s: %s", file.Path, notice.Text)
		}
	}
	// What each view opens on, for someone who goes down the rail.
	opensOn := map[report.View]struct {
		run  int
		says []string
	}{
		report.OverviewView:  {0, []string{"Model::score", "-XX:-DontCompileHugeMethods"}},
		report.ProfileView:   {0, []string{"Model::score", "interpreted"}},
		report.InliningView:  {0, []string{"C2, tier 4"}},
		report.LifecycleView: {0, []string{"unstable_if"}},
		report.AOTCacheView:  {2, []string{"Fraud", "TRAINING DATA"}},
		report.GraphsView:    {3, []string{"Shop::distance", "LOOPS"}},
		report.CodeView:      {0, []string{"C2, tier 4", "instructions"}},
		report.SourceView:    {0, []string{"Show in Code"}},
		report.CompareView:   {0, []string{"Model::score", "Before: not compiled. After: tier 4."}},
	}
	for _, v := range s.views {
		if s.switchTo(v.name); !v.HasData(s.workspace, s.run) || s.run.Index != opensOn[v.name].run {
			t.Errorf("%s has no data, or opens on run %d", v.name, s.run.Index)
		}
		viewtest.Says(t, s.text(), opensOn[v.name].says...)
	}
	cache := s.workspace.Runs[2].AOT
	if cache.Assembly == nil || !slices.ContainsFunc(cache.Loads, func(l aot.Load) bool { return l.Class == "Ranking" && !l.Hit }) {
		t.Error("the cache lacks its assembly, or the miss in production")
	}
	if _, err := s.workspace.Library.Source("Payment", "Fraud.java"); err != nil {
		t.Error(err)
	}
}

func TestTheSamplesGraalRunIsNamedForItsLog(t *testing.T) {
	viewtest.Says(t, words.RunLabels(openedSample(t).workspace.Runs)[3], "jit.log.zst · fraud.jar on JDK 17")
}

func TestTheSampleSaysWhatItsFlagDid(t *testing.T) {
	s := openedSample(t)
	// None of a huge method's time is warm-up, so its finding has the samples that Profile gives it.
	viewtest.Says(t, s.text(), "("+words.Number(int(s.run.Shares().Methods()[0].Self))+" of ")
	s.switchTo(report.CompareView)
	viewtest.Says(t, s.text(), "FINDINGS ONLY BEFORE", "Model::score is")
	s.showTry([]string{"-ea"})
	viewtest.Says(t, s.trial.sheet.Text(), "java can't run it")
}

func TestAPickKeepsTheRunOfADetour(t *testing.T) {
	s := openedSample(t)
	s.switchTo(report.GraphsView)
	s.press(fyne.KeyDown)
	if s.switchTo(report.LifecycleView); s.run.Index != 3 {
		t.Errorf("after a pick in run 3, Lifecycle shows run %d", s.run.Index)
	}
}
