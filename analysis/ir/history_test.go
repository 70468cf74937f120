package ir_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// phasesOf makes a compilation of graphs that are written as "3 AddI _ 1 2; 4 …": idx, name and inputs.
func phasesOf(stable bool, graphs ...string) *ir.Compilation {
	c := &ir.Compilation{}
	for _, text := range graphs {
		g, place := &ir.Graph{StableIDs: stable}, map[string]int32{}
		lines := strings.Split(text, ";")
		for i, line := range lines {
			fields := strings.Fields(line)
			idx, _ := strconv.Atoi(fields[0])
			g.Nodes, place[fields[0]] = append(g.Nodes, ir.Node{ID: fields[0], Idx: idx, Name: fields[1]}), int32(i)
		}
		for to, line := range lines {
			for slot, input := range strings.Fields(line)[2:] {
				if from, ok := place[input]; ok {
					g.Edges = append(g.Edges, ir.Edge{From: from, To: int32(to), Slot: int32(slot), Kind: ir.ValueEdge})
				} else if input != "_" {
					g.Dropped++
				}
			}
		}
		g.Link()
		ir.InferCategories(g)
		c.Phases = append(c.Phases, ir.Phase{Load: func(context.Context) (*ir.Graph, error) { return g, nil }})
	}
	return c
}

func historyOf(t *testing.T, c *ir.Compilation) *ir.History {
	t.Helper()
	h, err := c.History(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// tell returns "born 0, changed 3, replaced 5 by 12?", where the question mark is for an inferred event.
func tell(life *ir.Life) string {
	var parts []string
	for _, e := range life.Events {
		text := fmt.Sprint(e.Kind, " ", e.Phase)
		for _, by := range e.By {
			text += fmt.Sprint(" by ", by.NameIn(e.Phase).Idx)
		}
		if e.Inferred != "" {
			text += "?"
		}
		parts = append(parts, text)
	}
	if len(life.Absent) > 0 {
		parts = append(parts, fmt.Sprint("absent ", life.Absent))
	}
	if life.Lost != "" {
		parts = append(parts, "lost")
	}
	return strings.Join(parts, ", ")
}

func TestHistoryClaimsOnlyWhatItHasEvidenceFor(t *testing.T) {
	const cast = "1 LoadI; 2 CastII _ 1; 3 NegI _ 2"
	for name, c := range map[string]struct {
		compilation *ir.Compilation
		want        string // of node 2
	}{
		"bypassed":           {phasesOf(true, cast, "1 LoadI; 3 NegI _ 1"), "born 0, replaced 1 by 1?"},
		"unused":             {phasesOf(true, cast, "1 LoadI"), "born 0, removed 1"},
		"back again":         {phasesOf(true, cast, "1 LoadI", "1 LoadI", cast), "born 0, absent [1 2]"},
		"back, without ids":  {phasesOf(false, cast, "1 LoadI", cast, "1 LoadI"), "born 0, removed 3, absent [1]"},
		"renumbered, no ids": {phasesOf(false, cast, "1 CastII _ 3; 2 NegI _ 1; 3 LoadI"), "born 0, lost"},
		"a partial graph":    {phasesOf(true, cast, "3 NegI _ 2"), "born 0, lost"},
		"users disagree":     {phasesOf(true, cast+"; 4 AbsI _ 2", "1 LoadI; 3 NegI _ 1; 4 AbsI _ 3"), "born 0, removed 1"},
		"user rewritten": {phasesOf(true, "1 LoadI; 2 AddI _ 1 5; 3 AddI _ 2 5; 5 ConI", "1 LoadI; 3 AddI _ 1 6; 6 ConI"),
			"born 0, removed 1"},
		"paths shuffled": {phasesOf(true, "1 IfTrue; 2 IfTrue; 3 IfTrue; 4 Region 4 1 2 3", "1 IfTrue; 3 IfTrue; 4 Region 4 1 3"),
			"born 0, removed 1"},
	} {
		if got := tell(historyOf(t, c.compilation).Of(0, "2")); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

// The expected graphs and numbers are read from the XML.
func TestWhatBecameOfRangeChecksAndAllocations(t *testing.T) {
	for _, c := range []struct {
		file                    string
		compilation, phase, idx int
		want                    string
		sameBytecode, decided   bool
	}{
		{"loops", 0, 1, 156, "born 0, removed 3", false, false},                    // the same test is above it
		{"loops", 0, 1, 122, "born 0, changed 15, removed 16", false, true},        // predication moves it out of the loop
		{"loops", 0, 15, 228, "born 15, replaced 51 by 605?", false, false},        // it becomes a plain If
		{"loops", 0, 1, 94, "born 0, changed 3, replaced 13 by 195", false, false}, // the loop's head
		{"small", 1, 0, 27, "born 0, removed 1", false, false},                     // escape analysis
		{"together", 2, 0, 321, "born 0, removed 1", true, false},                  // it is turned round, into an If with a wrong position
		{"together", 0, 0, 172, "born 0, removed 1", true, false},                  // its trap stays, below new Ifs
	} {
		compilation := compilationsIn(t, fixture.Corpus(t, "graph/"+c.file+".xml.gz"))[c.compilation]
		g := load(t, compilation.Phases[c.phase])
		life := historyOf(t, compilation).Of(c.phase, g.Nodes[g.Find(ir.ByIdx(c.idx))[0]].ID)
		decided := slices.ContainsFunc(life.Events, func(e ir.Event) bool { return e.Decided })
		if got := tell(life); got != c.want || len(life.End().SameBytecode) > 0 != c.sameBytecode || decided != c.decided {
			t.Errorf("%+v: %s, %d from the same bytecode, decided %v", c, got, len(life.End().SameBytecode), decided)
		}
	}
}

func TestAnExpandedAllocationIsNotRemoved(t *testing.T) {
	c := compilationsIn(t, fixture.Corpus(t, "graph/large.xml.gz"))[0]
	g := load(t, c.Phases[0])
	life := historyOf(t, c).Of(0, g.Nodes[g.Find(ir.ByIdx(121))[0]].ID)
	if got := tell(life); got != "born 0, replaced 1 by 1732" || !life.End().Expanded || life.Survivor() == nil {
		t.Errorf("%s: %+v", got, life.End())
	}
}

func TestStepsCountAsDiffDoes(t *testing.T) {
	for _, c := range compilationsIn(t, fixture.Path("graph/small.xml.gz")) {
		for phase, step := range historyOf(t, c).Steps[1:] {
			counts := map[ir.Change]int{}
			for _, change := range ir.Diff(load(t, c.Phases[phase]), load(t, c.Phases[phase+1]), true).Nodes {
				counts[change]++
			}
			if want := (ir.Step{Added: counts[ir.Added], Removed: counts[ir.Removed], Changed: counts[ir.Changed], Counted: true}); step != want {
				t.Errorf("%s: %+v, want %+v", c.Phases[phase+1].Name, step, want)
			}
		}
	}
}
