package jit

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func inlinedCall(bci int32, class, name string, body ...Call) Call {
	return Call{BCI: bci, Callee: &jvm.Method{Class: class, Name: name}, Outcome: Inlined, Calls: body}
}

func TestPairCallsSurvivesMovedBytecodeAndNewLambdaNames(t *testing.T) {
	before := []Call{inlinedCall(1, "A", "gone"), inlinedCall(5, "A$$Lambda$1/0x10", "run"), inlinedCall(9, "A", "moved")}
	after := []Call{inlinedCall(5, "A$$Lambda/0x77", "run"), inlinedCall(7, "A", "new"), inlinedCall(12, "A", "moved")}
	var got []string
	for _, pair := range PairCalls(before, after) {
		got = append(got, fmt.Sprint(pair.Either().Callee.Name, " ", pair.BeforeIndex, pair.AfterIndex))
	}
	if want := []string{"gone 0 -1", "run 1 0", "new -1 1", "moved 2 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLocateIsTheReverseOfFrames(t *testing.T) {
	c := NewCompilation(1)
	c.Method = &jvm.Method{Class: "A", Name: "root"}
	c.Tree = &Tree{Calls: []Call{inlinedCall(2, "X", "f", inlinedCall(1, "B", "p")), inlinedCall(2, "Y", "f", inlinedCall(1, "B", "q"))}}
	site, _ := c.Site(Path{1, 0})
	if path, ok := c.LocateCall(site.Frames()); !ok || !slices.Equal(path, site.Path) {
		t.Errorf("got %v, %v", path, ok)
	}
	if path, ok := c.Locate([]Frame{{Method: site.Call.Callee, BCI: 3}}); !ok || !slices.Equal(path, site.Path) {
		t.Errorf("from the innermost frame alone, got %v, %v", path, ok)
	}
}
