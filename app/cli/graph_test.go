package cli_test

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/layout/graphviz"
)

var graphSample = fixture.Path("demo/graph/GraphDemo.xml.gz")

func TestMain(m *testing.M) {
	if graphviz.IsChild() {
		os.Exit(graphviz.Serve())
	}
	os.Exit(m.Run())
}

func TestCutGraphFile(t *testing.T) {
	r := run(t, "", "graph", "list", "cases/graph-cut.xml", "--json")
	wantJSON(t, r, `{"graphs": [{"run": 0, "index": 0, "phase": "After Parsing", "nodes": 7, "edges": 9}]}`)
	if r.status != 0 || !strings.Contains(r.stderr, "warning") {
		t.Errorf("%+v", r)
	}
	for _, c := range [][3]string{{"--name", "Con*", "22"}, {"--dump", "Parm*int", "10"}, {"--idx", "10", "10"}} {
		wantJSON(t, run(t, "", "graph", "find", "cases/graph-cut.xml", c[0], c[1], "--json"), `{"matches": [{"graph": 0, "idx": `+c[2]+`}]}`)
	}
	wantJSON(t, run(t, "", "graph", "show", "cases/graph-cut.xml", "--graph", "0", "--around", "22", "--depth", "0", "--json"),
		`{"nodes": [{"idx": 22}], "edges": [], "blocks": []}`)
}

func TestGraphBlocksAndLoopsInAnyPhase(t *testing.T) {
	show := func(graph string, flags ...string) result {
		return run(t, "", append([]string{"graph", "show", graphSample, "--graph", graph}, flags...)...)
	}
	wantJSON(t, show("3", "--json"), `{"blocksInferred": true, "blocks": [], "loops": [{"head": 94, "parent": null, "kind": null}]}`)
	wantJSON(t, show("4", "--blocks", "--json"), `{"blocksInferred": true, "loops": [{"head": 355, "kind": "pre"},
		{"head": 215, "parent": null, "kind": "strip-mined"}, {"head": 503, "parent": 215, "kind": "main"}, {"head": 279, "kind": "post"}]}`)
	wantJSON(t, show("5", "--json"), `{"blocksInferred": false, "loops": [{"depth": 1}, {"depth": 1}, {"depth": 2}, {"depth": 1}]}`)
	for flag, want := range map[string]string{"--loops": "\n  main loop 503 ", "--blocks": "  (main loop 503)\n"} {
		if r := show("4", flag); !strings.Contains(r.stdout, want) || !strings.Contains(r.stdout, "inferred blocks, 4 loops") {
			t.Errorf("%s: %+v", flag, r)
		}
	}
}

func TestGraphFindKeepsTheOrder(t *testing.T) {
	var want []string
	for i := range 9 {
		want = append(want, fmt.Sprintf(`{"graph": %d, "name": "Root"}`, i))
	}
	wantJSON(t, run(t, "", "graph", "find", graphSample, "--name", "root", "--json"), `{"matches": [`+strings.Join(want, ",")+`]}`)
}

func TestGraphCommandsSayWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"list cases/plain.txt", 0, "debug JVM"},
		{"show cases/plain.txt --graph 0", 2, "-XX:PrintIdealGraphFile"},
		{"show cases/graph-cut.xml --graph 1", 2, "there is no graph 1"},
		{"show cases/graph-cut.xml --graph 0 --around 999", 2, "no node with idx 999"},
		{"show cases/graph-cut.xml --graph 0 --depth 1", 2, "needs --around"},
		{"show cases/graph-cut.xml --graph 0 -o g.pdf", 2, ".svg, .png or .dot"},
		{"history cases/graph-cut.xml --graph 0 --idx 999", 2, "no node with idx 999"},
		{"show cases/graph-cut.xml --graph 0 --unfold 999 -o g.svg", 2, "no node with idx 999"},
		{"show cases/graph-cut.xml --graph 0 --colour red -o g.svg", 2, "category, frequency or escape"},
		{"find cases/graph-cut.xml", 2, "name dump idx"},
		{"diff cases/graph-cut.xml --from 0", 2, `"to"`},
	} {
		if r := run(t, "", strings.Fields("graph "+c.args)...); r.status != c.status || !strings.Contains(r.stderr, c.want) {
			t.Errorf("%s: %+v", c.args, r)
		}
	}
}

func TestGraphExports(t *testing.T) {
	export := func(name string, status int, args ...string) string {
		path := filepath.Join(t.TempDir(), name)
		r := run(t, "", append([]string{"graph", args[0], graphSample, "-o", path}, args[1:]...)...)
		text, err := os.ReadFile(path)
		if err != nil || r.status != status {
			t.Fatalf("%v: %v, %+v", args, err, r)
		}
		return string(text)
	}
	dot := export("all.dot", 0, "show", "--graph", "3", "--all")
	if nodes, edges := strings.Count(dot, ", shape="), strings.Count(dot, " -> n"); nodes != 132 || edges != 366 {
		t.Errorf("the DOT has %d nodes and %d edges", nodes, edges)
	}
	for flags, want := range map[string]bool{"--types": false, "--full": true, "--unfold 122": true, "--full --hide Bool": false} {
		if svg := export("g.svg", 0, strings.Fields("show --graph 3 "+flags)...); strings.Contains(svg, ">Bool<") != want {
			t.Errorf("%s: want a Bool drawn: %v", flags, want)
		}
	}
	if svg := export("blocks.svg", 0, "show", "--graph", "5", "--blocks"); !strings.Contains(svg, "jmpLoopEnd") {
		t.Error("the blocks lack the loop's end")
	}
	if svg := export("diff.svg", 1, "diff", "--from", "3", "--to", "4"); !strings.Contains(svg, ">removed<") {
		t.Error("the difference has no legend for what was removed")
	}
}

// xmlGraph is a graph as encoding/xml reads it.
type xmlGraph struct {
	Nodes []struct {
		ID         string `xml:"id,attr"`
		Properties []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:",chardata"`
		} `xml:"properties>p"`
	} `xml:"nodes>node"`
	Edges []struct {
		From string `xml:"from,attr"`
		To   string `xml:"to,attr"`
		Slot string `xml:"index,attr"`
	} `xml:"edges>edge"`
}

var mergedInput = regexp.MustCompile(` N[0-9]+:`)

// sets returns the facts about each node, and the edges.
func (g xmlGraph) sets(ignored []string) (nodes, edges map[string]string) {
	facts, nodes, edges := map[string][]string{}, map[string]string{}, map[string]string{}
	for _, e := range g.Edges {
		edges[e.From+" "+e.To+" "+e.Slot] = ""
		facts[e.To] = append(facts[e.To], e.Slot+"<"+e.From)
	}
	for _, n := range g.Nodes {
		for _, p := range n.Properties {
			if value := strings.TrimSpace(p.Value); value != "" && !slices.Contains(ignored, p.Name) {
				facts[n.ID] = append(facts[n.ID], p.Name+"="+mergedInput.ReplaceAllString(value, " "))
			}
		}
		nodes[n.ID] = strings.Join(slices.Sorted(slices.Values(facts[n.ID])), "\n")
	}
	return nodes, edges
}

func onlyIn(a, b map[string]string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(a)), func(key string) bool { _, both := b[key]; return both })
}

func TestGraphDiffAgreesWithSets(t *testing.T) {
	var document struct {
		Graphs []xmlGraph `xml:"group>graph"`
	}
	file := fixture.Open(t, graphSample)
	if err := xml.NewDecoder(io.NewSectionReader(file, 0, file.Size())).Decode(&document); err != nil {
		t.Fatal(err)
	}
	for _, pair := range [][2]int{{0, 1}, {1, 2}, {5, 3}, {6, 7}, {7, 8}, {4, 4}} {
		// No two of these phases both print the last three.
		ignored := strings.Fields("idx debug_orig old_node_idx block block_index frequency idom dom_depth is_shared is_dontcare phase_type reg lrg")
		oldNodes, oldEdges := document.Graphs[pair[0]].sets(ignored)
		nodes, edges := document.Graphs[pair[1]].sets(ignored)
		want := map[string][]string{
			"added": onlyIn(nodes, oldNodes), "removed": onlyIn(oldNodes, nodes), "changed": nil,
			"addedEdges": onlyIn(edges, oldEdges), "removedEdges": onlyIn(oldEdges, edges),
		}
		for id, facts := range nodes {
			if old, both := oldNodes[id]; both && old != facts {
				want["changed"] = append(want["changed"], id)
			}
		}
		r := run(t, "", "graph", "diff", graphSample, "--json", "--from", strconv.Itoa(pair[0]), "--to", strconv.Itoa(pair[1]))
		if (r.status == 0) != (pair[0] == pair[1]) || r.status > 1 {
			t.Errorf("%v: exit status %d", pair, r.status)
		}
		for key, ids := range want {
			if got := listedIn(t, r, key); !slices.Equal(got, slices.Sorted(slices.Values(ids))) {
				t.Errorf("%v: %s is %v, want %v", pair, key, got, ids)
			}
		}
	}
}

// listedIn returns the nodes or edges under a key of a difference, sorted.
func listedIn(t *testing.T, r result, key string) []string {
	t.Helper()
	var lists map[string]json.RawMessage
	var items []struct {
		ID, FromID, ToID string
		Slot             int
	}
	if err := errors.Join(json.Unmarshal([]byte(r.stdout), &lists), json.Unmarshal(lists[key], &items)); err != nil || items == nil {
		t.Fatalf("no list %s: %v", key, err)
	}
	var listed []string
	for _, item := range items {
		listed = append(listed, cmp.Or(item.ID, fmt.Sprintf("%s %s %d", item.FromID, item.ToID, item.Slot)))
	}
	slices.Sort(listed)
	return listed
}
