package jit

import (
	"fmt"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestExplainGivesTheLimitOfThatCompilerAndJDK(t *testing.T) {
	jdk := func(feature int, args ...string) jvm.VM {
		return jvm.VM{Version: jvm.StatedVersion(feature), Args: args}
	}
	for _, tc := range []struct {
		message  string
		compiler Compiler
		vm       jvm.VM
		want     string
	}{
		{"hot method too big", C2, jvm.VM{}, "FreqInlineSize=325 325 false"},
		{"hot method too big", C2, jdk(21, "-XX:FreqInlineSize=1k"), "FreqInlineSize=1k 1024 true"},
		{"inlining too deep", C1, jdk(17), "C1MaxInlineLevel=9 9 false"},
		{"inlining too deep", C2, jdk(17), "MaxInlineLevel=15 15 false"},
		{"inlining too deep", C2, jdk(8), "MaxInlineLevel=9 9 false"},
		{"inlining too deep", C1, jdk(11), "MaxInlineLevel=15 15 false"},
		{"inlining too deep", C2, jvm.VM{}, "MaxInlineLevel=15 (9 up to JDK 8) -1 false"},
		{"callee is too large", C1, jdk(8, "-XX:MaxInlineSize=70"), "MaxInlineSize=70 70 true"},
		{"callee is too large", C1, jdk(25, "-XX:MaxInlineSize=70"), "C1MaxInlineSize=35 35 false"},
		{"already compiled into a big method", C2, jdk(17), "InlineSmallCode=2500 2500 false"},
		{"already compiled into a big method", C2, jdk(17, "-XX:-TieredCompilation"), "InlineSmallCode=1000 1000 false"},
		{"already compiled into a big method", C2, jdk(25, "-XX:CompilationMode=high-only"), "InlineSmallCode=1000 1000 false"},
		{"callee uses too much stack", C1, jdk(17), "C1InlineStackLimit=5 5 false"},
		{"callee uses too much stack", C1, jdk(17, "-XX:TieredStopAtLevel=3"), "C1InlineStackLimit=10 10 false"},
		{"callee uses too much stack", C1, jdk(25, "-XX:+NeverActAsServerClassMachine"), "C1InlineStackLimit=10 10 false"},
		{"already compiled into a big method", C2, jdk(15), "InlineSmallCode=2000 on x86, 2500 on AArch64 -1 false"},
		{"already compiled into a big method", C2, jdk(11), "InlineSmallCode=2000 on x86, 2500 on AArch64 -1 false"},
	} {
		e, _ := Explain(tc.message, tc.compiler, tc.vm)
		l := e.Limits[0]
		if got := fmt.Sprintf("%s=%s %d %v", l.Flag, l.Value, l.Bound, l.Set); got != tc.want {
			t.Errorf("%q, %v, %v: got %q, want %q", tc.message, tc.compiler, tc.vm.Version, got, tc.want)
		}
	}
}

func TestC1SizeLimitShrinksWithDepth(t *testing.T) {
	e, _ := Explain("callee is too large", C1, jvm.VM{})
	for depth, want := range map[int]int{0: 35, 1: 31, 2: 27, 30: 6} {
		if got := e.Limits[0].BoundAt(depth); got != want {
			t.Errorf("depth %d: got %d, want %d", depth, got, want)
		}
	}
}

func TestC1RefusalIsRoutineOnlyIfC2Follows(t *testing.T) {
	tiered, _ := Explain("callee is too large", C1, jvm.VM{})
	final, _ := Explain("callee is too large", C1, jvm.VM{Args: []string{"-XX:TieredStopAtLevel=1"}})
	if !tiered.Routine || final.Routine {
		t.Errorf("routine with C2: %v; without: %v", tiered.Routine, final.Routine)
	}
}

func TestEachMessageHasOneMeaning(t *testing.T) {
	for i := range reasons {
		for _, message := range reasons[i].messages {
			if e, ok := Explain(message, NoCompiler, jvm.VM{}); !ok || e.Meaning == "" || reasonOf[message] != &reasons[i] {
				t.Errorf("%q has no meaning, or two", message)
			}
		}
	}
	if _, ok := Explain("moon is full", C2, jvm.VM{}); ok {
		t.Error("an unknown message was explained")
	}
}

func TestInlineFrequencyCountIsFixedInJDK8(t *testing.T) {
	for feature, want := range map[int]bool{8: true, 11: false} {
		e, _ := Explain("too big", C2, jvm.VM{Version: jvm.StatedVersion(feature)})
		if l := e.Limits[1]; l.Flag != "InlineFrequencyCount" || l.Fixed != want {
			t.Errorf("JDK %d: %+v", feature, l)
		}
	}
}
