package logcompilation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func noConsole() func(*scan.Line) { return func(*scan.Line) {} }

func textOf(tb testing.TB, file *source.File) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(file)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func spool(tb testing.TB, content string) *scan.Text {
	tb.Helper()
	return textOf(tb, fixture.Open(tb, fixture.Write(tb, "test.log", content)))
}

func openCase(tb testing.TB, name string) *scan.Text {
	tb.Helper()
	return textOf(tb, fixture.Open(tb, fixture.Path("cases/"+name)))
}

func contentOf(tb testing.TB, text *scan.Text) string {
	tb.Helper()
	content, err := io.ReadAll(io.NewSectionReader(text.File, 0, text.File.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func readRun(tb testing.TB, text *scan.Text) Run {
	tb.Helper()
	runs, err := Read(tb.Context(), text, noConsole)
	if err != nil || len(runs) != 1 {
		tb.Fatalf("%d runs, error %v", len(runs), err)
	}
	return runs[0]
}

func check[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *source.File) bool { return a == b }),
		cmpopts.IgnoreFields(jit.Compilation{}, "Annotations")); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// outline spells a tree, one call a line.
func outline(tree *jit.Tree) []string {
	var lines []string
	for path, call := range tree.All() {
		line := fmt.Sprintf("%s@%d %s %s (%s)", strings.Repeat("  ", len(path)-1), call.BCI, call.Callee.Short(), call.Outcome, call.Reason())
		if call.Late == jit.Late {
			line += " late"
		}
		if call.Receiver != jit.Unknown {
			line += " for " + call.Profile.Receivers[call.Receiver].Class
		}
		lines = append(lines, line)
	}
	return lines
}

type counts struct{ Compilations, Installed, Trees, Invalidations, Traps, Native int }

func count(log *jit.Log) counts {
	n := counts{Compilations: len(log.Compilations)}
	add := func(to *int, condition bool) {
		if condition {
			*to++
		}
	}
	for _, c := range log.Compilations {
		add(&n.Installed, c.State == jit.Installed && !c.StateInferred)
		add(&n.Trees, c.Tree != nil)
		add(&n.Invalidations, c.Invalidation != nil)
		add(&n.Native, c.Native)
		n.Traps += len(c.Traps)
	}
	return n
}

func lastNamed(tb testing.TB, log *jit.Log, name string) *jit.Compilation {
	tb.Helper()
	for _, c := range slices.Backward(log.Compilations) {
		if c.Method.Name == name {
			return c
		}
	}
	tb.Fatalf("no compilation of %s", name)
	return nil
}

func TestRecognize(t *testing.T) {
	for name, want := range map[string]bool{
		"fragment.log": true, "jvmci.log": true, "killed-jvm/hs_c24476_pid24464.log": true,
		"plain.txt": false, "xlog-jdk17.txt": false,
	} {
		check(t, name, Recognize(t.Context(), openCase(t, name)), want)
	}
	check(t, "a bare task", Recognize(t.Context(), spool(t, "<task compile_id='1'>\n")), true)
	check(t, "other XML", Recognize(t.Context(), spool(t, "<?xml version='1.0'?>\n<task name='build'>\n")), false)
}

func TestKilledJVM(t *testing.T) {
	run := readRun(t, openCase(t, "killed-jvm/killed.log"))
	check(t, "counts", count(run.JIT), counts{Compilations: 20, Installed: 19, Invalidations: 4, Native: 10})
	check(t, "side files", run.SideFiles, []string{"hs_c24476_pid24464.log", "hs_c24478_pid24464.log"})
	if run.Complete || len(run.Notices) != 1 || !strings.Contains(run.Notices[0].Text, "did not exit cleanly") {
		t.Errorf("complete %v, notices %v", run.Complete, run.Notices)
	}
	trees := 0
	for _, name := range run.SideFiles {
		side := readRun(t, openCase(t, "killed-jvm/"+name))
		if !side.TasksOnly || len(side.Notices) > 0 || side.VM.PID != run.VM.PID {
			t.Errorf("%s: %+v", name, side)
		}
		trees += count(side.JIT).Trees
	}
	check(t, "trees", trees, 11)
}

func TestFragment(t *testing.T) {
	run := readRun(t, openCase(t, "fragment.log"))
	first, second := run.JIT.ByID(1), run.JIT.ByID(2)
	check(t, "states", []jit.State{first.State, second.State}, []jit.State{jit.Installed, jit.Unfinished})
	check(t, "tree without calls", first.Tree, &jit.Tree{})
	check(t, "tree", outline(second.Tree), []string{"@1 Kiln::bulky inlined (inline (hot))"})
	check(t, "notices", run.Notices, nil)
}

func TestDecimalComma(t *testing.T) {
	text := openCase(t, "decimal-comma.log")
	run := readRun(t, text)
	check(t, "compilation", run.JIT.ByID(1), &jit.Compilation{
		ID: 1, Method: &jvm.Method{Class: "kiln.Kiln", Name: "bulky", Descriptor: "(I)I"},
		Tier: 4, Compiler: jit.C2, Thread: "C2 CompilerThread0", EntryBCI: jit.Unknown,
		BytecodeSize: 49, CodeSize: 128, Address: 0x7f0000010010, Invocations: 5000,
		Queued: 1160 * time.Millisecond, Started: 1162 * time.Millisecond, Finished: 1168 * time.Millisecond,
		State: jit.Installed, Tree: &jit.Tree{}, At: text.File.At(int64(strings.Index(contentOf(t, text), "<task "))),
	})
	check(t, "VM", run.VM, jvm.VM{
		Name: "OpenJDK 64-Bit Server VM", Release: "1.8.0_402-b06", Version: jvm.StatedVersion(8),
		PID: 4100, Start: time.UnixMilli(1700000000000), Uptime: 1999 * time.Millisecond,
	})
}

func TestLambdas(t *testing.T) {
	var classes []string
	for _, name := range []string{"lambda-jdk17.log", "lambda-jdk25.log"} {
		run := readRun(t, openCase(t, name))
		check(t, "trees", count(run.JIT).Trees, 11)
		check(t, "notices", run.Notices, nil)
		apply := lastNamed(t, run.JIT, "viaLambda").Tree.Calls[0]
		body := apply.Calls[0]
		check(t, "callees", []string{apply.Callee.Name, body.Callee.Name}, []string{"applyAsInt", "lambda$main$0"})
		check(t, "outcomes", []jit.Outcome{apply.Outcome, body.Outcome}, []jit.Outcome{jit.Inlined, jit.Inlined})
		classes = append(classes, jvm.StableClass(apply.Callee.Class))
		check(t, "an escaped name", slices.ContainsFunc(run.JIT.Compilations, func(c *jit.Compilation) bool {
			return strings.Contains(fmt.Sprint(outline(c.Tree)), "::größe ")
		}), true)
	}
	check(t, "lambda classes", classes, []string{"kiln.Kiln$$Lambda", "kiln.Kiln$$Lambda"})
}

func TestLateDevirtualization(t *testing.T) {
	tree := lastNamed(t, readRun(t, openCase(t, "late-jdk25.log")).JIT, "batch").Tree
	check(t, "tree", outline(tree), []string{
		"@25 Late::weigh inlined (inline (hot))",
		"  @1 Late$Red::mass devirtualized (late call devirtualization) late",
		"@29 Object::hashCode intrinsic ((intrinsic))",
		"@36 Integer::valueOf inlined (inline (hot))",
		"@39 Integer::intValue inlined (accessor)",
	})
	mass := tree.Calls[0].Calls[0]
	var steps []string
	for _, d := range mass.Decisions {
		steps = append(steps, d.Callee.Short()+" "+d.Message)
	}
	check(t, "decisions", steps, []string{
		"Late$Clay::mass virtual call", "Late$Clay::mass late inline", "Late$Red::mass late call devirtualization",
	})
	check(t, "profile", []int{mass.Profile.Total, mass.Profile.Receivers[0].Count}, []int{5121, 1281})
}

func TestJVMCI(t *testing.T) {
	run := readRun(t, openCase(t, "jvmci.log"))
	check(t, "counts", count(run.JIT), counts{Compilations: 3, Installed: 3, Invalidations: 2})
	check(t, "compiler", run.JIT.ByID(12).Compiler, jit.JVMCI)
	check(t, "7", run.JIT.ByID(7).Invalidation.Reason, "JVMCI reprofile")
	check(t, "9", run.JIT.ByID(9).Invalidation.Reason, "JVMCI replaced with new code")
}

func TestTrapStorm(t *testing.T) {
	log := readRun(t, openCase(t, "trap-storm.log")).JIT
	for id, want := range map[int][2]int{3: {1, 2}, 4: {1, 10}, 5: {1, 18}, 6: {25, 26}} {
		c := log.ByID(id)
		check(t, "traps and bci", [2]int{len(c.Traps), c.Traps[0].Frames[0].BCI}, want)
		check(t, "invalidated", c.Invalidation != nil, id != 6)
		check(t, "one pointer a method", c.Traps[0].Frames[0].Method == c.Method, true)
	}
}

func consoleOf(t *testing.T, text *scan.Text) []string {
	t.Helper()
	var lines []string
	_, err := Read(t.Context(), text, func() func(*scan.Line) {
		return func(line *scan.Line) {
			lines = append(lines, fmt.Sprintf("%d:%d|%s", line.Thread, text.File.At(line.Offset).Line(), line.Text))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestConsoleRejoinsLines(t *testing.T) {
	const indent = "                              "
	check(t, "lines", consoleOf(t, openCase(t, "interleaved.log")), []string{
		"11:16|    100    1       4       kiln.Kiln::fire (10 bytes)",
		"12:19|    101    2       3       kiln.Kiln::coat (8 bytes)",
		"11:17|" + indent + "@ 1   kiln.Kiln::bulky (49 bytes)   inline (hot)",
		"12:20|" + indent + "@ 2   kiln.Kiln$Glaze::shine (0 bytes)   no static binding",
		"11:26|    102    3       4       kiln.Kiln$Matte::<init> (5 bytes)",
		"11:27|" + indent + "@ 1   java.lang.Object::<init> (1 bytes)   inline (hot)",
	})
	const away = "<writer thread='2'/>\n<writer thread='1'/>\n"
	check(t, "lines", consoleOf(t, spool(t, "<hotspot_log process='1'>\n<tty>\n<writer thread='1'/>\n"+
		indent+"@ 1   A::a (4 bytes)\n"+away+"   too big\n"+away+"\n"+
		indent+"@ 2   A::b (4 bytes)\n"+away+indent+"\n"+away+"@ 3   A::c (4 bytes)\n"+
		"<print_nmethod>\nmov <blob size='1'/>\neax</print_nmethod>\nend\n</tty>\n")), []string{
		"1:4|" + indent + "@ 1   A::a (4 bytes)   too big",
		"1:11|" + indent + "@ 2   A::b (4 bytes)",
		"1:14|" + indent + "@ 3   A::c (4 bytes)",
		"1:19|mov eax",
		"1:21|end",
	})
}

func TestJoinedLogsInAnyNumberOfParts(t *testing.T) {
	var joined strings.Builder
	for _, name := range []string{"lambda-jdk17.log", "killed-jvm/killed.log", "fragment.log", "jvmci.log", "late-jdk25.log"} {
		joined.WriteString(contentOf(t, openCase(t, name)))
	}
	text := spool(t, joined.String())
	consoles := 0
	want, err := readInChunks(t.Context(), text, func() func(*scan.Line) { consoles++; return noConsole() }, 1)
	var complete []bool
	for _, run := range want {
		complete = append(complete, run.Complete)
	}
	check(t, "complete", complete, []bool{true, false, true, true, true})
	check(t, "consoles", consoles, 5)
	for _, parts := range []int{2, 7, 100} {
		got, partsErr := readInChunks(t.Context(), text, noConsole, parts)
		check(t, "runs", got, want)
		check(t, "errors", errors.Join(err, partsErr), nil)
	}
}

func TestCutAnywhere(t *testing.T) {
	whole := contentOf(t, openCase(t, "late-jdk25.log"))
	var before counts
	for cut := strings.Index(whole, "<tty>"); cut < strings.Index(whole, "<hotspot_log_done"); cut += 53 {
		run := readRun(t, spool(t, whole[:cut]))
		now := count(run.JIT)
		if run.Complete || len(run.Notices) != 1 || now.Installed < before.Installed || now.Trees < before.Trees {
			t.Fatalf("cut at %d: %+v after %+v, notices %v", cut, now, before, run.Notices)
		}
		before = now
	}
	check(t, "counts at the last cut", before, count(readRun(t, spool(t, whole)).JIT))
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, openCase(t, "late-jdk25.log"), noConsole); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"fragment.log", "interleaved.log", "jvmci.log"} {
		f.Add(contentOf(f, openCase(f, name)))
	}
	for _, test := range treeTests {
		f.Add(task(test.steps))
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := fixture.Spool(t.Context(), "fuzz", strings.NewReader(content))
		if err != nil {
			t.Skip(err)
		}
		defer func() { _ = file.Close() }()
		text, err := scan.NewText(file)
		if err != nil {
			t.Skip(err)
		}
		runs, _ := readInChunks(t.Context(), text, noConsole, 3)
		for _, run := range runs {
			for _, c := range run.JIT.Compilations {
				check(t, "found by id", run.JIT.ByID(c.ID) == c, true)
				check(t, "calls", len(outline(c.Tree)), c.Tree.Tally().Total())
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := textOf(b, fixture.Open(b, fixture.Large(b)))
	b.SetBytes(text.File.Size())
	b.ReportAllocs()
	for b.Loop() {
		readRun(b, text)
	}
}
