package bgv

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func bytesOf(tb testing.TB, name string) []byte {
	tb.Helper()
	file := fixture.Open(tb, fixture.Path("graal/"+name+".bgv.gz"))
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func readFile(tb testing.TB, file *source.File) contract.Contents {
	tb.Helper()
	found, err := Read(tb.Context(), contract.NewFile(file))
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

func read(tb testing.TB, data []byte) contract.Contents {
	tb.Helper()
	return readFile(tb, source.NewFile("g.bgv", unpack.InMemory(data)))
}

// phasesOf returns the graphs in the order of the file.
func phasesOf(found contract.Contents) (phases []ir.Phase) {
	for _, run := range found.Runs {
		for _, c := range run.Graphs {
			phases = append(phases, c.Phases...)
		}
	}
	slices.SortFunc(phases, func(a, b ir.Phase) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
	return phases
}

// load checks that a graph is what the index said.
func load(tb testing.TB, p ir.Phase) *ir.Graph {
	tb.Helper()
	g, err := p.Load(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	if len(g.Nodes) != p.Nodes || len(g.Edges) != p.Edges || len(g.Blocks) > 0 != p.HasBlocks {
		tb.Fatalf("%s: %d nodes, %d edges and %d blocks, but the index has %+v", p.Name, len(g.Nodes), len(g.Edges), len(g.Blocks), p)
	}
	return g
}

func recording(tb testing.TB, name string) string {
	return filepath.Join(fixture.Corpus(tb, "../recordings/graal"), name)
}

// counts.tsv is what Seafoam reads.
func TestCorpusAgreesWithSeafoam(t *testing.T) {
	table, err := os.ReadFile(recording(t, "counts.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		want[cells[0]] = append(want[cells[0]], cells[3]+" "+cells[4])
	}
	for name, counts := range want {
		var got []string
		phases := phasesOf(readFile(t, fixture.Open(t, recording(t, name))))
		for i, p := range phases {
			if got = append(got, fmt.Sprint(p.Nodes, p.Edges)); p.Nodes < 1000 || i == len(phases)-1 {
				checkStructure(t, name+", "+p.Name, load(t, p))
			}
		}
		if !slices.Equal(got, counts) {
			t.Errorf("%s has the nodes and edges\n%q, and not\n%q", name, got, counts)
		}
	}
}

// checkStructure tests that each phi has a value for each path into its merge, that the blocks follow the
// control, and that the loops are those that Graal marked.
func checkStructure(t *testing.T, name string, g *ir.Graph) {
	t.Helper()
	heads := 0
	for i, n := range g.Nodes {
		if n.Name == "LoopBegin" && slices.ContainsFunc(n.In, func(e int32) bool { return g.Edges[e].Name == "loopBegin" }) {
			heads++
		}
		if n.Role != ir.Phi {
			continue
		}
		merge := input(g, int32(i), 0)
		for _, e := range n.In[1:] {
			if path := input(g, merge, g.Edges[e].Slot); path == ir.Unknown || !strings.HasSuffix(g.Nodes[path].Name, "End") {
				t.Errorf("%s: no path for slot %d of %s", name, g.Edges[e].Slot, n.Dump)
			}
		}
	}
	for _, e := range g.Edges {
		if from, to := g.Nodes[e.From].Block, g.Nodes[e.To].Block; e.ControlInput && from != to && !slices.Contains(g.Blocks[from].Successors, int32(to)) {
			t.Errorf("%s: the blocks lack the way to %s", name, g.Nodes[e.To].Dump)
		}
	}
	loops := g.Flow().Loops
	if len(loops) != heads || slices.ContainsFunc(loops, func(l ir.Loop) bool { return g.Nodes[l.Head].Name != "LoopBegin" }) {
		t.Errorf("%s: %d loops for %d heads", name, len(loops), heads)
	}
}

func TestGraphOfAMethod(t *testing.T) {
	found := read(t, bytesOf(t, "level1/price"))
	run := found.Runs[0]
	c := run.Graphs[0]
	if len(found.Notices) > 0 || len(run.Graphs) != 1 || c != run.Dump.Own || c.ID != 75 || c.Method.String() != "GraalDemo::price" || run.Records[0].VM.PID != 4221 {
		t.Fatalf("read %+v, and %+v", found, c)
	}
	if name := c.Phases[1].Name; name != "Before phase HighTierLoweringPhase" {
		t.Errorf("phase 1 is %q", name)
	}
	g := load(t, c.Phases[0])
	guard := g.Nodes[6]
	if want := "6 FixedGuard  === 0 5  [[ 8 ]] FixedGuard(!=true) UnreachedCode !jvms: GraalDemo::price @ bci:1 (line 35)"; guard.Dump != want {
		t.Errorf("the guard is\n%s, and not\n%s", guard.Dump, want)
	}
	var parts []ir.Part
	for _, n := range g.Nodes {
		parts = append(parts, n.Part)
	}
	if want := []ir.Part{3: ir.State, 5: ir.Operand, 6: ir.Guard, 7: ir.Link, 8: ir.Call, 9: ir.State, 11: ir.NoPart}; !slices.Equal(parts, want) {
		t.Errorf("the parts are %v", parts)
	}
	lines, err := guard.At.Excerpt(7, 0)
	if err != nil || !strings.HasPrefix(lines[0].Text, `graph "After parsing"`) || !strings.HasPrefix(lines[7].Text, "  node 6 FixedGuard condition→5 next→8 ") ||
		guard.At.String() != "g.bgv:event 10" {
		t.Errorf("%s shows as %v, %v", guard.At, lines, err)
	}
}

func TestStaleBlocksAreLeftOut(t *testing.T) {
	var got []bool
	for _, p := range phasesOf(read(t, bytesOf(t, "level1/walk"))) {
		got = append(got, p.HasBlocks)
		checkStructure(t, p.Name, load(t, p))
	}
	if got[0] || got[2] || got[3] || !got[4] {
		t.Errorf("the phases that have blocks are %v", got)
	}
}

func TestCalleesAndTreesAreListsOfTheirOwn(t *testing.T) {
	for name, want := range map[string][]string{
		"level3/walk": {"73 GraalDemo::walk  150", "-1 GraalDemo$Point::<init> for #73 6", "-1 GraalDemo$Point::norm for #73 8",
			"-1 GraalDemo::abs for #73 6", "-1 GraalDemo::abs for #73 6"},
		"truffle/double-ast": {"-1 <nil> TruffleAST::<bytecode double at 63410092> 1"},
	} {
		var got []string
		for _, c := range read(t, bytesOf(t, name)).Runs[0].Graphs {
			got = append(got, fmt.Sprint(c.ID, " ", c.Method, " ", c.Label, " ", len(c.Phases)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q", name, got)
		}
	}
	if name := phasesOf(read(t, bytesOf(t, "level3/walk")))[60].Name; name != "After subphase IncrementalCanonicalizerPhase of LoopPeelingPhase" {
		t.Errorf("graph 60 is %q", name)
	}
	if tree := load(t, phasesOf(read(t, bytesOf(t, "truffle/double-ast")))[0]); len(tree.Edges) != 4 || len(tree.Flow().Blocks) > 0 {
		t.Errorf("the syntax tree is %+v", tree)
	}
}

func TestCutFileKeepsItsWholeGraphs(t *testing.T) {
	data := bytesOf(t, "jdk11/price")
	whole := phasesOf(read(t, data))
	for size := len(Magic); size < len(data); size += 37 {
		found, want := read(t, data[:size]), 0
		for _, next := range whole[1:] {
			if int(next.At.Offset) <= size {
				want++
			}
		}
		if got := len(phasesOf(found)); size < len(data)-1 && got != want || len(found.Notices) != 1 {
			t.Fatalf("%d bytes give %d graphs and not %d, and %v", size, got, want, found.Notices)
		}
	}
	if text := read(t, data[:whole[3].At.Offset-9]).Notices[0].Text; !strings.Contains(text, `"After high tier" is cut short`) {
		t.Error(text)
	}
}

// written spells out a dump: an int is a byte, and a string has its length ahead of it.
func written(version byte, parts ...any) []byte {
	data := append([]byte(Magic), version, 0)
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			data = append(data, byte(part))
		case string:
			data = append(binary.BigEndian.AppendUint32(data, uint32(len(part))), part...)
		default:
			data, _ = binary.Append(data, binary.BigEndian, part)
		}
	}
	return data
}

func TestVersion8HasLongLists(t *testing.T) {
	const count = 70000
	data := written(8, recordGraph, int32(0), "many", int32(0), uint16(0xffff), int32(count+1), tagNew, uint16(0), tagString, "p", valueTrue,
		bytes.Repeat([]byte{tagString, 0, 0, valueFalse}, count), int32(0), int32(0))
	if found := read(t, data); len(found.Notices) > 0 || phasesOf(found)[0].Name != "many" {
		t.Errorf("read %+v", found)
	}
}

func TestBadDumpsAreExplained(t *testing.T) {
	const huge = int32(1<<31 - 1)
	for want, data := range map[string][]byte{
		"version 5.0":            written(5),
		"version 9.0":            written(9),
		"before its first graph": written(7, recordGraph, int32(0), huge),
		"a length is -1":         written(7, recordGraph, int32(0), int32(-1)),
		"leads nowhere":          written(7, recordGroup, tagString, uint16(7)),
		"unknown kind 9":         written(7, 9),
		"things nest more than":  written(7, recordGroup, bytes.Repeat([]byte{tagNew, 0, 0, tagEnum}, 2*maxNesting)),
		"groups nest more than":  written(7, bytes.Repeat([]byte{recordGroup, tagNull, tagNull, tagNull, 0, 0, 0, 0, 0, 0}, 2*maxNesting)),
	} {
		if found := read(t, data); !found.Empty() || !found.Explained || !strings.Contains(found.Notices[0].Text, want) {
			t.Errorf("no notice says %q: %+v", want, found)
		}
	}
}

func FuzzIndexAgreesWithLoad(f *testing.F) {
	for _, name := range []string{"jdk11/price", "level1/price", "truffle/double-ast"} {
		f.Add(bytesOf(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		found := read(t, data)
		for _, p := range phasesOf(found) {
			g := load(t, p)
			ir.Diff(g, g, true).Graph.Flow()
			if _, err := p.At.Excerpt(2, 2); err != nil {
				t.Error(err)
			}
		}
		for _, run := range found.Runs {
			run.Dump.FindGuard(t.Context(), 43, "unreached0")
			run.Dump.FindGuard(t.Context(), 24, "type_checked_inlining")
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	file := fixture.Open(b, recording(b, "wrap/HotSpotCompilation-195[Wide.mix(int)int].bgv.zst"))
	b.SetBytes(file.Size())
	for b.Loop() {
		readFile(b, file)
	}
}

func BenchmarkLoadLargest(b *testing.B) {
	phases := phasesOf(readFile(b, fixture.Open(b, recording(b, "wrap/HotSpotCompilation-195[Wide.mix(int)int].bgv.zst"))))
	largest := slices.MaxFunc(phases, func(p, q ir.Phase) int { return p.Nodes - q.Nodes })
	for b.Loop() {
		load(b, largest)
	}
}

func TestGuardsInEachOfTheirForms(t *testing.T) {
	find := func(data []byte, debugID int, reason string) string {
		guard := read(t, data).Runs[0].Dump.FindGuard(t.Context(), debugID, reason)
		if guard == nil {
			return "none"
		}
		return fmt.Sprint(guard.Graph, " ", guard.Node, " ", guard.Name, " ", guard.Lines, " ", guard.Inferred)
	}
	price := bytesOf(t, "level1/price")
	// Without their reasons no guards are seen, as if they had come and gone between two dumps.
	unseen := bytes.Replace(price, []byte("\x06reason"), []byte("\x06motive"), 1)
	for _, c := range [][2]string{
		{find(price, 42, "unreached0"), "2 42 Guard [GraalDemo.java:35] false"},
		{find(price, 42, "null_check"), "none"},
		{find(price, 10, "unreached0"), "none"},
		{find(price, 24, "type_checked_inlining"), "2 24 Deoptimize [GraalDemo.java:36] true"},
		{find(unseen, 42, "unreached0"), "4 47 If [GraalDemo.java:35] false"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestLabelsSayWhatMatters(t *testing.T) {
	for name, want := range map[string][]string{
		"level1/price": {"Guard T: UnreachedCode", "default 1e-09", "GraalDemo$$Lambda$19 0.5", "Parameter 1 arg1"},
		"jdk11/price":  {"GraalDemo$$Lambda$23 0.5"},
		"level1/walk":  {"AMD64Address + 12", "AMD64Address + 16 + 4 *", "Invoke GraalDemo::audit", "Constant null null", "NewInstance GraalDemo$Point", "Guard F: BoundsCheckException", "T 0.86"},
	} {
		got := map[string]bool{}
		for _, p := range phasesOf(read(t, bytesOf(t, name))) {
			g := load(t, p)
			for _, n := range g.Nodes {
				got[strings.Join(strings.Fields(n.Name+" "+n.Detail+" "+n.Symbol), " ")] = true
			}
			for _, e := range g.Edges {
				got[fmt.Sprintf("%s %.2g", e.Name, e.Probability)] = true
			}
		}
		for _, label := range want {
			if !got[label] {
				t.Errorf("%s has no %q", name, label)
			}
		}
	}
}
