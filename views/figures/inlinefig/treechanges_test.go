package inlinefig

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
)

func TestTreeChangesOpensOnlyWhatLeadsToAChange(t *testing.T) {
	call := func(name string, outcome jit.Outcome, body ...jit.Call) jit.Call {
		return jit.Call{Callee: &jvm.Method{Class: "A", Name: name}, Outcome: outcome, Calls: body}
	}
	compiled := func(calls ...jit.Call) *jit.Compilation {
		c := jit.NewCompilation(1)
		c.Tree = &jit.Tree{Calls: calls}
		return c
	}
	leaf := call("leaf", jit.Inlined)
	before := compiled(call("same", jit.Inlined, leaf), call("outer", jit.Inlined, call("big", jit.NotInlined)), call("gone", jit.Inlined))
	after := compiled(call("same", jit.Inlined, leaf), call("outer", jit.Inlined, call("big", jit.Inlined, leaf)))

	scene := TreeChanges(before, after, TreeChangeOptions{})
	for key, want := range map[diagram.Key]diagram.Fold{"root.0": diagram.Folded, "root.1": diagram.Unfolded, "root.1.0": diagram.Folded, "before root.2": diagram.NoFold} {
		if i := scene.Find(key); i == diagram.NoBox || scene.Boxes[i].Fold != want {
			t.Errorf("%s is missing, or its fold is not %d", key, want)
		}
	}
	if !strings.Contains(scene.Subtitle, "1 newly inlined, 1 only before, 3 unchanged") {
		t.Errorf("subtitle: %s", scene.Subtitle)
	}
	toggled := TreeChanges(before, after, TreeChangeOptions{Folded: map[diagram.Key]bool{"root.0": false, "root.1": true}})
	if toggled.Find("root.0.0") == diagram.NoBox || toggled.Find("root.1.0") != diagram.NoBox {
		t.Error("the user's folds were ignored")
	}
	if alone := TreeChanges(nil, after, TreeChangeOptions{}); alone.Find("root.1") == diagram.NoBox || strings.Contains(alone.Subtitle, "only after") {
		t.Errorf("a lone tree is missing, or drawn as a change: %s", alone.Subtitle)
	}
}

func TestTreeChangesMarksLateCallsAndHeedsTheJVM(t *testing.T) {
	c := jit.NewCompilation(1)
	c.Compiler, c.Tree = jit.C1, &jit.Tree{Calls: []jit.Call{
		{Callee: &jvm.Method{Name: "late"}, Outcome: jit.Inlined, Late: jit.Late},
		{Callee: &jvm.Method{Name: "big"}, Outcome: jit.NotInlined, Decisions: []jit.Decision{{Verdict: jit.Refused, Message: "callee is too large"}}},
	}}
	if scene := TreeChanges(c, c, TreeChangeOptions{}); scene.Boxes[scene.Find("root.0")].Lines[1][0].Text != "✓ inlined LATE" {
		t.Errorf("boxes: %+v", scene.Boxes)
	}
	for want, vms := range map[diagram.Tone]VMs{diagram.Routine: {}, diagram.Trouble: {After: jvm.VM{Args: []string{"-XX:TieredStopAtLevel=1"}}}} {
		if got := PairedSites(nil, c, vms)[1].Look().Tone; got != want {
			t.Errorf("%+v: tone %d, want %d", vms, got, want)
		}
	}
}
