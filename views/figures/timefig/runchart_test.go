package timefig

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func runChartText(log *jit.Log, marked ...*jit.Compilation) (text string) {
	for _, box := range NewRunChart(log).Frame(900, marked...).Scene.Boxes {
		for _, line := range box.Lines {
			text += line.String() + "\n"
		}
		text += box.Tip + "\n"
	}
	return text
}

func TestRunChartSaysWhatIsUnknown(t *testing.T) {
	if NewRunChart(figuretest.LoadRun(t, "reports/hserr-events.log").JIT) != nil {
		t.Error("a crash file's last events were drawn as the whole run")
	}
	log := busyLog(4)
	log.CodeCache, log.Declared = nil, &jit.Coverage{Compilations: jit.Partial}
	text := runChartText(log)
	for _, want := range []string{"don't report invalidations", "no samples of it", "some may be missing"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestRunChartCountsEachTrapOnce(t *testing.T) {
	log := figuretest.LoadRun(t, "cases/trap-storm.log").JIT
	traps := 0
	for _, c := range log.Compilations {
		traps += len(c.Traps)
	}
	if got := len(NewRunChart(log).deopts); got != traps {
		t.Errorf("%d deoptimizations for %d traps", got, traps)
	}
	if text := runChartText(log, log.ByID(6)); !strings.Contains(text, "#6 Storm::vent was compiled at") {
		t.Errorf("no mark in:\n%s", text)
	}
}

func TestTheRecordersStartDoesNotSetTheScale(t *testing.T) {
	c := NewRunChart(busyLog(4))
	c.deopts = append(slices.Repeat([]bandEvent{{0, byRecorder}}, 800), bandEvent{0, lostCode})
	if !slices.ContainsFunc(c.Frame(900).Scene.Boxes, func(box diagram.Box) bool {
		return slices.ContainsFunc(box.Lines, func(line diagram.Line) bool {
			return strings.HasPrefix(line.String(), "0–1 per") && strings.HasSuffix(line.String(), "JFR 800")
		})
	}) {
		t.Error("no scale goes to 1 and counts the recorder's 800 apart")
	}
}
