package experiment_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func load(t *testing.T, paths ...string) *analysis.Workspace {
	t.Helper()
	ws, err := analysis.Load(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return ws
}

func judge(t *testing.T, before, after []*analysis.Run) *experiment.Result {
	t.Helper()
	r, err := experiment.Experiment{Before: experiment.NewSide(before, nil), After: experiment.NewSide(after, nil)}.Judge(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAStoredExperimentIsFoundAndJudged(t *testing.T) {
	found := experiment.Find(load(t, fixture.Experiment(t), fixture.Path("compare/before.log.gz")))
	if len(found) != 1 || len(found[0].Before.Runs) != 4 || !slices.Equal(found[0].Flags(), []string{fixture.TriedFlag}) {
		t.Fatalf("found %+v", found)
	}
	r := judge(t, found[0].Before.Runs, found[0].After.Runs)
	if r.Clock != experiment.ProcessTime || r.Overall.Verdict != experiment.Faster || math.Abs(r.Overall.Change+0.5) > 0.001 {
		t.Errorf("%+v", r.Times)
	}
	if len(r.Fixed) != 1 || r.Fixed[0].Callee.Name != "scan" || len(r.Introduced) != 1 || r.Introduced[0].Callee.Name != "parse" || len(r.Remaining) > 0 {
		t.Errorf("fixed %+v, introduced %+v, remaining %+v", r.Fixed, r.Introduced, r.Remaining)
	}
}

func TestOneRunThatDisagreesIsEnough(t *testing.T) {
	before, after := load(t, fixture.Path("repeats/before")).Runs, load(t, fixture.Path("repeats/after")).Runs
	for i := range after {
		mixed := slices.Clone(after)
		mixed[i] = before[0]
		if r := judge(t, before[1:], mixed); len(r.Fixed)+len(r.Introduced)+len(r.Changes) > 0 || r.Clock != experiment.Uptime {
			t.Errorf("with run %d unchanged: %d fixed, %d introduced, %d changes, timed by %q", i, len(r.Fixed), len(r.Introduced), len(r.Changes), r.Clock)
		}
	}
}

func TestALogThatCannotShowAFindingDoesNotFixIt(t *testing.T) {
	r := judge(t, load(t, fixture.Path("repeats/before")).Runs, load(t, fixture.Path("jit/c1-only.log.gz")).Runs)
	if len(r.Fixed) > 0 {
		t.Errorf("a run without C2 fixed %q", r.Fixed[0].Title)
	}
}

func TestAFailedOrDamagedRecordingGivesNoTime(t *testing.T) {
	for note, want := range map[string]experiment.Clock{
		`{"version": 1, "seconds": 0}`: experiment.NoClock, `{"version": 1, "seconds": -3}`: experiment.NoClock,
		`{"version": 2, "seconds": 1}`: experiment.Uptime, `{"ver`: experiment.Uptime,
	} {
		dir := fixture.Experiment(t)
		if err := os.WriteFile(filepath.Join(dir, "after", "after-2", ".hotlens", "run.json"), []byte(note), 0o600); err != nil {
			t.Fatal(err)
		}
		if r := judge(t, load(t, filepath.Join(dir, "before")).Runs, load(t, filepath.Join(dir, "after")).Runs); r.Clock != want || r.Flags() != nil {
			t.Errorf("%s: timed by %q, with flags %q", note, r.Clock, r.Flags())
		}
	}
}

func TestACallerThatIsNeverOptimizedFixesNoCall(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		t.Parallel()
		program := jdk.Compile(t, "TwoLimits")
		run := func(flags ...string) []*analysis.Run {
			return []*analysis.Run{program.Run(t, slices.Concat(planted.Logged, []string{"-Xbatch", "-XX:-UseOnStackReplacement"}, flags))}
		}
		before := run()
		for command, want := range map[string]int{"exclude,TwoLimits::parse": 0, "inline,TwoLimits::scan": 1} {
			if r := judge(t, before, run("-XX:CompileCommand="+command)); len(r.Fixed) != want {
				t.Errorf("%s fixed %d findings, want %d", command, len(r.Fixed), want)
			}
		}
	})
}

func TestAnExperimentThatEndedEarlySaysSo(t *testing.T) {
	dir := fixture.Experiment(t)
	last := filepath.Join(dir, "after", "after-4")
	note := experiment.NoteOf(load(t, last).Runs[0])
	if note.Seconds = 0; note.Write(last) != nil {
		t.Fatal("the note can't be written")
	}
	r, err := experiment.Find(load(t, dir))[0].Judge(t.Context())
	if err != nil || len(r.Overall.After) != 3 || !strings.Contains(strings.Join(r.Caveats, " "), "a run with the flags failed") {
		t.Errorf("%v; times %v, caveats %q", err, r.Overall.After, r.Caveats)
	}
}

func TestTotalsLeaveOutWhatGraalDoesNotLog(t *testing.T) {
	traced, plain := load(t, fixture.Path("graal/level1/run.log.gz")).Runs, load(t, fixture.Path("graal/merged/run.log.gz")).Runs
	has := func(r *experiment.Result, q experiment.Quantity) bool {
		return slices.ContainsFunc(r.Totals, func(total experiment.Total) bool { return total.Quantity == q })
	}
	if r := judge(t, traced, traced); has(r, experiment.EliminatedAllocations) || !has(r, experiment.InlinedCalls) {
		t.Errorf("with a trace: %+v", r.Totals)
	}
	if r := judge(t, plain, plain); has(r, experiment.InlinedCalls) || !has(r, experiment.Compilations) {
		t.Errorf("without: %+v", r.Totals)
	}
}
