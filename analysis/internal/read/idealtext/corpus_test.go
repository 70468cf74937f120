package idealtext

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/igv"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readCorpus(t *testing.T, name string) result {
	t.Helper()
	return read(t, textOf(t, fixture.Corpus(t, "graph/"+name)))
}

func TestSearchesAgreeWithHotSpot(t *testing.T) {
	table, err := os.ReadFile(fixture.Corpus(t, "graph/matches.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]result{"ideal.txt.gz": readCorpus(t, "ideal.txt.gz"), "ideal-phases.txt.gz": readCorpus(t, "ideal-phases.txt.gz")}
	queries := map[string]func(string) ir.Query{"name": ir.ByName, "dump": ir.ByDump}
	rows := 0
	for line := range strings.Lines(string(table)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		file, isText := files[row[0]]
		if !isText {
			continue
		}
		rows++
		index, _ := strconv.Atoi(row[1])
		g := file.graphs[index]
		var hits []string
		for _, hit := range g.Find(queries[row[3]](row[4])) {
			hits = append(hits, g.Nodes[hit].ID)
		}
		check(t, fmt.Sprint(row[:5]), strings.Join(hits, " "), row[6])
	}
	check(t, "rows", rows, 150)
}

func TestLogHoldsWhatTheConsoleDoes(t *testing.T) {
	console, log := readCorpus(t, "ideal-phases.txt.gz"), readCorpus(t, "ideal-phases.log.gz")
	want := console.outline()
	if len(want) != 2 || len(log.graphs) != 6 {
		t.Fatal(want, log.outline())
	}
	check(t, "outline", log.outline(), []string{"11" + want[0][len("-1"):], "12" + want[1][len("-1"):]})
	for i, g := range log.graphs {
		for n := range g.Nodes {
			g.Nodes[n].At = console.graphs[i].Nodes[n].At
		}
		check(t, "graph", g, console.graphs[i])
	}
	checkNotInlining(t, textOf(t, fixture.Corpus(t, "graph/ideal-phases.txt.gz")))
}

// xmlGraphs returns the graph of each compilation in loops.xml that has a name.
func xmlGraphs(t *testing.T, phase string) []*ir.Graph {
	t.Helper()
	documents, err := igv.Read(t.Context(), textOf(t, fixture.Corpus(t, "graph/loops.xml.gz")))
	if err != nil {
		t.Fatal(err)
	}
	var graphs []*ir.Graph
	for _, c := range documents[0].Compilations {
		g, err := c.Phases[slices.IndexFunc(c.Phases, func(p ir.Phase) bool { return p.Name == phase })].Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		graphs = append(graphs, g)
	}
	return graphs
}

func TestTextAgreesWithXML(t *testing.T) {
	describe := func(g *ir.Graph, n *ir.Node) string {
		text := fmt.Sprint(n.Name, n.Spec, n.Frames, n.Category, n.Property("debug_orig"))
		for _, in := range n.In {
			text += fmt.Sprint(" ", g.Edges[in].Slot, ":", g.Nodes[g.Edges[in].From].Idx)
		}
		return text
	}
	texts := readCorpus(t, "ideal.txt.gz").graphs
	for i, xml := range xmlGraphs(t, "Optimize Finished") {
		for _, n := range texts[i].Nodes {
			twin := xml.Find(ir.ByIdx(n.Idx))
			if len(twin) != 1 {
				t.Fatalf("the XML lacks %s", n.Dump)
			}
			check(t, n.ID, describe(texts[i], &n), describe(xml, &xml.Nodes[twin[0]]))
		}
	}
}

// The two runs compiled the same code. Blocks are told by their place in it, since the XML names them otherwise.
func TestSuccessorsAgreeWithXML(t *testing.T) {
	flow := func(g *ir.Graph) (successors [][]int32) {
		for _, block := range g.Blocks {
			successors = append(successors, slices.Sorted(slices.Values(block.Successors)))
		}
		return successors
	}
	texts := readCorpus(t, "ideal-phases.txt.gz").graphs
	for i, xml := range xmlGraphs(t, "Final Code") {
		check(t, "successors", flow(texts[3*i+2]), flow(xml))
	}
}
