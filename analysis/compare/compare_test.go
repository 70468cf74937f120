package compare_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func load(tb testing.TB, input analysis.Input) *analysis.Run {
	tb.Helper()
	w, err := analysis.Load(tb.Context(), []analysis.Input{input}, analysis.Options{})
	if err != nil || len(w.Runs) == 0 {
		tb.Fatalf("no run in %s: %v", input.Path, err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	return w.Runs[0]
}

func file(tb testing.TB, path string) *analysis.Run { return load(tb, analysis.Input{Path: path}) }

func text(t *testing.T, log string) *analysis.Run {
	return load(t, analysis.Input{Path: "log", Reader: strings.NewReader(log)})
}

func wantChanges(t *testing.T, r compare.Report, want ...string) {
	t.Helper()
	var got []string
	for _, c := range r.Changes {
		subject := c.Name
		if c.Method != nil {
			subject = c.Method.Short()
		}
		if c.Callee != nil {
			subject += " > " + c.Callee.Short()
		}
		got = append(got, fmt.Sprintf("%s %s: %s -> %s", c.Kind, subject, c.Before, c.After))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The logs are of JitDemo under -Xbatch, the second with -XX:FreqInlineSize=400.
func TestRaisedLimit(t *testing.T) {
	before, after := file(t, fixture.Path("compare/before.log.gz")), file(t, fixture.Path("compare/after.log.gz"))
	r := compare.Runs(before, after)
	wantChanges(t, r,
		"newly-inlined JitDemo::sizes > JitDemo::huge: not inlined: hot method too big -> inlined",
		"code-size-changed JitDemo::sizes: 144 bytes -> 688 bytes")
	old := r.Changes[0].Old
	if site, ok := old.Compilation.Site(old.Path); !ok || site.Call.Callee.Name != "huge" {
		t.Errorf("path %v doesn't lead to huge", old.Path)
	}
	if lines, err := old.At.Excerpt(0, 0); err != nil || !strings.Contains(lines[0].Text, "hot method too big") {
		t.Errorf("the evidence is %v, %v", lines, err)
	}
	if first := compare.Runs(after, before).Changes[0]; first.Kind != compare.NoLongerInlined || first.Effect != compare.Worse {
		t.Errorf("the other way round, the first change is %+v", first)
	}
	wantChanges(t, compare.Runs(before, before))
}

func TestFormatsAgree(t *testing.T) {
	for _, jdk := range []int{8, 11, 17, 21, 24, 25, 26, 27} {
		base := fmt.Sprintf("jit/jdk%d/batch", jdk)
		r := compare.Runs(file(t, fixture.Corpus(t, base+".log.gz")), file(t, fixture.Corpus(t, base+".txt.gz")))
		wantChanges(t, r)
		if r.Compared < 80 {
			t.Errorf("JDK %d: only %d methods were compared", jdk, r.Compared)
		}
	}
}

// compiled returns the text of one compilation, with calls given as "bci   method (size bytes)   message".
func compiled(id, tier int, method string, calls ...string) string {
	log := fmt.Sprintf("%7d %4d    b  %d       %s\n", 100*id, id, tier, method)
	for _, call := range calls {
		log += strings.Repeat(" ", 30) + "@ " + call + "\n"
	}
	return log
}

func TestTextLogs(t *testing.T) {
	const hot, big = "1   A::g (40 bytes)   inline (hot)", "1   A::g (40 bytes)   hot method too big"
	const zero, one = "4   A::lambda$f$0 (9 bytes)   inline (hot)", "4   A::lambda$f$1 (400 bytes)   hot method too big"
	const f = "A::f (9 bytes)"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"lambdas that swap names": {
			compiled(1, 4, "A$$Lambda$1/0x0000000800c01000::run (8 bytes)", zero) + compiled(2, 4, "A$$Lambda$2/0x0000000800c02000::run (8 bytes)", one),
			compiled(1, 4, "A$$Lambda/0x0000000800c01000::run (8 bytes)", one) +
				compiled(2, 4, "A$$Lambda/0x0000000800c02000::run (8 bytes)", "4   A::lambda$f$0 (9 bytes)   inlining too deep"),
			[]string{"no-longer-inlined A$$Lambda::run > A::lambda$f$0: inlined -> not inlined: inlining too deep"},
		},
		"overloads": {
			compiled(1, 4, f, hot) + compiled(2, 4, "A::f (20 bytes)", big), compiled(1, 4, "A::f (20 bytes)", big) + compiled(2, 4, f, hot), nil,
		},
		"an edit moves the call": {
			compiled(1, 4, f, hot), compiled(1, 4, "A::f (12 bytes)", "4   A::g (400 bytes)   hot method too big"),
			[]string{"no-longer-inlined A::f > A::g: inlined -> not inlined: hot method too big"},
		},
		"another call in the same bytecode": {compiled(1, 4, f, hot), compiled(1, 4, f, "5   A::g (40 bytes)   too big"), nil},
		"reason": {
			compiled(1, 4, f, big), compiled(1, 4, f, "1   A::g (40 bytes)   inlining too deep"),
			[]string{"reason-changed A::f > A::g: not inlined: hot method too big -> not inlined: inlining too deep"},
		},
		"wording of another JDK": {
			compiled(1, 4, f, "1   A::g (40 bytes)   executed < MinInliningThreshold times"),
			compiled(1, 4, f, "1   A::g (40 bytes)   failed to inline: low call site frequency"), nil,
		},
		"C1 below C2": {
			compiled(1, 3, f, "1   A::g (40 bytes)   inline") + compiled(2, 4, f, hot),
			compiled(1, 3, f, "1   A::g (40 bytes)   callee is too large") + compiled(2, 4, f, hot), nil,
		},
		"tier": {compiled(1, 4, f), compiled(1, 3, f), []string{"tier-changed A::f: tier 4 -> tier 3"}},
		"deoptimization": {
			compiled(1, 4, f), compiled(1, 4, f) + "    150    1       4       " + f + "   made not entrant: uncommon trap\n" + compiled(2, 4, f),
			[]string{"new-deoptimization A::f: none -> 1 deoptimization"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := compare.Runs(text(t, c.before), text(t, c.after))
			wantChanges(t, r, c.want...)
			if r.Compared == 0 {
				t.Error("nothing was compared")
			}
		})
	}
}

func TestCaches(t *testing.T) {
	path := fixture.Path("cases/aot-one-step/aot.map")
	before, after := file(t, path), file(t, path)
	wantChanges(t, compare.Runs(before, after))

	class := func(name string, size uint32) aot.Asset {
		return aot.Asset{Type: aot.Class, Name: name, Size: size, Owner: aot.NoAsset}
	}
	pools := func(targets ...string) []*aot.Pool {
		pool := &aot.Pool{Holder: "p.Kept"}
		for i, target := range targets {
			pool.Slots = append(pool.Slots, aot.Slot{Class: target, Index: int32(i), State: aot.Archived})
		}
		return []*aot.Pool{pool}
	}
	before.AOT = &aot.Cache{
		Map:   &aot.Map{Assets: []aot.Asset{class("p.Kept", 500), class("p.Gone", 600), class("p.Kept$$Lambda/0x01", 400)}},
		Pools: pools("p.Gone", "p.Kept"),
	}
	after.AOT = &aot.Cache{
		Map:        &aot.Map{Assets: []aot.Asset{class("p.Kept", 500), class("p.q.New", 700), class("p.Kept$$Lambda/0x02", 400)}},
		Pools:      pools("p.Kept"),
		Exclusions: []aot.Exclusion{{Class: "p.Gone", Reason: "Signed JAR"}},
	}
	wantChanges(t, compare.Runs(before, after),
		"class-lost p.Gone: cached -> not cached: Signed JAR", "class-gained p.q.New: not cached -> cached",
		"links-lost p.Kept: 2 links -> 1 link",
		"package-size-changed p.q: 0 bytes -> 700 bytes", "package-size-changed p: 1500 bytes -> 900 bytes")
}

func TestMapLevelsAgree(t *testing.T) {
	trace := file(t, fixture.Corpus(t, "aot/jdk26/trace.map.zst"))
	for _, other := range []string{"debug.map.gz", "production.map.zst", "resolve.log.gz"} {
		wantChanges(t, compare.Runs(trace, file(t, fixture.Corpus(t, "aot/jdk26/"+other))))
	}
}

func TestNothingInCommon(t *testing.T) {
	r := compare.Runs(file(t, fixture.Path("cases/plain.txt")), file(t, fixture.Path("cases/aot-one-step/aot.map")))
	wantChanges(t, r)
	if !slices.ContainsFunc(r.Caveats, func(s string) bool { return strings.Contains(s, "Only the later run shows an AOT cache") }) {
		t.Errorf("the caveats are %q", r.Caveats)
	}
}

// BenchmarkRuns compares the logs that HOTLENS_BEFORE and HOTLENS_AFTER name, or else two small ones.
func BenchmarkRuns(b *testing.B) {
	paths := []string{os.Getenv("HOTLENS_BEFORE"), os.Getenv("HOTLENS_AFTER")}
	if slices.Contains(paths, "") {
		paths = []string{fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz")}
	}
	before, after := file(b, paths[0]), file(b, paths[1])
	for b.Loop() {
		compare.Runs(before, after)
	}
}

func TestRecordingAgreesWithItsOwnLog(t *testing.T) {
	for _, jdk := range []string{"jdk8", "jdk17", "jdk25"} {
		var runs []*analysis.Run
		for _, file := range []string{"/profile.jfr.gz", "/jit.log.gz"} {
			ws, err := analysis.Load(t.Context(), analysis.Paths("../../testdata/jfr/"+jdk+file), analysis.Options{})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = ws.Close() })
			runs = append(runs, ws.Runs[0])
		}
		for i := range runs {
			if r := compare.Runs(runs[i], runs[1-i]); len(r.Changes) > 0 || r.Compared == 0 {
				t.Errorf("%s: %d methods have the changes %+v", jdk, r.Compared, r.Changes)
			}
		}
	}
}
