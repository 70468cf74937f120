package jit_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func logOf(ids ...int) *jit.Log {
	log := new(jit.Log)
	for _, id := range ids {
		log.Compilations = append(log.Compilations, jit.NewCompilation(id))
	}
	return log
}

func TestMergeKeepsEachIDOnceAndInOrder(t *testing.T) {
	var ids []int
	for _, c := range jit.Merge(logOf(2, 5, jit.Unknown), logOf(1, 2, 3, 9, jit.Unknown, jit.Unknown)).Compilations {
		ids = append(ids, c.ID)
	}
	if want := []int{1, 2, 3, 5, 9, jit.Unknown, jit.Unknown}; !slices.Equal(ids, want) {
		t.Errorf("ids = %v, want %v", ids, want)
	}
}

func TestMergeFillsGapsAndChangesNoInput(t *testing.T) {
	primary, secondary := logOf(1), logOf(1)
	p, s := primary.Compilations[0], secondary.Compilations[0]
	p.Method, s.Method = &jvm.Method{Class: "A", Name: "f", Descriptor: "()V"}, &jvm.Method{Class: "A", Name: "f"}
	p.Started, s.Started, s.BytecodeSize = time.Second, 2*time.Second, 10
	p.Tree, s.Tree = &jit.Tree{Uncertain: "two threads"}, &jit.Tree{}
	p.Invalidation, s.Invalidation = &jit.Invalidation{Time: time.Minute}, &jit.Invalidation{Time: time.Hour, Reason: "not used"}

	c := jit.Merge(primary, secondary).ByID(1)
	if c.Method != p.Method || c.Started != time.Second || c.BytecodeSize != 10 || c.Tree != s.Tree ||
		*c.Invalidation != (jit.Invalidation{Time: time.Minute, Reason: "not used"}) {
		t.Errorf("merged = %+v", c)
	}
	if p.BytecodeSize != jit.Unknown || p.Invalidation.Reason != "" || p.Tree.Uncertain == "" {
		t.Errorf("the input became %+v", p)
	}
}

func TestMergedState(t *testing.T) {
	for _, test := range []struct {
		stated      jit.State
		invalidated bool
		want        jit.State
	}{
		{jit.Failed, false, jit.Failed},
		{jit.Unfinished, false, jit.Unfinished},
		{jit.Waiting, false, jit.Unfinished},
		{jit.Waiting, true, jit.Installed},
		{jit.StateUnknown, false, jit.Installed},
	} {
		xml, text := logOf(1), logOf(1)
		xml.ByID(1).State = test.stated
		text.ByID(1).State, text.ByID(1).StateInferred = jit.Installed, true
		if test.invalidated {
			text.ByID(1).Invalidation = new(jit.Invalidation)
		}
		if got := jit.Merge(xml, text).ByID(1).State; got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestTrapsAddUpOnlyAcrossPieces(t *testing.T) {
	a, b := logOf(1), logOf(1)
	a.ByID(1).Traps, b.ByID(1).Traps = make([]jit.FiredTrap, 2), make([]jit.FiredTrap, 3)
	if merged, joined := len(jit.Merge(a, b).ByID(1).Traps), len(jit.Concat(a, b).ByID(1).Traps); merged != 3 || joined != 5 {
		t.Errorf("Merge has %d traps and Concat %d, want 3 and 5", merged, joined)
	}
}

func TestMergeNamesTheTargetThatC1Refused(t *testing.T) {
	refusing := func(callee jvm.Method, size int32) *jit.Log {
		log := logOf(1)
		refusal := jit.Decision{Callee: &callee, Message: "callee is too large", Verdict: jit.Refused}
		refused := jit.Call{Callee: &callee, BCI: 11, Size: size, Decisions: []jit.Decision{refusal}}
		log.ByID(1).Compiler = jit.C1
		log.ByID(1).Tree = &jit.Tree{Calls: []jit.Call{{Outcome: jit.Inlined, Calls: []jit.Call{refused}}}}
		return log
	}
	xml := refusing(jvm.Method{Class: "Shape", Name: "area", Descriptor: "()I"}, 0)
	merged := jit.Merge(xml, refusing(jvm.Method{Class: "Square", Name: "area"}, 50))

	call := merged.ByID(1).Tree.Calls[0].Calls[0]
	if *call.Callee != (jvm.Method{Class: "Square", Name: "area", Descriptor: "()I"}) || call.Size != 50 || call.Final().Callee != call.Callee {
		t.Errorf("merged = %+v", call)
	}
	if input := xml.ByID(1).Tree.Calls[0].Calls[0]; input.Callee.Class != "Shape" || input.Final().Callee.Class != "Shape" {
		t.Errorf("the input became %+v", input)
	}

	link := refusing(jvm.Method{Class: "java.lang.invoke.MethodHandle", Name: "linkToStatic", Descriptor: "(IL)I"}, 0)
	target := jvm.Method{Class: "T", Name: "f"}
	if got := jit.Merge(link, refusing(target, 50)).ByID(1).Tree.Calls[0].Calls[0].Callee; *got != target {
		t.Errorf("the method handle leads to %+v", got)
	}
}
