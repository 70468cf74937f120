package profile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
)

// threeSamples has main › walk › walk at 1 s, main › walk › leaf (inlined) at 2 s, and leaf (interpreted, cut) at 3 s in
// another thread. The first two also allocate.
func threeSamples() *profile.Profile {
	b := new(profile.Builder)
	frame := func(name string, bci int32, mode profile.Mode) int32 {
		return b.Frame(b.Method(jvm.Method{Class: "A", Name: name}), bci, 100+bci/10, mode)
	}
	outer, call := frame("main", 0, profile.Interpreted), frame("walk", 11, profile.Compiled)
	for i, stack := range []profile.Stack{
		{Frames: []int32{frame("walk", 12, profile.Compiled), call, outer}},
		{Frames: []int32{frame("leaf", 0, profile.Inlined), call, outer}},
		{Frames: []int32{frame("leaf", 0, profile.Interpreted)}, Truncated: true},
	} {
		b.CPU.Samples = append(b.CPU.Samples, profile.Sample{Time: time.Duration(i+1) * time.Second, Stack: b.Stack(stack), Thread: b.Thread(fmt.Sprint("t", i/2))})
	}
	b.Start, b.Allocations = time.Unix(1, 0), profile.Series{Samples: b.CPU.Samples[:2], Weights: []int64{700, 30}}
	return &b.Profile
}

func TestSelectionSumsItsScope(t *testing.T) {
	p := threeSamples()
	leaves := func(m *jvm.Method) bool { return m.Name == "leaf" }
	for want, s := range map[string]*profile.Selection{
		"3 in 3: leaf 2/2/1/1 walk 1/2/0/0 main 0/2/0/0":            p.Select(profile.Scope{}),
		"1 in 1: leaf 1/1/0/1 main 0/1/0/0 walk 0/1/0/0":            p.Select(profile.Scope{From: 2 * time.Second, To: 2 * time.Second}),
		"1 in 1: leaf 1/1/1/0":                                      p.Select(profile.Scope{Thread: "t1"}),
		"0 in 0:":                                                   p.Select(profile.Scope{Thread: "none"}),
		"730 in 2: walk 700/730/0/0 leaf 30/30/0/30 main 0/730/0/0": p.Select(profile.Scope{Allocations: true}),
		"30 in 1: leaf 30/30/0/30 main 0/30/0/0 walk 0/30/0/0":      p.Select(profile.Scope{Allocations: true}).Through(leaves),
	} {
		got := fmt.Sprintf("%d in %d:", s.Total, s.Samples)
		for _, m := range s.Methods() {
			got += fmt.Sprintf(" %s %d/%d/%d/%d", m.Method.Name, m.Self, m.Total, m.Interpreted, m.Inlined)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSharesCountARecursivePlaceOnce(t *testing.T) {
	s, walk := threeSamples().Select(profile.Scope{}).Shares(), &jvm.Method{Class: "A", Name: "walk", Descriptor: "()V"}
	got := fmt.Sprint(s.Method(walk), s.Bytecode(walk, 11), s.Bytecode(walk, 12), s.Line(walk, 101), s.Line(walk, 7), s.Method(nil))
	if want := "{1 2} {0 2} {1 1} {1 2} {0 0} {0 0}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDoubtsKeepToTheirKindOfSample(t *testing.T) {
	p := threeSamples()
	p.DebugInfo, p.Lost, p.MissesDispatch = profile.AtSafepoints, 1, true
	cpu := strings.Join(p.Select(profile.Scope{}).Doubts(), "\n")
	for _, want := range []string{"too few samples (3)", "without -XX:+DebugNonSafepoints", "In 33% of the samples the stack is cut", "lost 1 samples", "megamorphic"} {
		if !strings.Contains(cpu, want) {
			t.Errorf("no %q in:\n%s", want, cpu)
		}
	}
	if got := p.Select(profile.Scope{Allocations: true}).Doubts(); len(got) != 1 {
		t.Errorf("allocations: %q", got)
	}
}
