package jit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

const demoLog = "../../testdata/demo/JitDemo.log.gz"

func loadOneRun(tb testing.TB, input analysis.Input) *jit.Log {
	tb.Helper()
	workspace, err := analysis.Load(tb.Context(), []analysis.Input{input}, analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = workspace.Close() })
	if len(workspace.Runs) != 1 {
		tb.Fatalf("%s holds %d runs", input.Path, len(workspace.Runs))
	}
	return workspace.Runs[0].JIT
}

func livesIn(tb testing.TB, path string) []*jit.Life {
	tb.Helper()
	return loadOneRun(tb, analysis.Input{Path: path}).Lives()
}

func lifeNamed(t *testing.T, lives []*jit.Life, name string) *jit.Life {
	t.Helper()
	i := slices.IndexFunc(lives, func(l *jit.Life) bool { return l.Method != nil && l.Method.Name == name })
	if i < 0 {
		t.Fatalf("no life of %s", name)
	}
	return lives[i]
}

// wantStory compares a line for each version of the lives.
func wantStory(t *testing.T, lives []*jit.Life, want ...string) {
	t.Helper()
	var got []string
	for _, life := range lives {
		for _, v := range life.Versions {
			got = append(got, storyLine(v))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func storyLine(v *jit.Version) string {
	words := []string{fmt.Sprint(v.ID)}
	for _, site := range v.TrapSites() {
		words = append(words, fmt.Sprintf("%dx@%d", site.Count, site.Frames[0].BCI))
	}
	if e := v.Ending; e != nil {
		words = append(words, fmt.Sprintf("%q", e.Reason))
		if e.Inferred {
			words = append(words, "inferred")
		}
		if e.Routine {
			words = append(words, "routine")
		}
		if e.Trap != nil {
			words = append(words, fmt.Sprintf("at %d", e.Trap.Frames[0].BCI))
		}
		if e.Successor != nil {
			words = append(words, fmt.Sprintf("by %d", e.Successor.ID))
		}
	}
	return strings.Join(words, " ")
}

func TestTrapStormInvalidatesNothing(t *testing.T) {
	vent := lifeNamed(t, livesIn(t, fixture.Path("cases/trap-storm.log")), "vent")
	wantStory(t, []*jit.Life{vent},
		`3 1x@2 "uncommon trap" at 2`, `4 1x@10 "uncommon trap" at 10`, `5 1x@18 "uncommon trap" at 18`, `6 25x@26`)
	if vent.Deopts != 3 || vent.Traps != 28 {
		t.Errorf("%d deoptimizations and %d traps, want 3 and 28", vent.Deopts, vent.Traps)
	}
}

func TestJVMCIEndings(t *testing.T) {
	wantStory(t, livesIn(t, fixture.Path("cases/jvmci.log")),
		`7 "JVMCI reprofile"`, `9 "JVMCI replaced with new code" routine by 12`, `12`)
}

func TestTierUpsAreNoTrouble(t *testing.T) {
	replaced := 0
	var troubled []string
	for _, life := range livesIn(t, fixture.Path("cases/tiers-jdk25.txt")) {
		for _, v := range life.Versions {
			if e := v.Ending; e != nil && e.Routine && e.Successor != nil && e.Successor.Tier != v.Tier {
				replaced++
			}
		}
		if life.Trouble() > 0 {
			troubled = append(troubled, life.Method.Name)
		}
	}
	if replaced != 5 || !slices.Equal(troubled, []string{"coat"}) {
		t.Errorf("%d replaced and %v in trouble, want 5 and coat", replaced, troubled)
	}
}

func TestDemoEndingsHaveTheirCauses(t *testing.T) {
	lives := livesIn(t, demoLog)
	for method, want := range map[string]string{
		"unloaded": "unloaded", "unstableIf": "unstable_if", "classCheck": "class_check", "hierarchy": "JitDemo$Derived",
	} {
		var causes []string
		for _, v := range lifeNamed(t, lives, method).Versions {
			switch e := v.Ending; {
			case e == nil:
			case e.Trap != nil:
				causes = append(causes, e.Trap.Reason)
			case e.Dependency != nil:
				causes = append(causes, e.Dependency.Witness)
			}
		}
		if !slices.Contains(causes, want) {
			t.Errorf("%s ended by %v, want %s", method, causes, want)
		}
	}
}

func TestOverloadsLiveApart(t *testing.T) {
	var log jit.Log
	for id, m := range []struct {
		descriptor string
		size       int
	}{{"", 5}, {"", 9}, {"(I)V", 5}, {"(J)V", 5}, {"", 9}} {
		c := jit.NewCompilation(id)
		c.Method, c.BytecodeSize = &jvm.Method{Class: "A", Name: "f", Descriptor: m.descriptor}, m.size
		log.Compilations = append(log.Compilations, c)
	}
	lives := log.Lives()
	wantStory(t, lives, "0", "2", "1", "4", "3")
	if len(lives) != 3 || lives[0].Method.Descriptor != "(I)V" {
		t.Errorf("%d lives, the first of %+v", len(lives), *lives[0].Method)
	}
}

func TestWhatIsUnknownStaysSo(t *testing.T) {
	lacking, novel := jit.NewCompilation(1), jit.NewCompilation(2)
	lacking.Invalidation, novel.Invalidation = &jit.Invalidation{}, &jit.Invalidation{Reason: "moon phase"}
	lives := (&jit.Log{Compilations: []*jit.Compilation{lacking, novel}}).Lives()
	wantStory(t, lives, `1 ""`, `2 "moon phase"`)
	if meaning, routine, known := jit.ExplainInvalidation("moon phase"); meaning != "moon phase" || routine || known {
		t.Errorf("explained as %q, routine %t, known %t", meaning, routine, known)
	}
}

func TestExplanationsIgnoreSuffixes(t *testing.T) {
	long, _ := jit.ExplainTrap("bimorphic_or_optimized_type_check")
	if short, _ := jit.ExplainTrap("bimorphic"); short == "" || long != short {
		t.Errorf("%q and %q", long, short)
	}
	if short := jit.ExplainDependency("unique_concrete_method"); short == "" || jit.ExplainDependency("unique_concrete_method_4") != short {
		t.Error("unique_concrete_method_4 is not explained as unique_concrete_method")
	}
}

func BenchmarkLives(b *testing.B) {
	log := loadOneRun(b, analysis.Input{Path: fixture.Large(b)})
	for b.Loop() {
		log.Lives()
	}
	b.ReportMetric(float64(len(log.Compilations)), "compilations")
}
