package jittext

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readFile(tb testing.TB, file *source.File) []Run {
	tb.Helper()
	text, err := scan.NewText(file)
	if err != nil {
		tb.Fatal(err)
	}
	r := NewReader(file)
	lines := text.Lines(tb.Context(), 0, file.Size())
	for lines.Scan() {
		r.Line(lines.Line())
	}
	if err := lines.Err(); err != nil {
		tb.Fatal(err)
	}
	return r.Runs()
}

func readPath(tb testing.TB, path string) []Run { return readFile(tb, fixture.Open(tb, path)) }

// readText reads a log in which "»" stands for the indentation of a call in the compiled method.
func readText(tb testing.TB, text string) []Run {
	return readPath(tb, fixture.Write(tb, "log.txt", strings.ReplaceAll(text, "»", strings.Repeat(" ", tieredColumn))))
}

func readCase(t *testing.T, name string) Run {
	return only(t, readPath(t, fixture.Path("cases/"+name)))
}

// only returns the one run of a clean log.
func only(t *testing.T, runs []Run) Run {
	t.Helper()
	if len(runs) != 1 {
		t.Fatalf("got %d runs, want 1", len(runs))
	}
	for _, n := range runs[0].Notices {
		t.Errorf("notice: %s %v", n.Text, n.Evidence[:min(3, len(n.Evidence))])
	}
	return runs[0]
}

// outline writes a tree as "1 bulky inlined(3 mix inlined)".
func outline(tree *jit.Tree) string {
	var write func([]jit.Call) string
	write = func(calls []jit.Call) string {
		var parts []string
		for _, c := range calls {
			part := fmt.Sprintf("%d %s %v", c.BCI, c.Callee.Name, c.Outcome)
			if c.Late == jit.Late {
				part += " late"
			}
			if len(c.Calls) > 0 {
				part += "(" + write(c.Calls) + ")"
			}
			parts = append(parts, part)
		}
		return strings.Join(parts, ", ")
	}
	if tree == nil {
		return ""
	}
	return write(tree.Calls)
}

// summary writes each compilation as "id: outline", with "?" after the id of an uncertain one.
func summary(log *jit.Log) string {
	var parts []string
	for _, c := range log.Compilations {
		switch {
		case c.Tree == nil:
			parts = append(parts, fmt.Sprintf("%d none", c.ID))
		case c.Tree.Uncertain != "":
			parts = append(parts, fmt.Sprintf("%d?: %s", c.ID, outline(c.Tree)))
		default:
			parts = append(parts, fmt.Sprintf("%d: %s", c.ID, outline(c.Tree)))
		}
	}
	return strings.Join(parts, "; ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

const plain = "14: 1 bulky failed; 20: 1 bulky inlined(3 mix inlined)"

func TestPlainHoweverSaved(t *testing.T) {
	for _, name := range []string{"plain.txt", "plain-gradle.txt", "plain-sbt.txt", "plain-utf16.txt"} {
		log := readCase(t, name).JIT
		expect(t, name, summary(log), plain)
		expect(t, "invalidated at", log.ByID(14).Invalidation.Time, 246*time.Millisecond)
		expect(t, "state inferred", log.ByID(20).State == jit.Installed && log.ByID(20).StateInferred, true)
		expect(t, "lateness", log.ByID(20).Tree.Calls[0].Late, jit.LatenessUnknown)
	}
}

func TestTwoForks(t *testing.T) {
	runs := readPath(t, fixture.Path("cases/two-forks.txt"))
	if len(runs) != 2 {
		t.Fatalf("%d runs", len(runs))
	}
	expect(t, "first", summary(runs[0].JIT), plain)
	expect(t, "second", summary(runs[1].JIT), "14: 1 bulky failed; 20: 1 bulky failed")
}

func TestExcerpt(t *testing.T) {
	log := readCase(t, "excerpt.txt").JIT
	expect(t, "tree", summary(log), "-1: 9 load inlined(3 slot failed, 11 <init> failed), 17 seal inlined")
	expect(t, "root", log.Compilations[0].Method, nil)
	tray := log.Compilations[0].Tree.Calls[0].Calls[1]
	expect(t, "size", tray.Size, jit.Unknown)
	expect(t, "class", tray.Callee.Class, "kiln.Rack$Tray")
}

func TestLateCases(t *testing.T) {
	const rest = "29 hashCode intrinsic, 36 valueOf inlined, 39 intValue inlined"
	for name, want := range map[string]string{
		"late-jdk17.txt": "failed", "late-jdk24.txt": "devirtualized late", "late-jdk25.txt": "devirtualized late",
	} {
		all := readCase(t, name).JIT.Compilations
		tree := all[len(all)-1].Tree
		expect(t, name, outline(tree)+tree.Uncertain, "25 weigh inlined(1 mass "+want+"), "+rest)
		expect(t, "decisions on hashCode", len(tree.Calls[1].Decisions), 2)
		expect(t, "on time", tree.Calls[0].Late == jit.OnTime, name == "late-jdk25.txt")
	}
	mass := readCase(t, "late-jdk25.txt").JIT.ByID(8).Tree.Calls[0].Calls[0]
	expect(t, "target", mass.Callee.Class, "kiln.Late$Red")
	expect(t, "decisions", len(mass.Decisions), 3)
	expect(t, "reason", mass.Reason(), "late call devirtualization")
	expect(t, "draft", summary(readCase(t, "late-draft.txt").JIT), "41: 1 bulky inlined late")
}

func TestTiers(t *testing.T) {
	run := readCase(t, "tiers-jdk25.txt")
	expect(t, "version", run.VM.Version, jvm.Version{Min: 25})
	var coat *jit.Compilation
	var bulky []string
	invalidations := 0
	for _, c := range run.JIT.Compilations {
		switch c.Method.Name {
		case "coat":
			coat = c
		case "fire":
			bulky = append(bulky, fmt.Sprint(c.Tier, c.Tree.Calls[0].Outcome))
		}
		if c.Invalidation != nil {
			invalidations++
		}
	}
	expect(t, "bulky", fmt.Sprint(bulky), "[3 failed 4 inlined]")
	expect(t, "invalidations", invalidations, 6)
	expect(t, "coat", outline(coat.Tree), "2 shine inlined, 2 shine inlined")
	for i, c := range coat.Tree.Calls {
		expect(t, "receiver", c.Profile.Receivers[c.Receiver].Class, c.Callee.Class)
		expect(t, "count", c.Profile.Receivers[c.Receiver].Count, []int{5120, 131}[i])
		expect(t, "total", c.Profile.Total, 5251)
	}
}

func TestDecoratedXlog(t *testing.T) {
	run := readCase(t, "xlog-jdk17.txt")
	var kiln, invalidations, calls int
	for _, c := range run.JIT.Compilations {
		if strings.HasPrefix(c.Method.Class, "kiln.") {
			kiln++
		}
		if c.Invalidation != nil {
			invalidations++
		}
		calls += c.Tree.Tally().Total()
	}
	expect(t, "compilations, invalidations and calls", [3]int{kiln, invalidations, calls}, [3]int{11, 6, 12})
	expect(t, "started", run.JIT.ByID(9).Started, 232*time.Millisecond)
	expect(t, "escapes", outline(run.JIT.ByID(12).Tree), "1 bulky failed, 5 größe inlined")
	expect(t, "start", run.VM.Start.UTC().Format("15:04:05.0"), "11:42:48.0")
	expect(t, "uncertain", strings.Contains(summary(run.JIT), "?"), false)
}

func TestConsoleSplitByWriters(t *testing.T) {
	_, console := readXML(t, fixture.Path("cases/interleaved.log"))
	expect(t, "trees", summary(only(t, console).JIT), "1: 1 bulky inlined; 2: 2 shine failed; 3: 1 <init> inlined")
}

func TestShapes(t *testing.T) {
	const c1, c2 = "100    1       3       a.A::f (40 bytes)\n", "101    2       4       a.A::g (40 bytes)\n"
	for _, tc := range []struct{ name, text, want string }{
		{"program output", c1 + "hello\nworking" + c2 + "42»@ 1   a.A::p (4 bytes)   inline (hot)\n»@ 2   a.A::q (4 bytes)   inlinedone\n\n",
			"1: 2 q inlined; 2: 1 p inlined"},
		{"C1 line cut by a header and a tree", c1 + "»@ 3   a.A::p16" + c2 + "»@ 1   a.A::q (4 bytes)   inline (hot)\n (5 bytes)   inline\n",
			"1: 3 p16 inlined; 2: 1 q inlined"},
		{"C1 line cut by a tree", c1 + c2 + "»@ 3   a.A::p (5 bytes)»@ 1   a.A::q (4 bytes)   accessor\n   no static binding\n",
			"1: 3 p failed; 2: 1 q inlined"},
		{"C1 indentation cut by a tree", c1 + c2 + "        »@ 1   a.A::q (4 bytes)   accessor\n                      @ 3   a.A::p (5 bytes)   inline\n",
			"1: 3 p inlined; 2: 1 q inlined"},
		{"listing", c1 + "Compiled method (c1)     120    7       3       a.A::h (9 bytes)\n", "1 none"},
		{"two C2 threads", c2 + "102    3       4       a.A::h (40 bytes)\n»@ 1   a.A::p (4 bytes)   inline (hot)\n", "2 none; 3?: 1 p inlined"},
		{"owner too small", c2 + "102    3       4       a.A::h (5 bytes)\n»@ 9   a.A::p (4 bytes)   inline (hot)\n", "2: 9 p inlined; 3 none"},
		{"starts in mid-tree", "»    @ 1   a.A::p (9 bytes)   inline (hot)\n»@ 7   a.A::q (4 bytes)   inline (hot)\n" + c1 + "»@ 2   a.A::r (4 bytes)   inline\n",
			"1: 2 r inlined; -1: 1 p inlined, 7 q inlined"},
		{"no headers", "»@ 1   a.A::p (90 bytes)   callee is too large\n»@ 1   a.A::p (90 bytes)   inline (hot)\n", "-1?: 1 p failed; -1?: 1 p inlined"},
		{"Kotlin name", "100    1       3       a.ATest::adds (twice) well (40 bytes)\n»@ 1   a.core$_PLUS_::does it, really? (4 bytes)   inline\n",
			"1: 1 does it, really? inlined"},
		{"@ in a name", "100    1 %     3       a.A::loops @ work @ 4 (40 bytes)\n»@ 1   a.A::mails @ home (4 bytes)   inline\n" +
			"output»@ 5   a.A$mails @ home$1::invoke (4 bytes)   inline\n", "1: 1 mails @ home inlined, 5 invoke inlined"},
		{"unknown message", c2 + "»@ 1   a.A::p (4 bytes)   failed to inline: moon is full\n", "2: 1 p failed"},
		{"bound late, then refused", c2 + "»@ 1   a.S::p (0 bytes)   failed to inline: virtual call   callee changed to  a.A::p (9 bytes)   " +
			"failed to inline: disallowed by CompileCommand   late inline succeeded\n", "2: 1 p devirtualized late"},
		{"bimorphic", c2 + `»@ 2   B$Y::f (10 bytes)   inline (hot)
»@ 2   B$X::f (5 bytes)   inline (hot)
» \-> TypeProfile (2560/5120 counts) = B$X
» \-> TypeProfile (2560/5120 counts) = B$Y
»  @ 1   B::p (4 bytes)   inline (hot)
»  @ 1   B::q (4 bytes)   inline (hot)
»  @ 5   B::p (4 bytes)   inline (hot)
`, "2: 2 f inlined(1 q inlined, 5 p inlined), 2 f inlined(1 p inlined)"},
		{"bimorphic on one line", c2 + `»@ 2   B$Y::f (10 bytes)   inline (hot)   callee changed to  B$X::f (5 bytes)   inline (hot)` +
			`   callee changed to  B::go (8 bytes)    \-> TypeProfile (2560/5120 counts) = B$X   callee changed to  B::go (8 bytes)    \-> TypeProfile (2560/5120 counts) = B$Y
»  @ 1   B::p (4 bytes)   inline (hot)   callee changed to  B::q (4 bytes)   inline (hot)
»  @ 5   B::p (4 bytes)   inline (hot)
`, "2: 2 f inlined(1 q inlined, 5 p inlined), 2 f inlined(1 p inlined)"},
		{"both flags and -Xlog", c1 + "[0.100s][debug][jit,compilation]    1       3       a.A::f (40 bytes)\n" +
			"»@ 2   a.A::r (4 bytes)   inline\n[0.100s][debug][jit,inlining   ] »@ 2   a.A::r (4 bytes)   inline\n", "1: 2 r inlined"},
	} {
		t.Run(tc.name, func(t *testing.T) { expect(t, "trees", summary(only(t, readText(t, tc.text)).JIT), tc.want) })
	}
}

func TestFates(t *testing.T) {
	log := only(t, readText(t, `148 C2:   30    b  4       T::work (26 bytes)
    165   30   size: 1160(664) time: 17 inlined: 671 bytes
170 C2:   31 %     4       T::loop @ work @ 4 (26 bytes)
171 C2:   31 %     4       T::loop @ work @ 4 (26 bytes)   COMPILE SKIPPED: out of nodes (retry at different tier)
172 no compiler:   32     n 0       T::peek (native)   (static)
    190    W0.0    Q0.1   C16.8   33    b  4      T::rest(I)I (26 bytes) (inlined 671) (size 1160/600)
191   12       3       T::work (26 bytes)   made zombie
cid=  30     level=4 a.T.work(I)I trap_bci=4 bimorphic_or_optimized_type_check maybe_recompile pc=0x1 relative_pc=0x1
`)).JIT
	work, loop, rest := log.ByID(30), log.ByID(31), log.ByID(33)
	expect(t, "work", fmt.Sprint(work.State, work.StateInferred, work.CodeSize, work.CompileTime()), "installed false 664 17ms")
	expect(t, "trap", fmt.Sprint(work.Traps[0].Reason, " ", work.Traps[0].Frames), "bimorphic [{a.T::work 4}]")
	expect(t, "loop", fmt.Sprint(loop.State, loop.EntryBCI, " ", loop.Failure), "failed 4 out of nodes (retry at different tier)")
	expect(t, "loop's name", loop.Method.Name, "loop @ work")
	expect(t, "wrapper", log.ByID(32).Native, true)
	expect(t, "rest", fmt.Sprint(rest.Method.Descriptor, rest.CodeSize, rest.CompileTime()), "(I)I600 16.8ms")
	expect(t, "zombie", log.ByID(12).Invalidation, nil)
}

func TestNotices(t *testing.T) {
	const start = "100    1       3       a.A::f (40 bytes)\n»@ 1   a.A::p (4 bytes)   inline\n"
	for text, want := range map[string]string{
		"»@ 5   a.A::q (4 bytes)   callee is to":                                   "cut off",
		"»@ 5   a.A::q (4 by":                                                      "cut off",
		"101    2       3       a.A":                                               "cut off",
		"»@ 5   a.A::q @ 4 (4 bytes)   inline\n":                                   "1 line looks like",
		"»@ 5   a.A::q [4 bytes]\n»@ 9   what\n":                                   "2 lines look like",
		"»" + strings.Repeat("  ", MaxDepth) + "@ 1   a.A::q (4 bytes)   inline\n": "levels deep",
	} {
		run := readText(t, start+text)[0]
		if len(run.Notices) != 1 || !strings.Contains(run.Notices[0].Text, want) || run.Notices[0].Evidence[0].Line() != 3 {
			t.Errorf("%q: notices %v", text, run.Notices)
		}
		expect(t, "what came before", outline(run.JIT.ByID(1).Tree), "1 p inlined")
	}
	expect(t, "no last line break", summary(only(t, readText(t, strings.TrimSpace(start))).JIT), "1: 1 p inlined")
	expect(t, "foreign runs", len(readText(t, "12 34 std::vector (3 bytes)\n@ 5 past noon\n\tat a.A.f(A.java:3)\n")), 0)
}

func FuzzReader(f *testing.F) {
	for _, name := range []string{"plain.txt", "excerpt.txt", "late-jdk25.txt", "late-draft.txt", "tiers-jdk25.txt", "two-forks.txt"} {
		f.Add(contents(f, fixture.Path("cases/"+name)))
	}
	for _, name := range []string{"grepped-inlining.txt", "inlining-only.txt", "graal-called-c2.txt"} {
		f.Add(contents(f, fixture.Path("reports/"+name)))
	}
	f.Add("9    4    b  4       A::b (25 bytes)\n  ** not supported: arity=2\n  ** missing constant: opr=Parm\n" +
		strings.Repeat(" ", 34) + "@ 154   jdk.internal.vm.vector.VectorSupport::binaryOp (38 bytes)   failed to inline (intrinsic)\n")
	f.Add("9    4    b  4       A::b (25 bytes)\n" + strings.Repeat(" ", 30) + "@ 1  A.c(int):int (9 bytes)   not inlining relevance-based (nodes=9 > 3.0)\n" +
		"compilation of A.b(): \n  at A.b(A.java:2) [bci: 1]: \n     ???<InliningPhase> A.c(int): yes, trivial (nodes=9)\n" +
		"    at A.c(A.java:5) [bci: 3]: (no decisions made about A.d())\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		r := NewReader(&source.File{})
		for line := range strings.Lines(text) {
			body, whole := strings.CutSuffix(line, "\n")
			r.Line(&scan.Line{Text: []byte(body), Last: !whole, Decorators: scan.Decorators{Uptime: -1}})
		}
		for _, run := range r.Runs() {
			for _, c := range run.JIT.Compilations {
				for path, call := range c.Tree.All() {
					if call.Callee == nil || len(call.Decisions) == 0 || len(path) > MaxDepth {
						t.Fatalf("call %v of id %d: %+v", path, c.ID, call)
					}
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, text := range map[string]string{
		"inlining": contents(b, "testdata/two-threads.txt.gz"),
		"foreign":  "2026-01-02 10:11:12 INFO  [main] org.example.Server - request 4711 served in 12 ms\n",
	} {
		b.Run(name, func(b *testing.B) {
			file := fixture.Open(b, fixture.Write(b, "log.txt", strings.Repeat(text, 32<<20/len(text))))
			b.SetBytes(file.Size())
			b.ReportAllocs()
			for b.Loop() {
				readFile(b, file)
			}
		})
	}
}

func TestLinesWithoutHeadersGoByTheirThread(t *testing.T) {
	var text strings.Builder
	for bci, thread := range []int{4002, 4001, 4002, 4001, 4002} {
		fmt.Fprintf(&text, "[0.063s][%d][debug][jit,inlining] %30s@ %d   A::m%d (5 bytes)   inline (hot)\n", thread, "", bci, thread)
	}
	var got []string
	for _, c := range only(t, readText(t, text.String())).JIT.Compilations {
		got = append(got, fmt.Sprint(len(c.Tree.Calls), " of ", c.Tree.Calls[0].Callee))
	}
	expect(t, "trees", strings.Join(got, ", "), "3 of A::m4002, 2 of A::m4001")
}
