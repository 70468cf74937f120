package analysis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
)

// recordedJVM is one process as its recording, its LogCompilation file and both together show it.
type recordedJVM struct{ alone, logged, both *analysis.Run }

func loadOneRun(t *testing.T, paths ...string) *analysis.Run {
	t.Helper()
	ws, err := analysis.Load(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	if len(ws.Runs) != 1 {
		t.Fatalf("%v make %d runs", paths, len(ws.Runs))
	}
	return ws.Runs[0]
}

func TestRecordingsAgainstTheirLogs(t *testing.T) {
	logs, _ := filepath.Glob("../testdata/jfr/jdk*/jit.log.gz")
	if corpus := os.Getenv("HOTLENS_CORPUS"); corpus != "" {
		logs, _ = filepath.Glob(filepath.Join(corpus, "recordings/jfr/*/jit.log*"))
	}
	if len(logs) == 0 {
		t.Fatal("no recordings")
	}
	for _, log := range logs {
		t.Run(filepath.Base(filepath.Dir(log)), func(t *testing.T) {
			recording, _ := filepath.Glob(filepath.Join(filepath.Dir(log), "profile.jfr*"))
			r := recordedJVM{loadOneRun(t, recording[0]), loadOneRun(t, log), loadOneRun(t, recording[0], log)}
			r.checkNothingTwice(t)
			r.checkSamples(t)
			r.checkChoiceOfCompiler(t)
			if r.alone.JIT.Coverage().Recording {
				r.checkCompilations(t)
				r.checkTrees(t)
				r.checkChoiceOfCode(t)
			}
		})
	}
}

func atLeast(t *testing.T, what string, part, whole int, percent float64) {
	t.Helper()
	t.Logf("%s: %d of %d, %.1f%%", what, part, whole, 100*float64(part)/float64(max(whole, 1)))
	if float64(part)*100 < float64(whole)*percent {
		t.Errorf("%s: want at least %v%%", what, percent)
	}
}

func (r recordedJVM) checkNothingTwice(t *testing.T) {
	with, without := r.both.Counts(), r.logged.Counts()
	if without.Samples = r.alone.Counts().Samples; with != without {
		t.Errorf("with the recording the counts are %+v, and without it %+v", with, without)
	}
	got, want := r.both.JIT.Coverage(), r.logged.JIT.Coverage()
	if got.To = want.To; got != want {
		t.Errorf("with the recording the coverage is %+v, and without it %+v", got, want)
	}
	facts := func(c *jit.Compilation) string {
		end, _ := c.End()
		return fmt.Sprint(c.ID, c.Method, c.Tier, c.State, c.Started, c.Recorded, c.Tree.Tally(), len(c.Traps), end)
	}
	for _, c := range r.logged.JIT.Compilations {
		if got, want := facts(r.both.JIT.ByID(c.ID)), facts(c); got != want && c.State != jit.Waiting && c.State != jit.Unfinished {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func (r recordedJVM) checkCompilations(t *testing.T) {
	var implied, right int
	for _, c := range r.alone.JIT.Compilations {
		d := r.logged.JIT.ByID(c.ID)
		if d == nil {
			t.Fatalf("the log lacks #%d", c.ID)
		}
		if c.Method != nil && c.Method.StableName() != d.Method.StableName() ||
			c.Finished != jit.Unknown && c.Tier != jit.Unknown && (c.Tier != d.Tier || c.Compiler != d.Compiler || c.OSR != d.OSR || c.State != d.State) {
			t.Errorf("#%d is %v %v %v, and in the log %v %v %v", c.ID, c.Method, c.Tier, c.State, d.Method, d.Tier, d.State)
		}
		for _, trap := range c.Traps {
			if !slices.ContainsFunc(d.Traps, func(l jit.FiredTrap) bool {
				return l.Reason == trap.Reason && l.Action == trap.Action && l.Frames[0].BCI == trap.Frames[0].BCI && len(l.Frames) == len(trap.Frames)
			}) {
				t.Errorf("#%d: the log lacks %+v", c.ID, trap)
			}
		}
		if end := c.Invalidation; end != nil {
			if implied++; d.Invalidation != nil && end.Implied {
				right++
			}
		}
	}
	atLeast(t, "implied invalidations that the log has", right, implied, 99)
}

// chainsOf counts a tree's calls by their inlining chains and outcomes.
func chainsOf(into map[string]int, prefix string, calls []jit.Call, all func(chain string, call *jit.Call)) {
	for i := range calls {
		call := &calls[i]
		chain := fmt.Sprint(prefix, " ", call.BCI, " ", call.Outcome)
		if call.Outcome == jit.Inlined { // LogCompilation names the declared method of C1's refusals
			chain += " " + jvm.StableClass(call.Callee.Class) + "." + call.Callee.Name
		}
		into[chain]++
		all(chain, call)
		chainsOf(into, chain, call.Calls, all)
	}
}

func (r recordedJVM) checkTrees(t *testing.T) {
	var calls, right, sure, sureRight, inlined, found int
	unknown := map[string]bool{}
	for _, c := range r.alone.JIT.Compilations {
		d := r.logged.JIT.ByID(c.ID)
		if c.Tree == nil || d.State != jit.Installed || c.State != jit.Installed {
			continue
		}
		logged, recorded := map[string]int{}, map[string]int{}
		var loggedCalls []jit.Call
		if d.Tree != nil {
			loggedCalls = d.Tree.Calls
		}
		chainsOf(logged, "", loggedCalls, func(string, *jit.Call) {})
		chainsOf(recorded, "", c.Tree.Calls, func(chain string, call *jit.Call) {
			if _, known := jit.Classify(call.Reason()); !known {
				unknown[call.Reason()] = true
			}
			hit := min(logged[chain], 1)
			if calls, right = calls+1, right+hit; !call.ParentInferred {
				sure, sureRight = sure+1, sureRight+hit
			}
		})
		chainsOf(map[string]int{}, "", loggedCalls, func(chain string, call *jit.Call) {
			if call.Outcome == jit.Inlined {
				inlined, found = inlined+1, found+min(recorded[chain], 1)
			}
		})
	}
	if len(unknown) > 0 || calls == 0 {
		t.Errorf("of %d calls, these reasons are unknown: %v", calls, unknown)
	}
	atLeast(t, "recorded calls that the log has in the same place", right, calls, 98)
	atLeast(t, "the same, of those whose caller isn't inferred", sureRight, sure, 99)
	atLeast(t, "logged inlines that the recording has in the same place", found, inlined, 98)
}

func (r recordedJVM) checkSamples(t *testing.T) {
	shares := r.both.Shares()
	if shares.InCode == 0 {
		t.Fatal("no sample is in compiled code")
	}
	atLeast(t, "samples located with the log", int(shares.Located), int(shares.InCode), 99)

	// Alone, a recording can locate the samples in code whose compilation it saw.
	var seen, located, same int
	for i, sample := range r.both.Profile.CPU.Samples {
		f, g := topFrame(r.both.Profile, sample), topFrame(r.alone.Profile, r.alone.Profile.CPU.Samples[i])
		if f.Code == nil {
			continue
		}
		if c := r.alone.JIT.ByID(f.Code.ID); c != nil && c.Tree != nil {
			if seen++; g.Located {
				located++
			}
			if g.Code == c {
				same++
			}
		}
	}
	atLeast(t, "samples located without the log", located, seen, 99)
	atLeast(t, "the same, in the same code", same, seen, 90)
	if r.both.Profile.MarksInlining {
		r.checkInferredInlining(t)
	}
}

func topFrame(p *profile.Profile, sample profile.Sample) profile.Frame {
	if frames := p.Stacks[sample.Stack].Frames; len(frames) > 0 {
		return p.Frames[frames[0]]
	}
	return profile.Frame{}
}

// checkInferredInlining makes the profile like one of JDK 8 or 11, and compares what is inferred with what was erased.
func (r recordedJVM) checkInferredInlining(t *testing.T) {
	marked, erased := r.both.Profile, *r.both.Profile
	erased.MarksInlining, erased.Frames = false, slices.Clone(erased.Frames)
	for i, f := range erased.Frames {
		if f.Mode == profile.Inlined {
			f.Mode = profile.Compiled
		}
		erased.Frames[i] = profile.Frame{Method: f.Method, BCI: f.BCI, Line: f.Line, Mode: f.Mode}
	}
	inferred := erased.Locate(t.Context(), r.both.JIT, time.Time{})
	var frames, right int
	for i, sample := range marked.CPU.Samples {
		for depth, f := range marked.Stacks[sample.Stack].Frames {
			if mode := marked.Frames[f].Mode; mode.InCompiledCode() && !marked.Stacks[sample.Stack].Truncated {
				if frames++; inferred.Frames[inferred.Stacks[inferred.CPU.Samples[i].Stack].Frames[depth]].Mode == mode {
					right++
				}
			}
		}
	}
	atLeast(t, "frames whose erased mode is inferred", right, frames, 98)
}

// checkChoiceOfCode locates the stacks of traps, which name their compilation, as if they were samples.
func (r recordedJVM) checkChoiceOfCode(t *testing.T) {
	var b profile.Builder
	var ids []int
	for _, c := range r.alone.JIT.Compilations {
		for _, trap := range c.Traps {
			var frames []int32
			for i, f := range trap.Frames {
				mode := profile.Inlined
				if i == len(trap.Frames)-1 {
					mode = profile.Compiled
				}
				frames = append(frames, b.Frame(b.Method(*f.Method), int32(f.BCI), jit.Unknown, mode))
			}
			ids, b.CPU.Samples = append(ids, c.ID), append(b.CPU.Samples, profile.Sample{Time: trap.Time, Stack: b.Stack(profile.Stack{Frames: frames})})
		}
	}
	b.Start, b.MarksInlining = r.alone.VM.Start, true
	located, right := b.Locate(t.Context(), r.both.JIT, r.both.VM.Start), 0
	for i, sample := range located.CPU.Samples {
		if code := topFrame(located, sample).Code; code != nil && code.ID == ids[i] {
			right++
		}
	}
	atLeast(t, "traps that are put in their own code", right, len(ids), 85)
}

// checkChoiceOfCompiler erases the marks that async-profiler gives C1's frames, and compares the choice with them.
func (r recordedJVM) checkChoiceOfCompiler(t *testing.T) {
	marked, erased := r.both.Profile, *r.both.Profile
	if !slices.ContainsFunc(marked.Frames, func(f profile.Frame) bool { return f.Mode == profile.CompiledByC1 }) {
		return
	}
	erased.Frames = slices.Clone(erased.Frames)
	for i := range erased.Frames {
		if f := &erased.Frames[i]; f.Mode == profile.CompiledByC1 {
			f.Mode = profile.Compiled
		}
	}
	inferred := erased.Locate(t.Context(), r.both.JIT, time.Time{})
	var frames, right int
	for i, sample := range marked.CPU.Samples {
		for depth, index := range marked.Stacks[sample.Stack].Frames {
			f := inferred.Frames[inferred.Stacks[inferred.CPU.Samples[i].Stack].Frames[depth]]
			if f.Mode != profile.Compiled || f.Code == nil {
				continue
			}
			if frames++; f.Code.Optimized() == (marked.Frames[index].Mode == profile.Compiled) {
				right++
			}
		}
	}
	atLeast(t, "frames that are put in code of the right compiler", right, frames, 98)
}

// On JDK 11, a lambda's class has another suffix in a recording than in a log.
func TestRecordingWithTextLog(t *testing.T) {
	const text, recording = "../testdata/jfr/lambdas11/console.txt.gz", "../testdata/jfr/lambdas11/profile.jfr.gz"
	logged, both := loadOneRun(t, text), loadOneRun(t, recording, text)
	if got, want := both.Counts(), logged.Counts(); got.Compilations != want.Compilations || got.Invalidations != want.Invalidations || got.CallSites == 0 {
		t.Errorf("with the recording the counts are %+v, and without it %+v", got, want)
	}
	for _, c := range both.JIT.Compilations {
		if c.Recorded || c.Finished != jit.Unknown && c.Finished < c.Started-3*time.Millisecond {
			t.Errorf("#%d starts at %v and finishes at %v, and only the recording has it: %v", c.ID, c.Started, c.Finished, c.Recorded)
		}
	}
	shares := both.Shares()
	atLeast(t, "samples located", int(shares.Located), int(max(shares.InCode, 1)), 95)
	if other, _ := analysis.Load(t.Context(), analysis.Paths(text, "../testdata/jfr/jdk17/profile.jfr.gz"), analysis.Options{}); len(other.Runs) != 2 {
		t.Error("the recording of another JVM was joined to the log")
	}
}

func TestRecordingSaysWhatItCovers(t *testing.T) {
	for file, want := range map[string]jit.Coverage{
		"jdk8/profile":  {Compilations: jit.Complete, End: jit.CleanExit},
		"jdk25/profile": {Compilations: jit.Complete, Traps: jit.Complete, End: jit.CleanExit},
		"jdk25/default": {Compilations: jit.Partial, Traps: jit.Complete, End: jit.CleanExit},
		"jdk25/killed":  {Compilations: jit.Complete, Traps: jit.Complete, End: jit.Cut},
	} {
		got := loadOneRun(t, "../testdata/jfr/"+file+".jfr.gz").JIT.Coverage()
		want.From, want.To, want.MidRun, want.Recording, want.Descriptors = got.From, got.To, true, true, true
		if got != want || got.From <= 0 || got.To <= got.From {
			t.Errorf("%s covers %+v, want %+v", file, got, want)
		}
	}
}

func TestRecorderStartIsNoTrouble(t *testing.T) {
	ended := 0
	for _, life := range loadOneRun(t, "../testdata/jfr/jdk17/jit.log.gz").JIT.Lives() {
		if v := life.Versions; len(v) > 0 && v[0].Native && life.Trouble() > 0 {
			t.Errorf("the wrapper of %v has trouble", life.Method)
		} else if len(v) == 1 && life.Traps == 0 && v[0].Ending != nil && v[0].Ending.ByFlightRecorder() {
			if ended++; life.Trouble() != 0 {
				t.Errorf("%v has trouble %d", life.Method, life.Trouble())
			}
		}
	}
	if ended < 100 {
		t.Errorf("the recorder ended only %d methods", ended)
	}
}
