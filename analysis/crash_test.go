package analysis_test

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

// The files of testdata/crash are from testdata/programs/Poke.java, but for stub-17, which is from an Unsafe.copyMemory.
// The crash files lack their sections on the machine.
func crashFile(name string) string { return fixture.Path("crash/" + name + ".gz") }

func unpackedText(tb testing.TB, path string) string {
	tb.Helper()
	file := fixture.Open(tb, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func runOfText(t *testing.T, texts ...string) *analysis.Run {
	t.Helper()
	var paths []string
	for i, text := range texts {
		paths = append(paths, fixture.Write(t, fmt.Sprintf("part%d.txt", i), text))
	}
	return planted.Load(t, paths...)
}

// firedTraps writes each site as "4 class_check weigh@1 x4".
func firedTraps(run *analysis.Run) string {
	var sites []string
	for _, c := range run.JIT.Compilations {
		for _, site := range c.TrapSites() {
			text := fmt.Sprint(c.ID, " ", site.Reason)
			for _, frame := range site.Frames {
				text += fmt.Sprintf(" %s@%d", frame.Method.Name, frame.BCI)
			}
			sites = append(sites, fmt.Sprintf("%s x%d", text, site.Count))
		}
	}
	return strings.Join(sites, ", ")
}

func TestReportOfCompilerCrash(t *testing.T) {
	run := planted.Load(t, fixture.Path("reports/hserr-compiler-crash.log"))
	wantEqual(t, "version", run.VM.Version.String(), "JDK 25")
	wantEqual(t, "pid", run.VM.PID, 1658)
	wantEqual(t, "state", run.JIT.ByID(24).State, jit.Unfinished)
	wantEqual(t, "traps", firedTraps(run), "19 class_check weigh@1 x4")
	found := findings.Check(run, findings.Options{Own: true, To: 1}).Findings
	if len(found) != 1 {
		t.Fatalf("findings = %+v", found)
	}
	wantEqual(t, "kind", found[0].Kind, findings.JVMCrash)
	wantEqual(t, "title", found[0].Title, "The JVM died in C2's compilation 24 of Quarry::weigh")
	wantEqual(t, "try", strings.Join(found[0].Try, " "), "-XX:CompileCommand=exclude,Quarry::weigh")
}

func TestReportOfCrashEvents(t *testing.T) {
	run := planted.Load(t, fixture.Path("reports/hserr-events.log"))
	wantEqual(t, "release", run.VM.Release, "1.8.0_472-b08")
	wantEqual(t, "compilations", run.Counts().Compilations, 5)
	wantEqual(t, "traps", firedTraps(run), "28 unstable_if sweep@6 x1, -1 unstable_if main@22 x1, -1 unstable_if grade@9 x1")
	wantEqual(t, "site", run.Crash.Site, jit.OutOfJavaMemory)
	wantEqual(t, "free", run.JIT.CodeCache[0].Free, 244629<<10)
	wantEqual(t, "note", strings.Contains(run.Files[0].Notices[0].Text, "only the last events"), true)
}

func TestCrashesOfEachJDK(t *testing.T) {
	for name, title := range map[string]string{
		"compiled-8.log":  "the compiled code of Poke::store, C2's compilation 18",
		"compiled-11.log": "the compiled code of Poke::store, C2's compilation 106",
		"compiled-11.out": "the compiled code of Poke::store, C2's compilation 106",
		"compiled-25.log": "the compiled code of Poke::store, C2's compilation 100",
		"abort-8.log":     "C2's compilation 16 of Poke::store",
		"abort-21.log":    "C2's compilation 15 of Poke::store",
		"abort-21.out":    "a compiler's thread",
		"heap-17.log":     "out of memory and ended itself, outside the JIT",
		"native-21.log":   "native code, outside the JIT",
		"kill-8.log":      "sent to it, outside the JIT",
		"kill-25.log":     "sent to it, outside the JIT",
	} {
		t.Run(name, func(t *testing.T) {
			run := planted.Load(t, crashFile(name))
			found := findings.Find(run)
			if len(found) != 1 || !strings.HasSuffix(found[0].Title, title) {
				t.Fatalf("findings = %+v", found)
			}
			wantEqual(t, "has a flag", len(found[0].Try) > 0, strings.HasPrefix(title, "C2's"))
			wantEqual(t, "version", fmt.Sprint(run.VM.Version.Min), regexp.MustCompile(`\d+`).FindString(name))
			wantEqual(t, "has options", slices.Contains(run.VM.Args, "-XX:-CreateCoredumpOnCrash"), strings.HasSuffix(name, ".log"))
			if slices.ContainsFunc(run.Files[0].Notices, func(n source.Notice) bool { return n.Severity > source.Info }) {
				t.Errorf("notices = %+v", run.Files[0].Notices)
			}
		})
	}
}

func TestCrashSites(t *testing.T) {
	const (
		signal = "# A fatal error has been detected by the Java Runtime Environment:\n#\n#  SIGSEGV (0xb) at pc=0x00007f10, pid=900, tid=901\n#\n# Problematic frame:\n# "
		inVM   = signal + "V  [libjvm.so+0x1]\n\nCurrent thread (0x00007f20):  "
	)
	for text, want := range map[string]jit.CrashSite{
		inVM + `WorkerThread "GC Thread#0" [id=1]`:                                          jit.InCollector,
		inVM + "VMThread [id=1]\nVM_Operation (0x7f30): GenCollectFull, mode: safepoint":    jit.InCollector,
		inVM + "VMThread [id=1]\nVM_Operation (0x7f30): RedefineClasses, mode: safepoint":   jit.InVM,
		inVM + `JavaThread "G1 watcher" [_thread_in_vm, id=1]`:                              jit.InVM,
		signal + "j  a.B.c()V+3 java.base@17":                                               jit.InInterpreter,
		signal + "v  ~StubRoutines::jbyte_disjoint_arraycopy":                               jit.InStub,
		signal + "J 7  java.util.zip.Inflater.end(J)V (0 bytes) @ 0x00007f10 [0x7f00+0x10]": jit.InStub,
		signal + "J 7% c1 a.B.c()V java.base@17 (9 bytes) @ 0x00007f10 [0x00007f00+0x10]":   jit.InCompiledCode,
		signal + "C  0x00007f10": jit.UnknownSite,
		"Current CompileTask:\nC2:   9120 4411 % !   4       a.B::c @ 12 (90 bytes)": jit.InCompiler,
		"# There is insufficient memory for the Java Runtime Environment to continue.\n" +
			"Current CompileTask:\nC2:9120 4411       4       a.B::c (90 bytes)": jit.OutOfNativeMemory,
	} {
		wantEqual(t, text, runOfText(t, text+"\n").Crash.Site, want)
	}
}

func TestCrashingInstruction(t *testing.T) {
	for _, name := range []string{"compiled-17.log", "compiled-25.log"} {
		var marked []string
		for _, l := range planted.Load(t, crashFile(name)).Listings {
			code, err := l.Load(t.Context())
			if err != nil || code.Cut {
				t.Fatalf("%s: listing %d is not whole: %v", name, l.ID, err)
			}
			if i := code.CrashIndex(); i >= 0 {
				marked = append(marked, l.Method.Name+": "+code.Instructions[i].Text)
			}
		}
		wantEqual(t, name, strings.Join(marked, "; "), "store: mov dword ptr [r10], edx")
	}
}

func TestCrashInStub(t *testing.T) {
	code, err := planted.Load(t, crashFile("stub-17.log")).Listings[0].Load(t.Context())
	if err != nil || code.CrashIndex() < 0 {
		t.Fatalf("no instruction is marked: %v", err)
	}
	wantEqual(t, "instruction", code.Instructions[code.CrashIndex()].Text, "vmovdqu ymm0, ymmword ptr [rdi+rdx*8-0x38]")
}

func TestCrashComesBeforeFullCache(t *testing.T) {
	var kinds []findings.Kind
	for _, f := range findings.Find(planted.Load(t, crashFile("full-cache-17.log"))) {
		kinds = append(kinds, f.Kind)
	}
	wantEqual(t, "kinds", fmt.Sprint(kinds), "[jvm-crash code-cache-full]")
}

func TestCrashFileJoinsItsLogs(t *testing.T) {
	xml, console, report := crashFile("compiled-17.xml"), crashFile("compiled-17.out"), crashFile("compiled-17.log")
	want := planted.Load(t, xml).Counts()
	for _, paths := range [][]string{{xml, report}, {report, console}, {console, report, xml}} {
		run := planted.Load(t, paths...)
		got := run.Counts()
		wantEqual(t, "counts", [...]int{got.Compilations, got.TrapsFired, got.Invalidations, got.Listings},
			[...]int{want.Compilations, want.TrapsFired, want.Invalidations, 2})
		wantEqual(t, "thread", run.Crash.Thread, "main")
	}
	// In a container the process id tells nothing, and a bug report has both in one text.
	inContainer := func(name string) string {
		return regexp.MustCompile(`pid=\d+`).ReplaceAllString(unpackedText(t, crashFile(name)), "pid=1")
	}
	banner, file := inContainer("abort-21.out"), inContainer("abort-21.log")
	wantEqual(t, "two files", runOfText(t, banner, file).Crash.CompileID, 15)
	wantEqual(t, "one text", runOfText(t, banner+file).Crash.CompileID, 15)
}

// A trap that the crash file no longer holds must not turn an invalidation into a failed dependency.
func TestLastTrapsExplainNoOtherEnding(t *testing.T) {
	run := runOfText(t, "100    2       4       Quarry::weigh (19 bytes)\n110    2       4       Quarry::weigh (19 bytes)   made not entrant\n"+
		unpackedText(t, fixture.Path("reports/hserr-compiler-crash.log")))
	wantEqual(t, "reason", run.JIT.Lives()[0].Versions[0].Ending.Reason, "uncommon trap")
}

func TestReportOfCodeList(t *testing.T) {
	text := unpackedText(t, fixture.Path("reports/codelist.txt"))
	run := runOfText(t, text)
	wantEqual(t, "counts", run.Counts(), analysis.Counts{Compilations: 23, Installed: 23, Invalidations: 7})
	wantEqual(t, "pid", run.VM.PID, 2465)
	c := run.JIT.ByID(13)
	wantEqual(t, "13", fmt.Sprintln(c.Method, c.Tier, c.CodeSize, c.Invalidation != nil), "Quarry::weigh 4 152 true\n")
	wantEqual(t, "twice", runOfText(t, text+text).Counts(), run.Counts())
	wantEqual(t, "without states", runOfText(t, regexp.MustCompile(`(?m)^(\d+ \d) \d`).ReplaceAllString(text, "$1")).Counts().Compilations, 23)

	// The list doesn't say why code is invalid, so however much is, it is no finding.
	var invalid strings.Builder
	for id := 1; id <= 30; id++ {
		fmt.Fprintf(&invalid, "%d 4 1 a.B.c()V [0x%[2]x000, 0x%[2]x100 - 0x%[2]x200]\n", id, id)
	}
	wantEqual(t, "verdict", findings.Check(runOfText(t, invalid.String()), findings.Options{}).Verdict, findings.Unknown)

	joined := planted.Load(t, crashFile("codelist-25.txt"), crashFile("kill-25.log"))
	wantEqual(t, "JDK 25's invalid code", joined.Counts().Invalidations, 5)
}

func TestReportOfTraceDeoptimization(t *testing.T) {
	const want = "2 unstable_if weigh@8 x1, 4 class_check weigh@1 x4, 5 bimorphic weigh@1 x4"
	text := unpackedText(t, fixture.Path("reports/tracedeopt.txt"))
	alone := regexp.MustCompile(`(?m)^\d.*\n`).ReplaceAllString(text, "")
	logged := strings.Repeat("[0.138s][debug][deoptimization] cid=   4     level=4 Quarry.weigh(LQuarry$Stone;I)I trap_bci=1 class_check maybe_recompile pc=0x7f10002c757c\n", 4)
	for name, texts := range map[string][]string{
		"whole": {text}, "alone": {alone}, "with -Xlog": {text + logged}, "with -Xlog's file": {text, logged}, "alone with -Xlog's file": {logged, alone},
	} {
		run := runOfText(t, texts...)
		wantEqual(t, name, firedTraps(run), want)
		wantEqual(t, name, fmt.Sprintln(run.JIT.ByID(5).Method, run.JIT.ByID(5).Tier), "Quarry::weigh 4\n")
	}
	wantEqual(t, "with LogCompilation", firedTraps(planted.Load(t, crashFile("traced-21.xml"), crashFile("traced-21.out"))), "15 unstable_if store@1 x1")
}

func TestFormsOfTraceDeoptimization(t *testing.T) {
	const (
		start      = "    100   16       4       a.B::outer (73 bytes)\n"
		tail       = " (@0x00007f38) thread=7 reason=null_check action=make_not_entrant unloaded_class_index=-1"
		frame      = "Compiled frame (sp=0x00007e50 unextended sp=0x00007e50, fp=0x00007ef0, real_fp=0x00007e80, pc=0x00007f38)\n"
		oldPacking = "DEOPT PACKING thread 0x00007aa0 " + frame + "     nmethod    281   16       4       a.B::outer (73 bytes)\n\n" +
			"     Virtual frames (innermost first):\n        0 - frame( sp=0x00007e50, pc=0x00007f38)\na.B.inner(B.java:13) - getfield @ bci 5 \n" +
			"        1 - frame( sp=0x00007e50, pc=0x00007f38)\na.B.outer(B.java:3) - invokestatic @ bci 9 \n"
	)
	for jdk, text := range map[int]string{
		8: "Uncommon trap occurred in a.B::outer" + tail + "\n" + oldPacking,
		17: "Uncommon trap   bci=5 pc=0x00007f38, relative_pc=0x00000018, method=a.B.inner()I, debug_id=0\n" +
			"Uncommon trap occurred in a.B::outer compiler=c2 compile_id=16" + tail + " debug_id=0\n" + oldPacking,
		21: "UNCOMMON TRAP method=a.B.inner()I  bci=5 pc=0x00007f38, relative_pc=0x00000018, debug_id=0 compiler=c2 compile_id=16" + tail + " debug_id=0\n" +
			"DEOPT PACKING thread=0x00007aa0 vframeArray=0x00007bb0\n   " + frame +
			"      VFrame 0 (0x00007cc0) - a.B.inner()I - getfield @ bci=5 \n      VFrame 1 (0x00007dd0) - a.B.outer()V - invokestatic @ bci=9 \n",
	} {
		for _, text := range []string{text, start + text} {
			run := runOfText(t, text)
			wantEqual(t, fmt.Sprint("JDK ", jdk), firedTraps(run), "16 null_check inner@5 outer@9 x1")
			wantEqual(t, "method", run.JIT.ByID(16).Method.Name, "outer")
		}
	}
}

func FuzzCrashFile(f *testing.F) {
	fuzzRuns(f, fixture.Path("reports/hserr-compiler-crash.log"), crashFile("abort-8.log"), crashFile("compiled-17.log"))
}
func FuzzCodeList(f *testing.F)            { fuzzRuns(f, fixture.Path("reports/codelist.txt")) }
func FuzzTraceDeoptimization(f *testing.F) { fuzzRuns(f, fixture.Path("reports/tracedeopt.txt")) }

func fuzzRuns(f *testing.F, seeds ...string) {
	for _, path := range seeds {
		f.Add(unpackedText(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		w, err := analysis.Load(t.Context(), analysis.Paths(fixture.Write(t, "input.log", text)), analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = w.Close() }()
		if slices.ContainsFunc(w.Files[0].Notices, func(n source.Notice) bool { return strings.Contains(n.Text, "This is a bug") }) {
			t.Fatalf("notices = %+v", w.Files[0].Notices)
		}
		for _, run := range w.Runs {
			if found := findings.Find(run); run.Crash != nil && found[0].Kind != findings.JVMCrash {
				t.Fatalf("the first finding is %+v", found[0])
			}
			for _, l := range run.Listings {
				if _, err := l.Load(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func TestHeadersOfACrashAskForNoHsdis(t *testing.T) {
	const (
		header = "<print_nmethod stamp='0.440'>\nCompiled method (c2)     439  107       4       Boom::poke (27 bytes)\n" +
			" total in heap  [0x00007f0bc40ce910,0x00007f0bc40cec50] = 832\n main code      [0x00007f0bc40ceac0,0x00007f0bc40ceb60] = 160\n"
		end       = "</print_nmethod>\n"
		noLibrary = "Could not load hsdis-amd64.so; library not loadable; PrintAssembly is disabled\n"
	)
	for console, want := range map[string]bool{
		header + end: false, header + end + header + end + noLibrary: false, // a crash on JDK 8, and on 11
		header + noLibrary + end: true, noLibrary + header + end: true,
	} {
		w := loadText(t, "<hotspot_log version='160 1' process='1' time_ms='1'>\n<tty>\n"+
			"<nmethod compile_id='107' compiler='c2' level='4' method='Boom poke (JI)I' bytes='27' stamp='0.4'/>\n"+
			console+"</tty>\n<hotspot_log_done stamp='1'/>\n</hotspot_log>\n")
		if strings.Contains(notices(w), "hsdis") != want {
			t.Errorf("%sgave: %s", console, notices(w))
		}
	}
}
