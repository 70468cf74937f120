package analysis_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// Inlined.kt has 21 lines. The expected places are from the source map as javap prints it.
func TestKotlinInlineFunctionsGetRealLines(t *testing.T) {
	linesOf := func(files ...string) (sampled, listed []int) {
		for i := range files {
			files[i] = fixture.Path("kotlin/" + files[i])
		}
		inGroup, inScale := map[int]bool{}, map[int]bool{}
		for _, run := range load(t, files...).Runs {
			if run.Profile != nil {
				for _, f := range run.Profile.Frames {
					if f.Method.Name == "group" && f.Line > 0 {
						inGroup[int(f.Line)] = true
					}
				}
			}
			for _, listing := range run.Listings {
				code, err := listing.Load(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for _, in := range code.Instructions {
					if len(in.Scope) == 1 && in.Scope[0].Line > 0 {
						inScale[in.Scope[0].Line] = true
					}
				}
			}
		}
		return slices.Sorted(maps.Keys(inGroup)), slices.Sorted(maps.Keys(inScale))
	}
	if sampled, listed := linesOf("profile.jfr.gz", "scale.txt.gz"); slices.Max(sampled) <= 21 || slices.Max(listed) <= 21 {
		t.Errorf("the JVM's own lines %v and %v don't pass the file's end", sampled, listed)
	}
	sampled, listed := linesOf("profile.jfr.gz", "scale.txt.gz", "inlined.jar")
	if !slices.Contains(sampled, 12) || slices.Max(sampled) > 13 || !slices.Contains(listed, 8) || slices.Max(listed) > 9 {
		t.Errorf("group is sampled at %v, and scale is listed at %v", sampled, listed)
	}

	library := load(t, fixture.Path("kotlin/inlined.jar")).Library
	group := &jvm.Method{Class: "shop.InlinedKt", Name: "group"}
	wantEqual(t, "a line that the class doesn't have at the bci", library.OwnLine(group, 0, 26), 26)
	for _, c := range []struct {
		method   jvm.Method
		operands string
		line     int
		from     string
	}{
		{*group, "Map.get(Object)", 12, "Maps.kt:410"},
		{*group, "String.length()", 12, ""},
		// This copy of a library's class belongs to Comparisons.kt.
		{jvm.Method{Class: "shop.InlinedKt$sort$$inlined$sortedBy$1", Name: "compare"}, "String.toUpperCase(Locale)", -1, "Inlined.kt:16"},
	} {
		method, err := library.Method(c.method, -1)
		if err != nil {
			t.Fatal(err)
		}
		in := method.Code[slices.IndexFunc(method.Code, func(in classes.Instruction) bool { return in.Operands == c.operands })]
		wantEqual(t, c.operands+" line", in.Line, c.line)
		wantEqual(t, c.operands+" origin", in.InlinedFrom, c.from)
	}
}

// The trap is in the Map.get of getOrPut. By javap that has line 29, and the source map gives it to the call on line 12.
func TestGraalsGraphsAndGuardsGetKotlinsRealLines(t *testing.T) {
	check := func(w *analysis.Workspace, wantGuard, wantLast int) {
		t.Helper()
		run := w.Runs[0]
		guard := run.JIT.ByID(run.Graphs[0].ID).Guards[0]
		wantEqual(t, "the guard's outermost line", guard.Lines[len(guard.Lines)-1], jit.SourceLine{File: "Inlined.kt", Number: wantGuard})
		g, err := run.Graphs[0].Phases[0].Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		last := 0
		for _, node := range g.Nodes {
			if n := len(node.Frames); n > 0 {
				last = max(last, node.Frames[n-1].Line)
			}
		}
		wantEqual(t, "the graph's last line", last, wantLast)
	}
	alone := load(t, fixture.Path("kotlin/graal/run.log.gz"), fixture.Path("kotlin/graal/group.bgv.gz"))
	withJar, err := alone.Add(t.Context(), analysis.Paths(fixture.Path("kotlin/inlined.jar")), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = withJar.Close() })
	check(withJar, 12, 13)
	check(alone, 29, 38) // which shares its files with the other
}
