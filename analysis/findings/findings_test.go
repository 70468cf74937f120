package findings_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func load(t testing.TB, input analysis.Input) *analysis.Run {
	t.Helper()
	workspace, err := analysis.Load(t.Context(), []analysis.Input{input}, analysis.Options{})
	if err != nil || len(workspace.Runs) != 1 {
		t.Fatalf("%s: %v, %+v", input.Path, err, workspace)
	}
	t.Cleanup(func() { _ = workspace.Close() })
	return workspace.Runs[0]
}

func file(path string) analysis.Input { return analysis.Input{Path: path} }

func text(lines string) analysis.Input {
	return analysis.Input{Path: "text", Reader: strings.NewReader(lines)}
}

// titles also checks what every finding must have.
func titles(t *testing.T, found []findings.Finding) []string {
	t.Helper()
	var all []string
	for _, f := range found {
		if f.Advice == "" || len(f.Evidence) == 0 || slices.ContainsFunc(f.Evidence, func(e findings.Evidence) bool { return e.At.Line() == 0 && e.ClassFile == "" }) {
			t.Errorf("incomplete: %+v", f)
		}
		all = append(all, string(f.Kind)+": "+f.Title)
	}
	return all
}

// The logs under testdata come from Strain.java, except full-cache.*, which are cut from a run with -Xcomp.
func TestSmallLogs(t *testing.T) {
	for path, want := range map[string]string{
		fixture.Path("cases/plain.txt"):        "",
		fixture.Path("cases/tiers-jdk25.txt"):  "",
		fixture.Path("cases/jvmci.log"):        "",
		fixture.Path("cases/lambda-jdk17.log"): "",
		fixture.Path("cases/trap-storm.log"):   "trap-storm: A trap fired 25 times and the code stayed: unstable_if at Storm::vent @ 26",
		fixture.Path("cases/skip-chain.log"):   "aot-exclusion: kiln.legacy.Base is left out of the cache, and takes 2 classes with it",
		"testdata/excluded.txt":                "",
		"testdata/override.log.gz":             "dependency-storm: 12 compilations were invalidated by the loading of Strain$Leaky",
		"testdata/knot.log.gz":                 "compile-failed: Strain::knot was made not compilable at tier 4: out of nodes parsing method",
		"testdata/override-jdk25.txt":          "dependency-storm: 12 compilations were invalidated together at 0.216 s",
		"testdata/knot.txt":                    "compile-failed: The compiler gave up on Strain::knot: out of nodes parsing method (retry at different tier)",
		"testdata/full-cache.log":              "code-cache-full: The code cache filled up at 0.751 s",
		"testdata/full-cache.txt":              "code-cache-full: The code cache filled up at 0.751 s",
	} {
		if got := strings.Join(titles(t, findings.Find(load(t, file(path)))), "\n"); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestJitDemo(t *testing.T) {
	for _, jdk := range []int{8, 11, 17, 21, 24, 25, 26, 27} {
		for _, name := range []string{"batch.log.gz", "batch.txt.gz"} {
			path := fixture.Corpus(t, fmt.Sprintf("jit/jdk%d/%s", jdk, name))
			found := findings.Find(load(t, file(path)))
			got := titles(t, found)
			want := []string{
				"deopt-loop: JitDemo::flipFlop lost its optimized code 5 times",
				"hot-call-not-inlined: JitDemo::huge is not inlined in JitDemo::sizes: 365 bytes, 40 over FreqInlineSize",
			}
			if name == "batch.log.gz" {
				want = append(want, "megamorphic-call: The call of JitDemo$Shape::area in JitDemo::mega @ 1 is megamorphic")
			}
			for _, title := range want {
				if !slices.ContainsFunc(got, func(s string) bool { return strings.HasPrefix(s, title) }) {
					t.Fatalf("%s lacks %q in %q", path, title, got)
				}
			}
			if top := found[0]; top.Kind != findings.DeoptLoop || top.Method.String() != "JitDemo::flipFlop" {
				t.Errorf("%s starts with %+v", path, top)
			}
		}
	}
}

const refusal = `    210   14    b  4       kiln.Kiln::fire (10 bytes)
                              @ 1   kiln.Kiln::bulky (400 bytes)   hot method too big
`

func TestLaterCompilationOvercomesRefusal(t *testing.T) {
	found := findings.Find(load(t, text(refusal)))
	if len(found) != 1 || !strings.Contains(found[0].Advice, "-XX:FreqInlineSize=400") {
		t.Fatalf("got %+v", found)
	}
	e := found[0].Evidence[0]
	if site, ok := e.Compilation.Site(e.Path); !ok || site.Call.Callee.Name != "bulky" || e.At.Line() != 2 {
		t.Errorf("the evidence is %+v", e)
	}
	later := refusal + `    245   20    b  4       kiln.Kiln::fire (10 bytes)
                              @ 1   kiln.Kiln::bulky (400 bytes)   force inline by CompileCommand
`
	if found := findings.Find(load(t, text(later))); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

// deopts writes one lost compilation for each method name.
func deopts(flags string, methods ...string) string {
	var b strings.Builder
	for i, method := range methods {
		line := fmt.Sprintf("%7d %4d %-5s 4       kiln.Kiln::%s (10 bytes)", 100*(i+1), i+1, flags, method)
		b.WriteString(line + "\n" + line + "   made not entrant: uncommon trap\n")
	}
	return b.String()
}

func TestOSRExitsAreNoLoop(t *testing.T) {
	if found := findings.Find(load(t, text(deopts("%", "main @ 2", "main @ 12", "main @ 22", "main @ 32")))); len(found) > 0 {
		t.Errorf("four loops, each left once, gave %+v", found)
	}
	if found := findings.Find(load(t, text(deopts("%", slices.Repeat([]string{"main @ 2"}, 4)...)))); len(found) != 1 {
		t.Errorf("one loop, lost four times, gave %+v", found)
	}
}

func TestLongTailIsOneFinding(t *testing.T) {
	var methods []string
	for i := range 12 {
		methods = append(methods, slices.Repeat([]string{fmt.Sprint("m", i)}, 4+i)...)
	}
	found := findings.Find(load(t, text(deopts("", methods...))))
	if got := titles(t, found); len(got) != 5 || got[0] != "deopt-loop: Kiln::m11 lost its optimized code 15 times" {
		t.Fatalf("got %q", got)
	}
	if tail := found[4]; tail.Method != nil || len(tail.Evidence) != 6 || tail.More != 2 {
		t.Errorf("the tail is %+v", tail)
	}
}

func TestUnchecked(t *testing.T) {
	for name, want := range map[string]string{"plain.txt": "no call counts", "jvmci.log": "are for C2", "trap-storm.log": ""} {
		got := findings.Unchecked(load(t, file(fixture.Path("cases/"+name))))
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	path := os.Getenv("HOTLENS_LARGE_LOG")
	if path == "" {
		b.Skip("set HOTLENS_LARGE_LOG to a large LogCompilation file")
	}
	run := load(b, file(path))
	for b.Loop() {
		findings.Find(run)
	}
}
