package inlinefig

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func call(name string, size int32, outcome jit.Outcome, calls ...jit.Call) jit.Call {
	return jit.Call{Callee: &jvm.Method{Class: "a.Kiln", Name: name}, Size: size, Count: jit.Unknown, Outcome: outcome, Calls: calls}
}

func kiln(calls ...jit.Call) *jit.Compilation {
	return &jit.Compilation{Method: &jvm.Method{Class: "a.Kiln", Name: "fire"}, Compiler: jit.C2, BytecodeSize: 200, Tree: &jit.Tree{Calls: calls}}
}

func TestIcicleWidthsAreInlinedBytecodeWhateverIsHidden(t *testing.T) {
	c := kiln(
		call("load", 100, jit.Inlined, call("stack", 290, jit.Inlined), call("aNameWithNoRoomAtAll", 10, jit.Inlined), call("huge", 5000, jit.NotInlined)),
		call("seal", 400, jit.Inlined),
	)
	for name, opts := range map[string]Options{"all": {}, "failures": {Filter: Filter{FailuresOnly: true}}, "depth": {Depth: 1}} {
		icicle := Icicle(c, opts, ByBytecode)
		if load, _ := icicle.Find(CallKey(jit.Path{0})); math.Abs(icicle.Cell(load).Width()-0.4) > 1e-9 {
			t.Errorf("%s: load has %v of 1,000 bytes", name, icicle.Cell(load).Span)
		}
	}
	scene := Icicle(c, Options{}, ByBytecode).Export()
	want := []string{"Kiln::fire | 1,000 B", "Kiln::load | 400 B", "Kiln::seal | 400 B", "Kiln::stack | 290 B", "1", "✗", " Kiln::huge |  not inlined",
		"Numbered boxes (a figure is that of one box, not a sum) | 1 Kiln::aNameWithNoRoomAtAll 10 B"}
	if got := figuretest.BoxTexts(scene); !slices.Equal(got, want) || !strings.Contains(scene.Boxes[4].Tip, "a.Kiln::aNameWithNoRoomAtAll") {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExportedIcicleListsTheRefusalsThatItCannotName(t *testing.T) {
	c := kiln(call("load", 10, jit.Inlined, call("huge", 5000, jit.NotInlined)), call("seal", 790, jit.Inlined))
	figuretest.WantBox(t, Icicle(c, Options{}, ByBytecode).Export(), "Solid marks with no name, from left to right | 1 Kiln::huge not inlined · in Kiln::load")
}

func TestAroundShowsTheWayToACallAndItsNeighbours(t *testing.T) {
	var siblings []jit.Call
	for _, name := range strings.Fields("a b c d e f g h i") {
		siblings = append(siblings, call(name, 1, jit.Inlined, call("inner", 1, jit.Inlined)))
	}
	c := kiln(call("before", 1, jit.Inlined), call("way", 1, jit.Inlined, siblings...))
	var got []string
	for _, box := range Around(c, jit.Path{1, 4}, Options{}).Boxes {
		got = append(got, strings.TrimPrefix(box.Tip, "a.Kiln::"))
	}
	if want := []string{"fire", "way", "b", "c", "d", "e", "f", "g", "h", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExportedTreeCutsNoName(t *testing.T) {
	long := strings.Repeat("long", 30)
	scene, err := Tree(kiln(call(long, 1, jit.Inlined)), Options{}).Exported(t.Context())
	if err != nil || !strings.Contains(figuretest.BoxTexts(scene)[1], "Kiln::"+long) {
		t.Errorf("got %q, %v", figuretest.BoxTexts(scene), err)
	}
}
