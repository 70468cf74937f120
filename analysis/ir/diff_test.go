package ir_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
)

// chain returns a graph in which each node uses the one before it.
func chain(stable bool, nodes ...ir.Node) *ir.Graph {
	g := &ir.Graph{Nodes: nodes, StableIDs: stable}
	for i := 1; i < len(nodes); i++ {
		g.Edges = append(g.Edges, ir.Edge{From: int32(i - 1), To: int32(i), Slot: 1})
	}
	g.Link()
	return g
}

func TestDiffLooksPastRenumbering(t *testing.T) {
	node := func(id string, idx int, name, block string) ir.Node {
		return ir.Node{ID: id, Idx: idx, Name: name, Spec: "{ N" + block + ":int }", Properties: []ir.Property{{Name: "block", Value: block}}}
	}
	d := ir.Diff(
		chain(true, node("a", 10, "Parm", "1"), node("b", 2, "CastII", "1"), node("c", 30, "AddI", "1"), node("d", 40, "Return", "1")),
		chain(true, node("a", 1, "Parm", "2"), node("c", 2, "AddI", "2"), node("d", 3, "Return", "2")), true)
	if want := []ir.Change{ir.Unchanged, ir.Changed, ir.Removed, ir.Unchanged}; !slices.Equal(d.Nodes, want) || d.Caveat != "" {
		t.Errorf("nodes are %v, with the caveat %q", d.Nodes, d.Caveat)
	}
	if want := map[int32][]ir.PropertyChange{1: {{Name: "inputs", Before: "[1] 2 CastII", After: "[1] 1 Parm"}}}; !reflect.DeepEqual(d.Details, want) {
		t.Errorf("details are %v", d.Details)
	}
	var edges []string
	for i, e := range d.Graph.Edges {
		edges = append(edges, d.Graph.Nodes[e.From].ID+d.Graph.Nodes[e.To].ID+" "+d.Edges[i].String())
	}
	if want := []string{"ac added", "bc removed", "ab removed", "cd unchanged"}; !slices.Equal(edges, want) {
		t.Errorf("edges are %v", edges)
	}
}

func TestDiffWithoutStableIDs(t *testing.T) {
	before := chain(false, ir.Node{ID: "1", Idx: 1, Name: "Parm"}, ir.Node{ID: "2", Idx: 2, Name: "AddI"}, ir.Node{ID: "3", Idx: 3, Name: "MulI"})
	after := chain(false, ir.Node{ID: "2", Idx: 2, Name: "Parm"}, ir.Node{ID: "3", Idx: 3, Name: "AddI"})
	for same, caveat := range map[bool]string{true: "renumbered", false: "not known to be of one compilation"} {
		d := ir.Diff(before, after, same)
		if !slices.Equal(d.Nodes, []ir.Change{ir.Unchanged, ir.Unchanged, ir.Removed}) || !strings.Contains(d.Caveat, caveat) {
			t.Errorf("nodes are %v, with the caveat %q", d.Nodes, d.Caveat)
		}
		if d.Graph.Nodes[1].ID == d.Graph.Nodes[2].ID {
			t.Error("two nodes share an ID")
		}
	}
	if d := ir.Diff(before, before, true); !d.Empty() || !strings.Contains(d.Caveat, "by idx and name") {
		t.Errorf("against itself, nodes are %v, with the caveat %q", d.Nodes, d.Caveat)
	}
}
