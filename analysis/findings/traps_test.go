package findings_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestHotThrowStorm(t *testing.T) {
	prove(t, proof{
		program: "HotThrow", flags: []string{"-Xbatch", "-XX:-OmitStackTraceInFastThrow"},
		kind: findings.TrapStorm, title: "null_check at HotThrow::length @ 1",
		says: []string{"keeps throwing a NullPointerException"}, omits: []string{"Cutoff", "warm-up", "unknown"},
		try: []string{"-XX:+OmitStackTraceInFastThrow"},
	})
}

func TestCutoffStorm(t *testing.T) {
	prove(t, proof{
		program: "Phases", flags: []string{"-Xbatch", "-XX:PerMethodRecompilationCutoff=2"}, args: []string{"3"},
		kind: findings.TrapStorm, title: "unstable_if at Phases::price @ 18",
		says: []string{"half of PerMethodRecompilationCutoff"}, omits: []string{"PerBytecode", "throwing", "unknown"},
		try:      []string{"-XX:PerMethodRecompilationCutoff=-1"},
		twinArgs: []string{"3", "twin"},
	})
}

func TestLoopOfPhases(t *testing.T) {
	prove(t, proof{
		program: "Phases", args: []string{"7"},
		kind: findings.DeoptLoop, title: "Phases::price lost its optimized code 7 times",
		says: []string{"7 different traps in Phases::price"}, omits: []string{"The same bet"},
		twinArgs: []string{"7", "twin"},
	})
}

func TestLoopOfOneBet(t *testing.T) {
	prove(t, proof{
		program: "BrokenClass",
		kind:    findings.DeoptLoop, title: "BrokenClass::read lost its optimized code 6 times",
		says: []string{"5 of the 6 had one cause: uninitialized", "The same bet was made again", "C2 knew", "initializer that failed"},
	})
}

func findIn(t *testing.T, jdk planted.JDK, program string, flags []string, args ...string) []findings.Finding {
	t.Helper()
	return findings.Find(jdk.Compile(t, program).Run(t, slices.Concat(planted.Logged, []string{"-Xbatch"}, flags), args...))
}

func TestOrdinaryWarmUp(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		if found := slices.Concat(findIn(t, jdk, "Phases", nil, "4"), findIn(t, jdk, "LoopExits", nil)); len(found) > 0 {
			t.Errorf("got %q", titles(t, found))
		}
	})
}

func TestLoopThatCameToStorm(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		found := findIn(t, jdk, "Phases", []string{"-XX:PerMethodRecompilationCutoff=10"}, "7")
		if f := wantOne(t, found, "trap-storm: A trap fired 50 times", "Phases::price lost its optimized code 6 times"); !f.Is(findings.DeoptLoop) {
			t.Errorf("it includes %q", f.Includes)
		}
	})
}

// wantOne checks that there is one finding, how its title starts, and parts of its advice.
func wantOne(t *testing.T, found []findings.Finding, title string, says ...string) findings.Finding {
	t.Helper()
	if got := titles(t, found); len(got) != 1 || !strings.HasPrefix(got[0], title) {
		t.Fatalf("got %q, want %q", got, title)
	}
	for _, part := range says {
		if !strings.Contains(found[0].Advice, part) {
			t.Errorf("%q is not in %q", part, found[0].Advice)
		}
	}
	return found[0]
}

func TestStormCauseNeedsItsMarker(t *testing.T) {
	data, err := os.ReadFile(fixture.Path("cases/trap-storm.log"))
	if err != nil {
		t.Fatal(err)
	}
	const title = "trap-storm: A trap fired 25 times"
	find := func(old, replacement string) []findings.Finding {
		return findings.Find(load(t, text(strings.Replace(string(data), old, replacement, 1))))
	}
	if f := wantOne(t, find("", ""), title, "PerMethodRecompilationCutoff"); f.Evidence[1].At.Line() != 257 {
		t.Errorf("the evidence is %+v", f.Evidence)
	}
	unmarked := wantOne(t, find("that='trap_action_change'", "that='other'"), title, "unknown")
	perBytecode := wantOne(t, find("mcount='3' decompiles='3' mdecompiles='3'", "recompiles2='25'"), title, "PerBytecodeRecompilationCutoff")
	line := "[0.200s][debug][deoptimization] cid=   6     level=4 a.T.work(I)I trap_bci=4 null_check none pc=0x1 relative_pc=0x1\n"
	inText := wantOne(t, findings.Find(load(t, text(strings.Repeat(line, 25)))), title, "unknown", "LogCompilation")
	for _, f := range []findings.Finding{unmarked, perBytecode, inText} {
		if len(f.Try) > 0 || strings.Contains(f.Advice, "PerMethod") {
			t.Errorf("got %q, and %s", f.Try, f.Advice)
		}
	}
}

func TestBetMadeAgainOnlyAfterItFailed(t *testing.T) {
	// Each compilation is installed as the one before it traps, and was begun some time before that.
	log := func(ahead time.Duration) analysis.Input {
		var events, tasks strings.Builder
		for id := 1; id <= 4; id++ {
			end := time.Duration(id) * time.Second
			const method = "method='T m ()V'"
			fmt.Fprintf(&events, "<uncommon_trap thread='1' reason='unstable_if' action='reinterpret' compile_id='%d' compiler='c2' stamp='%.3f'>\n"+
				"<jvms bci='3' %s/>\n</uncommon_trap>\n<make_not_entrant thread='1' compile_id='%[1]d' stamp='%.3[2]f'/>\n", id, end.Seconds(), method)
			fmt.Fprintf(&tasks, "<task compile_id='%d' %s stamp='%.3f'>\n<task_done success='1' stamp='%.3f'/>\n</task>\n",
				id, method, max(0, end-ahead).Seconds(), end.Seconds())
		}
		return text("<hotspot_log>\n<tty>\n" + events.String() + "</tty>\n" + tasks.String())
	}
	wantOne(t, findings.Find(load(t, log(500*time.Millisecond))), "deopt-loop: T::m", "#2 was begun after #1 had ended")
	if found := findings.Find(load(t, log(3500*time.Millisecond))); len(found) > 0 {
		t.Errorf("code that was begun before the first trap gave %+v", found)
	}
}

func TestALoopSaysWhichOSRCodeItLeavesOut(t *testing.T) {
	var events strings.Builder
	for id := 1; id <= 6; id++ {
		kind := ""
		if id == 1 {
			kind = " compile_kind='osr' osr_bci='2'"
		}
		fmt.Fprintf(&events, "<uncommon_trap thread='1' reason='unstable_if' action='reinterpret' compile_id='%d'%s compiler='c2' stamp='%[1]d.0'>\n"+
			"<jvms bci='%[1]d' method='T m ()V'/>\n</uncommon_trap>\n<make_not_entrant thread='1' compile_id='%[1]d' stamp='%[1]d.0'/>\n", id, kind)
	}
	found := findings.Find(load(t, text("<hotspot_log>\n<tty>\n"+events.String()+"</tty>\n")))
	wantOne(t, found, "deopt-loop: T::m lost its optimized code 5 times", "by leaving its loop, which happened once")
}

func TestOneRootIsOneFinding(t *testing.T) {
	found := findings.Find(load(t, file(fixture.Corpus(t, "jmh/jit-pid31520.log.gz"))))
	f := wantOne(t, found, "deopt-loop: B::phase and 2 methods that inline it lost their optimized code 28 times", "7 different traps in B::phase")
	if strings.Contains(f.Advice, "The same bet") {
		t.Error(f.Advice)
	}
}

// The log is cut from a run of Phases on JDK 11's Graal. Seven branches trap in turn, and all are logged at bci 0.
func TestJVMCITraps(t *testing.T) {
	const path = "testdata/graal-phases.log"
	f := wantOne(t, findings.Find(load(t, file(path))), "deopt-loop: Phases::price lost its optimized code 7 times",
		"unreached0, resumed at Phases::price @ 0", "a branch that had never been taken", "it is unknown whether")
	if strings.Contains(f.Advice, "one cause") || strings.Contains(f.Advice, "The same bet") {
		t.Error(f.Advice)
	}

	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	asC2 := load(t, text(strings.NewReplacer("jvmci", "c2", "JVMCI", "C2").Replace(string(data))))
	if trap := asC2.JIT.ByID(51).Traps[0]; trap.Reason != "null_assert" || trap.Resumed {
		t.Errorf("in C2's code, the trap is %+v", trap)
	}
	twoGuards := strings.Replace(string(data), "debug_id='0' compile_id='83'", "debug_id='9' compile_id='51'", 1)
	if sites := load(t, text(twoGuards)).JIT.ByID(51).TrapSites(); len(sites) != 2 {
		t.Errorf("two guards of one compilation gave %+v", sites)
	}
}

func TestGuardsTellAWarmUpFromOnePlace(t *testing.T) {
	for step, want := range []string{"all 7 were unreached0 at Phases::price (Phases.java:20)", "each trap was at another bytecode"} {
		run := load(t, file("testdata/graal-phases.log"))
		for i, c := range run.JIT.Compilations {
			for j := range c.Traps { // as a dump would
				frames := []jit.Frame{{Method: c.Method, BCI: 3 + i*step}}
				c.Guards = []*jit.Guard{{Frames: frames, Lines: []jit.SourceLine{{File: "Phases.java", Number: 20 + i*step}}}}
				c.Traps[j].Guard, c.Traps[j].Frames, c.Traps[j].Resumed = c.Guards[0], frames, false
			}
		}
		if f := wantOne(t, findings.Find(run), "deopt-loop: Phases::price lost its optimized code 7 times", want); strings.Contains(f.Advice, "The same bet") {
			t.Error(f.Advice)
		}
	}
}
