package jvms

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func frame(class, name string, bci, line int) ir.Frame {
	return ir.Frame{Method: jvm.Method{Class: class, Name: name}, BCI: bci, Line: line}
}

func TestParse(t *testing.T) {
	got, rest := Parse[ir.Frame]("A::a b @ bci:-1 reexecute B::b @ bci:2 (line 3) reexecute p.C::c @ bci:4 L[0]=_")
	want := []ir.Frame{frame("A", "a b", -1, ir.Unknown), frame("B", "b", 2, 3), frame("p.C", "c", 4, ir.Unknown)}
	if !slices.Equal(got, want) || rest != "L[0]=_" {
		t.Errorf("got %v and %q, want %v", got, rest, want)
	}
}

func TestCallHasItsOwnChain(t *testing.T) {
	const madeAt = "T::f @ bci:1 (line 2)"
	for details, want := range map[string]ir.Frame{
		"# Static  T::callee int ( int ) C=0.000100 T::f @ bci:9 (line 5)": frame("T", "f", 9, 5),
		"#int:4": frame("T", "f", 1, 2),
	} {
		if got, _ := Parse[ir.Frame](OfNode(details, madeAt)); !slices.Equal(got, []ir.Frame{want}) {
			t.Errorf("%q: got %v, want %v", details, got, want)
		}
	}
}
