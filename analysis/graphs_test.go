package analysis_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var (
	sampleGraphs = fixture.Path("demo/graph/GraphDemo.xml.gz")
	sampleLog    = fixture.Path("demo/graph/GraphDemo.log.gz")
)

func phasesOf(w *analysis.Workspace) []ir.Phase {
	var phases []ir.Phase
	for _, run := range w.Runs {
		for _, c := range run.Graphs {
			phases = append(phases, c.Phases...)
		}
	}
	slices.SortFunc(phases, func(a, b ir.Phase) int { return a.Index - b.Index })
	return phases
}

// eachRow checks the rows of a table of the corpus against the graph that their first column and another name.
func eachRow(t *testing.T, table string, indexColumn int, check func(row []string, phase ir.Phase, g *ir.Graph)) {
	t.Helper()
	files := map[string][]ir.Phase{}
	var g *ir.Graph
	loaded := ""
	for _, line := range strings.Split(strings.TrimSuffix(textOf(t, fixture.Corpus(t, "graph/"+table)), "\n"), "\n")[1:] {
		row := strings.Split(line, "\t")
		if files[row[0]] == nil {
			files[row[0]] = phasesOf(load(t, fixture.Corpus(t, "graph/"+row[0])))
		}
		index, err := strconv.Atoi(row[indexColumn])
		if err != nil || index >= len(files[row[0]]) {
			t.Fatalf("no graph for %q", line)
		}
		phase := files[row[0]][index]
		if key := row[0] + row[indexColumn]; key != loaded {
			if g, err = phase.Load(t.Context()); err != nil {
				t.Fatal(err)
			}
			loaded = key
		}
		check(row, phase, g)
	}
}

func TestGraphSizesAreThoseOfIGV(t *testing.T) {
	eachRow(t, "counts.tsv", 3, func(row []string, p ir.Phase, g *ir.Graph) {
		got := fmt.Sprintf("%d|%s|%d|%d", p.Index, p.Name, p.Nodes, p.Edges)
		if got != strings.Join(row[3:], "|") || len(g.Nodes) != p.Nodes || len(g.Edges) != p.Edges {
			t.Errorf("%q: listed as %s, and loaded with %d nodes and %d edges", row, got, len(g.Nodes), len(g.Edges))
		}
	})
}

func TestSearchesFindWhatTheJVMFound(t *testing.T) {
	eachRow(t, "matches.tsv", 1, func(row []string, _ ir.Phase, g *ir.Graph) {
		query := map[string]func(string) ir.Query{"name": ir.ByName, "dump": ir.ByDump}[row[3]](row[4])
		var got []string
		for _, hit := range g.Find(query) {
			got = append(got, strconv.Itoa(g.Nodes[hit].Idx))
		}
		if !slices.Equal(got, strings.Fields(strings.ReplaceAll(row[6], ",", " "))) {
			t.Errorf("%q: got %v", row, got)
		}
	})
}

func describeGraphs(w *analysis.Workspace) string {
	var parts []string
	for _, run := range w.Runs {
		for _, c := range run.Graphs {
			parts = append(parts, fmt.Sprintf("run %d #%d %v at %d+%d", run.Index, c.ID, c.Method, c.Phases[0].Index, len(c.Phases)))
		}
	}
	return fmt.Sprintf("%d runs: %s", len(w.Runs), strings.Join(parts, ", "))
}

func TestGraphsJoinTheirRun(t *testing.T) {
	const (
		together = "1 runs: run 0 #115 GraphDemo::sum at 0+3, run 0 #116 GraphDemo::sum at 3+3, run 0 #118 GraphDemo::count at 6+3"
		printed  = "1 runs: run 0 #11 GraphDemo::sum at 0+3, run 0 #12 GraphDemo::scale at 3+3"
	)
	for names, want := range map[string]string{
		"together.xml together.log together.txt": together,
		"together.txt together.xml":              together,
		"ideal-phases.log ideal-phases.txt":      printed,
		"ideal-phases.txt ideal-phases.log":      printed,
		"ideal-phases.txt":                       printed,
	} {
		var paths []string
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, fixture.Corpus(t, "graph/"+name+".gz"))
		}
		if got := describeGraphs(load(t, paths...)); got != want {
			t.Errorf("%s: %s", names, got)
		}
	}
	if w := load(t, fixture.Corpus(t, "graph/cut.xml.gz"), fixture.Corpus(t, "graph/ideal-phases.txt.gz")); len(w.Runs) != 2 {
		t.Errorf("two runs with the same compile ids gave %s", describeGraphs(w))
	}
}

func TestGraphsOfTwoThreadsAreOneRun(t *testing.T) {
	for _, pid := range []string{"9456", "7"} {
		text := strings.ReplaceAll(textOf(t, sampleGraphs), "\n9456</p>", "\n"+pid+"</p>")
		last := strings.LastIndex(text, "<group>")
		w := load(t, fixture.Write(t, "g1.xml", "<graphDocument>\n"+text[last:]), fixture.Write(t, "g.xml", text[:last]))
		const want = "1 runs: run 0 #118 GraphDemo::count at 0+3, run 0 #115 GraphDemo::sum at 3+3, run 0 #116 GraphDemo::sum at 6+3"
		if got := describeGraphs(w); got != want {
			t.Errorf("pid %s: %s", pid, got)
		}
	}
}

func TestPrintedGraphsAreNamedOnlyWithoutDoubt(t *testing.T) {
	const graph = "AFTER: print_ideal\n  3  Start  === 3 0  [[ 3 ]]  #{0:control}\n" +
		" 23  AddI  === _ 3 3  [[ ]]  !jvms: Kiln::mix @ bci:2 (line 4)\n"
	start := func(id int) string {
		return fmt.Sprintf("     %d   %d       4       kiln.Kiln::mix (6 bytes)\n", 50+id, id)
	}
	for text, want := range map[string]string{
		graph:                                 "1 runs: run 0 #-1 Kiln::mix at 0+1",
		start(11) + graph + start(12):         "1 runs: run 0 #11 kiln.Kiln::mix at 0+1",
		start(11) + start(12) + graph:         "1 runs: run 0 #-1 kiln.Kiln::mix at 0+1",
		start(11) + graph + start(12) + graph: "1 runs: run 0 #11 kiln.Kiln::mix at 0+1, run 0 #12 kiln.Kiln::mix at 1+1",
		start(11) + graph + start(11) + graph: "2 runs: run 0 #11 kiln.Kiln::mix at 0+1, run 1 #11 kiln.Kiln::mix at 1+1",
	} {
		if got := describeGraphs(load(t, fixture.Write(t, "out.txt", text))); got != want {
			t.Errorf("%s\ngave %s", text, got)
		}
	}
}

func TestSnapshotsNumberGraphsApart(t *testing.T) {
	cut := textOf(t, casePath("graph-cut.xml"))
	first := fixture.Write(t, "first.xml", cut)
	before := load(t, first, sampleGraphs, sampleLog)
	want := describeGraphs(before)
	if err := os.WriteFile(first, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	after := add(t, before, first)
	if got := describeGraphs(before); got != want || before.Counts().Graphs != 10 {
		t.Errorf("the earlier snapshot went from %s to %s", want, got)
	}
	if len(after.Runs) != 1 || phasesOf(after)[0].Index != 0 || after.Runs[0].Graphs[0].Method.Descriptor != "([III)J" {
		t.Errorf("the later snapshot has %s", describeGraphs(after))
	}
}

func TestGraphsLoadQuietlyAfterTheLoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	reports := 0
	w, err := analysis.Load(ctx, analysis.Paths(sampleGraphs), analysis.Options{OnProgress: func(analysis.Progress) { reports++ }})
	if cancel(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	reports = 0
	time.Sleep(60 * time.Millisecond) // reports are throttled
	if g, err := phasesOf(w)[0].Load(t.Context()); err != nil || len(g.Nodes) != 165 || reports > 0 {
		t.Errorf("error %v, with %d reports of progress", err, reports)
	}
}

func TestGraphFileCutBeforeItsFirstGraphGetsOneError(t *testing.T) {
	xml := textOf(t, casePath("graph-cut.xml"))
	for _, before := range []string{"<group", "<graph ", "</graph>"} {
		kept, _, _ := strings.Cut(xml, before)
		said := notices(loadText(t, kept))
		if !strings.HasPrefix(said, "error: The ") || strings.Count(said, "\n") != 1 || strings.Contains(said, "-XX") {
			t.Errorf("cut before %s: %s", before, said)
		}
	}
}
