package analysis_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
)

func TestReadersDeclareWhatTheyCover(t *testing.T) {
	xml, plain := textOf(t, casePath("trap-storm.log")), textOf(t, casePath("plain.txt"))
	killed, _, _ := strings.Cut(xml, "<destroy_vm")
	_, afterHeader, _ := strings.Cut(xml, "<task_queued")
	events := func(end jit.End, midRun bool) jit.Coverage {
		return jit.Coverage{
			End: end, MidRun: midRun, Compilations: jit.Complete, Invalidations: jit.Complete, Traps: jit.Complete, Descriptors: true, CallCounts: true,
			Dependencies: true,
		}
	}
	const (
		start   = "     10    1       3       A::f (5 bytes)\n"
		late    = "     20   90       3       A::g (5 bytes)\n"
		ending  = "     30    1       3       A::f (5 bytes)   made not entrant\n"
		trapped = "[0.040s][debug][deoptimization] cid=   1     level=4 A.f()I trap_bci=3 null_check none pc=0x1\n"
	)
	for name, test := range map[string]struct {
		text string
		want jit.Coverage
	}{
		"main returned":    {xml, events(jit.CleanExit, false)},
		"System.exit":      {grep(xml, "<destroy_vm", false), events(jit.Closed, false)},
		"killed":           {killed, events(jit.Cut, false)},
		"an excerpt":       {"<task_queued" + afterHeader, events(jit.CleanExit, true)},
		"tasks alone":      {xml[strings.Index(xml, "<task "):strings.Index(xml, "</task>\n")] + "</task>\n", jit.Coverage{Compilations: jit.Partial, Descriptors: true, CallCounts: true}},
		"PrintCompilation": {start + ending, jit.Coverage{Compilations: jit.Complete, Invalidations: jit.Complete}},
		"filtered text":    {start + late + ending, jit.Coverage{Compilations: jit.Partial, Invalidations: jit.Partial}},
		"cut text":         {start + late[:len(late)-6], jit.Coverage{Compilations: jit.Complete, End: jit.Cut}},
		"traps alone":      {trapped, jit.Coverage{Traps: jit.Complete}},
	} {
		got := onlyRun(t, loadText(t, test.text)).Coverage()
		if got.From < 0 || got.To < got.From {
			t.Errorf("%s covers the time from %v to %v", name, got.From, got.To)
		}
		got.From, got.To = 0, 0
		wantEqual(t, name, got, test.want)
	}
	wantEqual(t, "descriptors in text", onlyRun(t, loadText(t, plain)).Coverage().Descriptors, false)
}

var firedTrap = regexp.MustCompile("<uncommon_trap thread=")

func TestCorpusTrapsCountOnce(t *testing.T) {
	eachJDK(t, func(t *testing.T, dir string) {
		if filepath.Base(dir) == "jdk8" {
			t.Skip("JDK 8 has no -Xlog")
		}
		xml, text := textOf(t, filepath.Join(dir, "xlog.log.gz")), filepath.Join(dir, "xlog.txt.gz")
		firings := firedTrap.FindAllStringIndex(xml, -1)
		wantEqual(t, "firings", load(t, filepath.Join(dir, "xlog.log.gz"), text).Counts().TrapsFired, len(firings))
		if !strings.Contains(textOf(t, text), "trap_bci=") {
			return
		}
		// The XML stops early and the text starts late, so that neither has them all.
		early := xml[:firings[len(firings)*2/3][0]]
		lines := strings.SplitAfter(grep(textOf(t, text), "trap_bci=", true), "\n")
		w := load(t, folderOf(t, map[string]string{"early.log": early, "late.txt": strings.Join(lines[len(firings)/3:], "")}))
		wantEqual(t, "runs", len(w.Runs), 1)
		wantEqual(t, "firings of logs that overlap", w.Counts().TrapsFired, len(firings))
	})
}
