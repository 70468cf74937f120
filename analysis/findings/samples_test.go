package findings_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

// rankOf returns the place of the first finding with a text in its title, or the number of findings.
func rankOf(found []findings.Finding, text string) int {
	if i := slices.IndexFunc(found, func(f findings.Finding) bool { return strings.Contains(f.Title, text) }); i >= 0 {
		return i
	}
	return len(found)
}

// checkProfileDemo wants the real problems first, in the order of the time that the program gives them.
func checkProfileDemo(t *testing.T, paths ...string) []findings.Finding {
	t.Helper()
	result := findings.Check(planted.Load(t, paths...), findings.Options{})
	all := titles(t, result.Findings)
	for rank, real := range []string{"apply in ProfileDemo::step", "ProfileDemo::scramble", "ProfileDemo::classify"} {
		if rankOf(result.Findings, real) != rank || rank == len(all) {
			t.Fatalf("%q: %s is not number %d of %q", paths, real, rank+1, all)
		}
	}
	for _, f := range result.Findings[3:] {
		if f.Severity != findings.Minor || f.Kind == findings.DependencyStorm || strings.Contains(f.Title, "classify") {
			t.Errorf("%q also has the %s %q", paths, f.Severity, f.Title)
		}
	}
	// The program gives dispatch 70% of the time. Up to JDK 21, what falls in the stubs is lost.
	if share := result.Findings[0].Share.Fraction(); share < 0.5 || share > 0.75 || result.Ranking == "" {
		t.Errorf("%q: the first has a share of %f. %s", paths, share, result.Ranking)
	}
	return result.Findings
}

func demoFiles(jdk string) []string {
	return []string{fixture.Path("jfr/" + jdk + "/profile.jfr.gz"), fixture.Path("jfr/" + jdk + "/jit.log.gz")}
}

func TestProfileDemo(t *testing.T) {
	checkProfileDemo(t, demoFiles("jdk8")...)
	for _, jdk := range []string{"jdk17", "jdk25"} {
		f := checkProfileDemo(t, demoFiles(jdk)...)[2]
		if f.Kind != findings.EscapingAllocation || !f.Is(findings.HotCallNotInlined) || !strings.HasSuffix(f.Title, "(inferred)") ||
			!slices.Equal(f.Try, []string{"-XX:CompileCommand=inline,ProfileDemo::classify"}) {
			t.Errorf("%s: %+v", jdk, f)
		}
	}
}

func TestSamplesGiveALoggedCallItsLine(t *testing.T) {
	title := func(files ...string) string {
		found := findings.Find(planted.Load(t, files...))
		return found[slices.IndexFunc(found, func(f findings.Finding) bool {
			return f.Kind == findings.MegamorphicCall && f.Method != nil && f.Method.Class == "ProfileDemo"
		})].Title
	}
	if with, without := title(demoFiles("jdk25")...), title(demoFiles("jdk25")[1]); !strings.Contains(with, " (line ") || !strings.Contains(without, " @ ") {
		t.Errorf("got %q with samples, and %q without", with, without)
	}
}

// Only samples can show the megamorphic call here.
func TestProfileDemoRecordingAlone(t *testing.T) {
	for _, jdk := range []string{"jdk8", "jdk17", "jdk25", "async-profiler"} {
		checkProfileDemo(t, demoFiles(jdk)[0])
	}
}

func TestProfileDemoCorpus(t *testing.T) {
	for _, name := range []string{"jdk8", "jdk11", "jdk17", "jdk21", "jdk25", "async-profiler"} {
		dir := "../recordings/jfr/" + name
		checkProfileDemo(t, fixture.Corpus(t, dir+"/profile.jfr"), fixture.Corpus(t, dir+"/jit.log.gz"))
	}
	const attached = "../recordings/jfr/jdk25/attached"
	checkProfileDemo(t, fixture.Corpus(t, attached+".jfr"), fixture.Corpus(t, attached+".jit.log.gz"))
}

func TestNoShareWithoutProfile(t *testing.T) {
	result := findings.Check(planted.Load(t, demoFiles("jdk25")[1]), findings.Options{})
	if result.Ranking != "" || len(result.Findings) == 0 || slices.ContainsFunc(result.Findings, func(f findings.Finding) bool { return f.Share != nil }) {
		t.Errorf("got %+v", result)
	}
}

func TestSharesAreOfTheRange(t *testing.T) {
	run := planted.Load(t, demoFiles("jdk25")...)
	var times []time.Duration
	for _, sample := range run.Profile.CPU.Samples {
		times = append(times, sample.Time)
	}
	slices.Sort(times)
	last := func(n int) findings.Result { return findings.Check(run, findings.Options{From: times[len(times)-n]}) }
	if result := last(200); result.Findings[0].Share.Of != 200 || strings.Contains(result.Unchecked, "too few") {
		t.Errorf("of 200 samples: %+v, %s", result.Findings[0].Share, result.Unchecked)
	}
	// So few samples don't show that the decoy is cold, so it keeps the grade that its counts give it.
	result := last(20)
	decoy := result.Findings[rankOf(result.Findings, "Plugin::id")]
	if !strings.Contains(result.Unchecked, "too few samples (20)") || result.Ranking != "" || decoy.Severity != findings.Notable {
		t.Errorf("of 20 samples: the decoy is %s. %s %s", decoy.Severity, result.Ranking, result.Unchecked)
	}
}

// The recorder's start makes calls in HashMap hot, which too few samples must not turn into the program's problem.
func TestFewSamplesLeaveOutTheRecordersCalls(t *testing.T) {
	run := planted.Load(t, demoFiles("jdk17")...)
	end := run.Profile.CPU.Samples[len(run.Profile.CPU.Samples)-1].Time
	found := findings.Check(run, findings.Options{From: end - 200*time.Millisecond, All: true}).Findings
	if len(found) == 0 || slices.ContainsFunc(found, func(f findings.Finding) bool { return !strings.Contains(f.Title, "ProfileDemo") }) {
		t.Errorf("got %q", titles(t, found))
	}
}

func TestTimeBelowACallIsNotItsCost(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "RareCalls")
		find := func(flags ...string) []findings.Finding {
			// Left to itself, C2 compiles each method before or after its caller, and gives other reasons.
			flags = slices.Concat(program.Sampled(), flags, []string{"-Xbatch", "-XX:CompileCommand=dontinline,RareCalls::late"})
			return findings.Check(program.Run(t, flags), findings.Options{All: true}).Findings
		}
		found := find()
		all := titles(t, found)
		frequent, late := rankOf(found, "RareCalls::frequent"), rankOf(found, "RareCalls::medium is not inlined")
		if max(frequent, late) > 1 || len(found) < 2 {
			t.Fatalf("the real problems are not first: %q", all)
		}
		for _, rare := range []string{"RareCalls::looping", "RareCalls::deep", "RareCalls::bulk"} {
			if i := rankOf(found, rare); i == len(found) || found[i].Severity != findings.Minor {
				t.Errorf("%s is not listed as minor: %q", rare, all)
			}
		}
		if !strings.Contains(found[late].Advice, "took the call for a rare one") || len(found[late].Try) == 0 {
			t.Fatalf("got %+v", found[late])
		}
		if after := find(found[late].Try...); rankOf(after, "RareCalls::medium") < len(after) {
			t.Errorf("with %q there is still %q", found[late].Try, titles(t, after))
		}
	})
}

func TestEscapingAllocationProof(t *testing.T) {
	prove(t, proof{
		program: "Boxes", sampled: true, withClasses: true,
		kind: findings.EscapingAllocation, title: "Boxes$Box::of allocates a Boxes$Box that is handed to Boxes::classify",
		says: []string{"By the class files"}, omits: []string{"inferred"}, try: []string{"-XX:CompileCommand=inline,Boxes::classify"},
	})
}

// The finding would also be gone if the call were inlined and the object still allocated.
func TestInliningRemovesTheAllocation(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Boxes")
		run := program.Run(t, append(program.Sampled(), "-Xbatch", "-XX:CompileCommand=inline,Boxes::classify"))
		p, bytes := run.Profile, int64(0)
		for i, sample := range p.Allocations.Samples {
			if i > 0 && p.Stacks[sample.Stack].Class == "Boxes$Box" { // the first stands for start-up too
				bytes += p.Allocations.Weight(i)
			}
		}
		// The warm-up makes 100,000 boxes of 24 bytes. Without the flag, the rest makes some hundred times as many.
		if bytes > 10e6 || len(p.CPU.Samples) == 0 {
			t.Errorf("%d samples show %d bytes of boxes", len(p.Allocations.Samples), bytes)
		}
	})
}

// A JVM with a recorder is slow to start, so each run has as many causes as go together.
func TestNotOptimizedProof(t *testing.T) {
	type cause struct{ title, try string }
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Unoptimized")
		opts := findings.Options{All: true, Library: libraryOf(t, filepath.Join(program.Classes, "Huge.class"))}
		check := func(name string, flags []string, args string, want ...cause) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run := program.Run(t, slices.Concat(program.Sampled("Huge", "Knot", "Backlog"), flags), strings.Fields(args)...)
				found := slices.DeleteFunc(findings.Check(run, opts).Findings, func(f findings.Finding) bool {
					return f.Kind != findings.NotOptimized && (f.Kind != findings.CompilerBacklog || f.Share == nil || f.Share.Samples == 0)
				})
				for _, c := range want {
					if i := rankOf(found, c.title); i == len(found) || strings.Join(found[i].Try, " ") != c.try {
						t.Errorf("want %q, with those flags, among %q", c, titles(t, found))
					}
				}
				if len(want) == 0 && (len(found) > 0 || len(run.Profile.CPU.Samples) == 0) {
					t.Errorf("%d samples give %q", len(run.Profile.CPU.Samples), titles(t, found))
				}
			})
		}
		const liftHuge, liftNodes, fastThrow = "-XX:-DontCompileHugeMethods", "-XX:CompileCommand=MaxNodeLimit,Knot::knot,240000", "-XX:+OmitStackTraceInFastThrow"
		limits := []string{"-Xbatch", "-XX:CompileCommand=MaxNodeLimit,Knot::knot,1000", "-XX:CompileCommand=dontinline,Knot::knot",
			"-XX:-OmitStackTraceInFastThrow", "-XX:-UseOnStackReplacement", "-XX:CompileCommand=dontinline,Unoptimized::stumble"}
		check("methods", append(slices.Clip(limits), "-XX:CompileCommand=exclude,*::chu*"), "churn knot huge stumble fickle",
			cause{"churn is still hot in the interpreter after warm-up: a compile command excludes it", ""},
			cause{"settle is still hot in the interpreter after warm-up: it is too large to be compiled", liftHuge},
			cause{"knot is still hot in C1's code after warm-up: the compiler gave up", liftNodes},
			cause{"stumble is still hot in the interpreter after warm-up: a trap keeps firing", fastThrow},
			cause{"after warm-up: it keeps losing its optimized code", ""})
		off := []string{"-Xint", "-XX:TieredStopAtLevel=1"}
		check("interpreter", off, "churn", cause{"ran with -Xint and -XX:TieredStopAtLevel=1", "-Xmixed -XX:TieredStopAtLevel=4"})
		check("C1", off[1:], "churn", cause{"is still hot in C1's code after warm-up, like all", "-XX:TieredStopAtLevel=4"})
		check("with the flags to try", slices.Concat(off, limits, []string{"-Xmixed", "-XX:TieredStopAtLevel=4", liftHuge, liftNodes, fastThrow}),
			"churn knot huge stumble")
		check("queue", []string{"-XX:-TieredCompilation", "-XX:CICompilerCount=1",
			"-XX:CompileCommand=dontinline,Backlog::*", "-XX:CompileCommand=RepeatCompilation,Backlog::slow,1000000000"}, "backlog churn",
			cause{"churn is still hot in the interpreter after warm-up: it was waiting for the compiler", ""},
			cause{"C2 was behind", "-XX:CICompilerCount=2 -XX:-UseDynamicNumberOfCompilerThreads"})
		// The program waits for C1. Otherwise the interpreter can fill a method's profile while C1 works on it, which takes it to C2's queue.
		busyC2 := fixture.Write(t, "directives.json",
			`[{match: "Backlog::slow", c2: {RepeatCompilation: 1000000000}}, {match: "*::*", c1: {BackgroundCompilation: false}}]`)
		// TieredOldPercentage makes these JDKs do as 8 and 11 do.
		check("tier 2", []string{"-XX:CICompilerCount=2", "-XX:TieredOldPercentage=2000000000", "-XX:CompileCommand=dontinline,Backlog::*", "-XX:CompileCommand=dontinline,Unoptimized::divide",
			"-XX:CompilerDirectivesFile=" + busyC2}, "backlog divide mark",
			cause{"divide is still hot in C1's code after warm-up: it was held at tier 2", ""})
	})
}

func TestCollapsedStacksWeighAVirtualCall(t *testing.T) {
	const dir = "../recordings/jfr/async-profiler/"
	found := findings.Check(planted.Load(t, fixture.Corpus(t, dir+"stacks.collapsed"), fixture.Corpus(t, dir+"jit.log.gz")), findings.Options{}).Findings
	// The program gives dispatch 70% of the time.
	if rankOf(found, "apply in ProfileDemo::step") != 0 || found[0].Share.Fraction() < 0.5 {
		t.Errorf("got %q", titles(t, found))
	}
}
