package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func onlyLog(t *testing.T, paths ...string) *jit.Log {
	t.Helper()
	w := load(t, paths...)
	if len(w.Runs) != 1 {
		t.Fatalf("%d runs, want 1", len(w.Runs))
	}
	return w.Runs[0].JIT
}

// The files are the outputs of one run of Load.java, whose C1 code had been replaced before Derived was loaded.
func TestFailedDependenciesCountOnce(t *testing.T) {
	const c1, c2 = "3 leaf_type by Load$Derived", "4 unique_concrete_method_4 by Load$Derived"
	refusals := strings.Count(textOf(t, fixture.Path("dependency/stdout.txt")), "compilable on ")
	for _, test := range []struct {
		files    string
		victims  []string
		refusals int
	}{
		{"dependencies.txt", []string{c1, c2}, 0},
		{"all.txt", []string{c2}, 0},
		{"load.log", []string{c2}, refusals},
		{"dependencies.txt all.txt", []string{c2}, 0},
		{"dependencies.txt stdout.txt", []string{c2}, refusals},
		{"dependencies.txt load.log", []string{c2}, refusals},
		{"stdout.txt all.txt dependencies.txt load.log", []string{c2}, refusals},
	} {
		t.Run(test.files, func(t *testing.T) {
			var paths, victims []string
			for name := range strings.FieldsSeq(test.files) {
				paths = append(paths, fixture.Path("dependency/"+name))
			}
			log := onlyLog(t, paths...)
			for _, c := range log.Compilations {
				if v := c.Invalidation; v != nil && slices.Contains(log.Dependencies, v.Dependency) {
					victims = append(victims, fmt.Sprintf("%d %s by %s", c.Tier, v.Dependency.Type, v.Dependency.Witness))
				}
			}
			if !slices.Equal(victims, test.victims) || len(log.Dependencies) != 2 || len(log.NotCompilable) != test.refusals {
				t.Errorf("victims %q, %d dependencies, %d not compilable; want %q, 2, %d",
					victims, len(log.Dependencies), len(log.NotCompilable), test.victims, test.refusals)
			}
		})
	}
}

func TestTextWithEventsAlone(t *testing.T) {
	log := onlyLog(t, fixture.Write(t, "out.txt", `made not compilable on levels 0 1 2 3  a.B::c (60 bytes)   excluded by CompileCommand
made not OSR compilable on all levels  a.B::d (9 bytes)
[0.812s][warning][codecache] CodeHeap 'profiled nmethods' is full. Compiler has been disabled.
OpenJDK 64-Bit Server VM warning: CodeHeap 'profiled nmethods' is full. Compiler has been disabled.
`))
	var got []string
	for _, n := range log.NotCompilable {
		got = append(got, fmt.Sprintf("%v %d %t %s", n.Method, n.Tier, n.OSR, n.Reason))
	}
	for _, s := range log.CodeCache {
		got = append(got, fmt.Sprint(s.Time, s.Full))
	}
	if want := []string{"a.B::c 3 false excluded by CompileCommand", "a.B::d -1 true ", "812ms true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	log = onlyLog(t, fixture.Write(t, "traps.txt",
		"[0.615s][debug][deoptimization] cid=  34     level=4 a.B.c(I)I trap_bci=4 unloaded reinterpret pc=0x1 relative_pc=0x74\n"))
	if c := log.ByID(34); c == nil || len(c.Traps) != 1 {
		t.Errorf("the trap's compilation is %+v", c)
	}
}

func TestAbstractContextLosesItsStar(t *testing.T) {
	log := onlyLog(t, fixture.Write(t, "undecorated.txt",
		"Failed dependency of type unique_implementor\n  context = *a.Shape\n  witness = a.Circle\n"))
	if d := log.Dependencies[0]; d.Context != "a.Shape" || d.Witness != "a.Circle" {
		t.Errorf("got %+v", d)
	}
}

func TestQuotedStartLineBeginsNoRun(t *testing.T) {
	const start = "122   16       4       T::work (26 bytes)\n"
	if log := onlyLog(t, fixture.Write(t, "debug.txt", start+" - compiled code: nmethod\n"+start)); len(log.Compilations) != 1 {
		t.Errorf("%d compilations, want 1", len(log.Compilations))
	}
}
