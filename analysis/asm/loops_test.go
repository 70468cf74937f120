package asm_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// mainLoops describes the main loops of each method's C2 code that is not OSR, as "line/depth bytes" and what is left in them.
func mainLoops(t *testing.T, name string, library *classes.Library) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, code := range codesIn(t, fixture.Path("code/loops/"+name+".txt.gz")) {
		var loops []string
		for _, l := range code.Loops(library) {
			if l.Role == asm.UnknownRole && !l.Intrinsic || l.Role == asm.PreLoop && l.Vectorized() {
				t.Errorf("%s: %v has %+v", name, code.Listing.Method, l)
			}
			if l.Role != asm.MainLoop {
				continue
			}
			text := fmt.Sprintf("?/%d %d", l.Depth, l.VectorBytes)
			if l.Scope != nil {
				text = fmt.Sprint(l.Scope[0].Line, text[1:])
			}
			loops = append(loops, text+strings.Repeat(" check", min(1, len(l.RangeChecks)))+strings.Repeat(" check?", min(1, len(l.Unexplained)))+strings.Repeat(" call", len(l.Calls)))
		}
		if code.Listing.Optimized() && !code.Listing.OSR {
			found[code.Listing.Method.Name] = strings.Join(loops, ", ")
		}
	}
	return found
}

// The truth is in the comments of planted/Loops.java.
func TestPlantedLoops(t *testing.T) {
	for name, bytes := range map[string]int{"planted-jdk25": 32, "planted-jdk21-nosuperword": 0, "planted-jdk17-neon": 16} {
		want := map[string]string{"add": fmt.Sprint("5/1 ", bytes), "prefix": "10/1 0", "gather": "16/1 0 check", "calling": "23/1 0 call"}
		if diff := cmp.Diff(want, mainLoops(t, name, nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// The truth is in the comments of programs/LoopShapes.java. The SVE listing is from a CPU with 256-bit vectors.
func TestLoopShapes(t *testing.T) {
	for name, catching := range map[string]string{"shapes-jdk25": "76", "shapes-jdk17-sve": "76", "shapes-jdk21-serial": "?"} {
		want := map[string]string{
			"nest": "7/1 0, 9/2 32", "either": "16/1 32, 16/1 32", "increment": "23/1 32", "twice": "23/1 32, 23/1 32", "byHand": "36/1 0, 38/1 0",
			"floating": "46/1 0", "allocating": "53/1 0", "matching": "60/1 0", "counting": "68/1 0", "catching": catching + "/1 0 check?", "atomic": "83/1 0",
		}
		if diff := cmp.Diff(want, mainLoops(t, name, nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// The truth is in programs/LoopLines.java.
func TestClassFilesSettleLines(t *testing.T) {
	want := map[string]string{"collatz": "12/1 0", "retry": "22/1 0 call", "buffer": "32/1 0 check", "drain": "42/1 0 call"}
	if diff := cmp.Diff(want, mainLoops(t, "lines-jdk17", nil)); diff != "" {
		t.Errorf("from the listing alone: %s", diff)
	}
	w, err := analysis.Load(t.Context(), analysis.Paths(fixture.Path("code/loops/LoopLines.class")), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	want["collatz"] = "11/1 0"
	if diff := cmp.Diff(want, mainLoops(t, "lines-jdk17", w.Library)); diff != "" {
		t.Errorf("with the class file: %s", diff)
	}
	if _, fits := w.Library.Loops(jvm.Method{Class: "LoopLines", Name: "collatz"}, 0, 99); fits {
		t.Error("a class file with other lines than the listing's is used")
	}
}

func TestUnrollingCountsStepsOfTheSource(t *testing.T) {
	for _, code := range codesIn(t, fixture.Path("code/loops/shapes-jdk25.txt.gz")) {
		for _, l := range code.Loops(nil) {
			step := 1
			if l.Intrinsic {
				continue
			} else if l.Scope[0].Line == 36 {
				step = 4
			}
			if l.Unroll*step != l.Stride {
				t.Errorf("%v: unrolled %d times to a stride of %d", l.Scope, l.Unroll, l.Stride)
			}
		}
	}
}

func TestEverySyntaxGivesTheSameLoops(t *testing.T) {
	facts := func(path string) (all []string) {
		for _, code := range codesIn(t, path) {
			for _, l := range code.Loops(nil) {
				all = append(all, fmt.Sprint(l.Scope, l.Role, l.Depth, l.VectorBytes, l.Unroll, len(l.RangeChecks), len(l.Calls)))
			}
		}
		return all
	}
	want := facts(fixture.Path("code/jdk25-c2.machcode.txt.gz"))
	if diff := cmp.Diff(want, facts(fixture.Path("code/jdk25-c2.att.txt.gz"))); diff != "" || len(want) == 0 {
		t.Errorf("AT&T: %s", diff)
	}
	if diff := cmp.Diff(want, facts(corpusListing(t, "jdk25-c2.intel.txt"))); diff != "" {
		t.Errorf("Intel: %s", diff)
	}
}

// A debug JVM states each loop's role in the header of its first block, which Hotlens doesn't read.
func TestRolesAgreeWithOpto(t *testing.T) {
	stated := regexp.MustCompile(`Loop\( B\d+-B\d+ inner (pre|main|post) of`)
	path := corpusListing(t, "debug26-c2.both.txt")
	var want []string
	for _, part := range strings.Split(string(gunzip(t, path)), "OptoAssembly for Compile_id")[1:] {
		opto, _, _ := strings.Cut(part, "Compiled method")
		for _, match := range stated.FindAllStringSubmatch(opto, -1) {
			want = append(want, match[1])
		}
	}
	// Of the loop that fills an array in main, C2 unrolled the main loop away. The vector post-loop passes for it.
	want[len(want)-9] = "main"
	got := map[asm.Form][]string{}
	for _, code := range codesIn(t, path) {
		loops := slices.DeleteFunc(code.Loops(nil), func(l asm.Loop) bool { return l.Intrinsic || !l.Innermost })
		slices.SortFunc(loops, func(a, b asm.Loop) int { return a.Head - b.Head })
		for _, l := range loops {
			got[code.Listing.Form] = append(got[code.Listing.Form], l.Role.String())
		}
	}
	for form, roles := range got {
		if !slices.Equal(roles, want) || len(got) != 2 {
			t.Errorf("%v: got %v, want %v", form, roles, want)
		}
	}
}

// An unrolled loop's checks share a trap, and all but one reach it through blocks that correct the counter.
func TestBranchesReachTrapsThroughFixUps(t *testing.T) {
	direct, all := 0, 0
	for _, code := range codesIn(t, fixture.Path("code/loops/planted-jdk25.txt.gz")) {
		for _, l := range code.Loops(nil) {
			if code.Listing.ID != 21 || l.Role != asm.MainLoop {
				continue
			}
			for _, check := range l.RangeChecks {
				block := code.BlockOf(code.Instructions[check.Branch].Target)
				if all++; code.BlockOf(code.TrapAhead(block).Instruction) == block {
					direct++
				}
			}
		}
	}
	if all != 4 || direct > 1 {
		t.Errorf("%d checks, %d of them straight to the trap", all, direct)
	}
}
