package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestRepeats(t *testing.T) {
	const inlined, refused = "1   A::g (40 bytes)   inline (hot)", "1   A::g (40 bytes)   hot method too big"
	const viaF = "2   A::f (9 bytes)   inline (hot)\n                                @ "
	f := func(call string) string { return compiled(1, 4, "A::f (9 bytes)", call) }
	// Timing decides whether f has code of its own, or only that of a caller.
	callers := func(h, k string) string {
		log := compiled(1, 4, "A::other (3 bytes)")
		for i, call := range []string{h, k} {
			if call != "" {
				log += compiled(i+2, 4, []string{"A::h (7 bytes)", "A::k (7 bytes)"}[i], viaF+call)
			}
		}
		return log
	}
	for name, c := range map[string]struct {
		before, after []string
		want          int
	}{
		"always":              {[]string{f(refused), f(refused), f(refused)}, []string{f(inlined), f(inlined)}, 1},
		"not in the last run": {[]string{f(refused), f(refused)}, []string{f(inlined), f(inlined), f(refused)}, 0},
		"not in a middle run": {[]string{f(refused), f(inlined), f(refused)}, []string{f(inlined), f(inlined)}, 0},
		"in one caller or another": {
			[]string{callers(refused, refused), callers(refused, refused)}, []string{callers(inlined, ""), callers("", inlined)}, 1,
		},
		"in one caller or another, by chance": {
			[]string{callers(refused, refused), callers(refused, refused)}, []string{callers(inlined, refused), callers(refused, inlined)}, 0,
		},
	} {
		runs := func(logs []string) (runs []*analysis.Run) {
			for _, log := range logs {
				runs = append(runs, text(t, log))
			}
			return runs
		}
		r, err := compare.Repeats(t.Context(), runs(c.before), runs(c.after))
		got := slices.DeleteFunc(r.Changes, func(c compare.Change) bool { return c.Callee == nil })
		if err != nil || len(got) != c.want {
			t.Errorf("%s: %d changes of calls, want %d (%v)", name, len(got), c.want, err)
		}
	}
}

func TestEliminatedAllocations(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		t.Parallel()
		run := func(p planted.Program, flags ...string) *analysis.Run {
			return p.Run(t, slices.Concat(planted.Logged, []string{"-Xbatch"}, flags))
		}
		allocations := func(before, after *analysis.Run) (found []string) {
			for _, c := range compare.Runs(before, after).Changes {
				if c.Allocation != nil && !slices.Contains(found, string(c.Kind)+" "+c.Name+" in "+c.Allocation.Method.Name) {
					found = append(found, string(c.Kind)+" "+c.Name+" in "+c.Allocation.Method.Name)
				}
			}
			return found
		}
		scratch := jdk.Compile(t, "Scratch")
		plain, without, apart := run(scratch), run(scratch, "-XX:-DoEscapeAnalysis"), run(scratch, "-XX:CompileCommand=dontinline,Scratch$Pair::<init>")
		for _, c := range []struct {
			before, after *analysis.Run
			want          []string
		}{
			{without, plain, []string{"newly-eliminated Scratch$Pair in sum"}},
			{plain, apart, []string{"no-longer-eliminated Scratch$Pair in sum"}},
			{plain, plain, nil},
			{without, apart, nil},
		} {
			if got := allocations(c.before, c.after); !slices.Equal(got, c.want) {
				t.Errorf("from %q to %q: %q, want %q", c.before.VM.Args, c.after.VM.Args, got, c.want)
			}
		}
	})
}

// The log lists no allocation that stays, so one that was never in the code must not pass for one.
func TestAllocationsThatWereNeverThere(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		t.Parallel()
		folded := jdk.Compile(t, "Folded")
		run := func(flags ...string) *analysis.Run {
			return folded.Run(t, slices.Concat(planted.Logged, []string{"-Xbatch"}, flags))
		}
		plain := run()
		for flags, want := range map[string][]string{
			"-Don=true -XX:-OptimizeStringConcat -XX:CompileCommand=dontinline,java.lang.Integer::valueOf": nil,
			"-XX:-EliminateAllocations": {"pair"},
		} {
			var got []string
			for _, c := range compare.Runs(plain, run(strings.Fields(flags)...)).Changes {
				if c.Allocation != nil && c.Method.Class == "Folded" {
					got = append(got, c.Method.Name)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s changes allocations in %q, want %q", flags, got, want)
			}
		}
	})
}
