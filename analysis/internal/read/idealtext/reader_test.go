package idealtext

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/jittext"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// result is a file with all its graphs loaded.
type result struct {
	compilations []*ir.Compilation
	graphs       []*ir.Graph
	notices      []source.Notice
}

func textOf(tb testing.TB, path string) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func readString(t *testing.T, content string) result {
	t.Helper()
	return read(t, textOf(t, fixture.Write(t, "graph.txt", content)))
}

// read also checks that each phase has the counts of its graph.
func read(t *testing.T, text *scan.Text) result {
	t.Helper()
	reader := NewReader(text)
	var err error
	if logcompilation.Recognize(t.Context(), text) {
		_, err = logcompilation.Read(t.Context(), text, func() func(*scan.Line) {
			return func(line *scan.Line) { reader.Take(line) }
		})
	} else {
		lines := text.Lines(t.Context(), 0, text.File.Size())
		for lines.Scan() {
			reader.Take(lines.Line())
		}
		err = lines.Err()
	}
	check(t, "error", err, nil)
	var r result
	r.compilations, r.notices = reader.compilations()
	for _, c := range r.compilations {
		for _, p := range c.Phases {
			g, err := p.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			check(t, "counts of "+p.Name, []any{p.Nodes, p.Edges, p.HasBlocks}, []any{len(g.Nodes), len(g.Edges), len(g.Blocks) > 0})
			r.graphs = append(r.graphs, g)
		}
	}
	return r
}

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// outline gives each compilation as "id method phase:nodes …".
func (r result) outline() []string {
	var lines []string
	for _, c := range r.compilations {
		line := fmt.Sprint(c.ID)
		if c.Method != nil {
			line += " " + c.Method.Class + "::" + c.Method.Name
		}
		if c.OSR {
			line += " OSR"
		}
		for _, p := range c.Phases {
			line += fmt.Sprintf(" %s:%d", p.Name, p.Nodes)
		}
		lines = append(lines, line)
	}
	return lines
}

func nodeOf(t *testing.T, g *ir.Graph, id string) *ir.Node {
	t.Helper()
	hits := g.Find(func(n *ir.Node) bool { return n.ID == id })
	if len(hits) != 1 {
		t.Fatalf("%d nodes are %s", len(hits), id)
	}
	return &g.Nodes[hits[0]]
}

// inputsOf gives a node's inputs as "slot:id", with "|" for a precedence edge.
func inputsOf(g *ir.Graph, n *ir.Node) string {
	var inputs []string
	for _, in := range n.In {
		e, sign := g.Edges[in], ":"
		if e.Precedence {
			sign = "|"
		}
		inputs = append(inputs, fmt.Sprint(e.Slot, sign, g.Nodes[e.From].ID))
	}
	return strings.Join(inputs, " ")
}

func TestPrintIdeal(t *testing.T) {
	r := read(t, textOf(t, fixture.Path("graph/ideal.txt.gz")))
	check(t, "notices", r.notices, nil)
	var methods []string
	for i, c := range r.compilations {
		methods = append(methods, c.Method.Name+" "+c.Phases[0].Name)
		check(t, "dropped", r.graphs[i].Dropped, 0)
	}
	check(t, "methods", methods, []string{"sum print_ideal", "scale print_ideal"})
	var counters []int
	for _, hit := range r.graphs[1].Find(ir.ByDump("Phi*tripcount")) {
		counters = append(counters, r.graphs[1].Nodes[hit].Idx)
	}
	check(t, "HotSpot's hits", counters, []int{333, 449, 926, 1012})
}

func TestDumpBFS(t *testing.T) {
	r := read(t, textOf(t, fixture.Path("graph/bfs.txt.gz")))
	if len(r.graphs) != 4 || r.notices != nil {
		t.Fatal(r.outline(), r.notices)
	}
	check(t, "distance", r.outline()[2:], []string{"-1 GraphDemo::distance dump_bfs:13", "-1 GraphDemo::distance dump_bfs:15"})
	add := nodeOf(t, r.graphs[3], "9")
	check(t, "inputs", inputsOf(r.graphs[3], add), "1:10 2:13")
	check(t, "columns", fmt.Sprint(add.Properties[3:]), "[{dist 1} {block B1} {head 23} {idom 1} {depth 2} {old o117}]")
	check(t, "frames", add.Frames, []ir.Frame{{Method: jvm.Method{Class: "GraphDemo", Name: "distance"}, BCI: 24, Line: 27}})
	check(t, "dropped", r.graphs[3].Dropped, 0)
	check(t, "orig", nodeOf(t, r.graphs[2], "5").Property("debug_orig"), "[32],[41],[108]")
}

const jdk8 = " 10\tParm\t===  3  [[ 23 ]] Parm0: int !jvms: T::f @ bci:-1\n" +
	" 23\tAddI\t=== _  10  10  [[ 24 ]]  !jvms: U::g @ bci:2 reexecute T::f @ bci:7\n" +
	" 3\tStart\t===  3  0  [[ 3  10 ]]  #{0:control}\n" +
	" 24\tReturn\t===  3 returns 23  [[ 0 ]] \n" +
	" 0\tRoot\t===  0  24  [[ 0  3 ]] inner \n"

const jdk17 = "o7  Parm  === o3  [[ 38 ]] Memory\n" +
	" 7  ConI  ===  0  [[]]  #int:1\n" +
	" 38 >StoreI  ===  _ o7 ( 7  NotANode  7 )  | 5  7  [[ 15 ]]  @Class+116 *, idx=4; !orig=[12],9\n"

func TestOldLayouts(t *testing.T) {
	r := readString(t, jdk8+"hello\n 99\tStartOSR\t===  99  0  [[ 99 ]] \n"+strings.ReplaceAll(jdk8, "T::f", "T::h"))
	check(t, "JDK 8", r.outline(), []string{"-1 T::f :5", "-1 T::h OSR :6"})
	check(t, "Return", inputsOf(r.graphs[0], nodeOf(t, r.graphs[0], "24")), "0:3 1:23")
	check(t, "frames", nodeOf(t, r.graphs[0], "23").Frames, []ir.Frame{
		{Method: jvm.Method{Class: "U", Name: "g"}, BCI: 2, Line: ir.Unknown},
		{Method: jvm.Method{Class: "T", Name: "f"}, BCI: 7, Line: ir.Unknown},
	})

	g := readString(t, jdk17).graphs[0]
	store := nodeOf(t, g, "38")
	check(t, "inputs", inputsOf(g, store), "1:o7 2:7 4:7 6|7")
	check(t, "store", []any{store.Name, store.Spec, store.Category, g.Dropped}, []any{"StoreI", "@Class+116 *, idx=4;", ir.Memory, 3})
}

func phaseOf(phase, method string) string {
	return "AFTER: " + phase + "\n  3  Start  === 3  [[ 5 ]] \n  5  Parm  === 3  [[ ]] Control !jvms: " + method + " @ bci:-1 (line 1)\n"
}

func TestGrouping(t *testing.T) {
	r := readString(t, phaseOf("AFTER_PARSING", "T::f")+phaseOf("AFTER_PARSING", "T::g")+"AFTER: lunch\n"+
		phaseOf("AFTER_CLOOPS", "T::f")+phaseOf("AFTER_CLOOPS", "T::f")+phaseOf("print_ideal", "T::f")+phaseOf("AFTER_PARSING", "T::f"))
	check(t, "outline", r.outline(), []string{
		"-1 T::f AFTER_PARSING:2 AFTER_CLOOPS:2 AFTER_CLOOPS:2 print_ideal:2", "-1 T::g AFTER_PARSING:2", "-1 T::f AFTER_PARSING:2",
	})
}

func TestOtherOutputAndCuts(t *testing.T) {
	r := readString(t, "3 apples === 2 pears\n=====\nworking...AFTER: CCP1\n=== 50% ===  3  Start  === 3 0  [[ 5 ]] \n"+
		"a === b\n  5  Parm  === 3  [[ ]] Control\n  6  Parm  === 3  [[ ")
	check(t, "outline", r.outline(), []string{"-1 CCP1:2"})
	var lines []int
	for _, notice := range r.notices {
		lines = append(lines, notice.Evidence[0].Line())
	}
	check(t, "the cut line and the incomplete graph", lines, []int{7, 3})
}

const finalCodeText = `BB#000:

BB#001:
         290  Prolog  ===  [[ ]]   [110000000290]
          39  MachProj  === 40  [[ 37 ]] #0/unmatched
 RFLAGS   38  compI_rReg  === _ 41 42  [[ 37 ]] 
          37  jmpCon  === 39 38  [[ 36 183 ]] P=0.015748, C=48768.000000

BB#002:
         210  Region  === 210 36  [[ 210 206 ]] 

BB#003:
         164  Region  === 164 206 183  [[ 164 163 ]] 
         163  Ret  === 164  [[ 1 ]] 
`

func TestFinalCode(t *testing.T) {
	g := readString(t, finalCodeText).graphs[0]
	var successors [][]int32
	for _, block := range g.Blocks {
		successors = append(successors, block.Successors)
	}
	check(t, "successors", successors, [][]int32{{1}, {2, 3}, {3}, {0}})
	compare := nodeOf(t, g, "38")
	check(t, "register and block", []any{compare.Property("reg"), compare.Block}, []any{"RFLAGS", 1})
}

func TestThreadsOfALog(t *testing.T) {
	r := readString(t, `<hotspot_log version='160 1' process='1'>
<tty>
<writer thread='1'/>
<ideal compile_id='7' compile_kind='osr'>
 3  StartOSR  ===  3  [[ 5 ]]
<writer thread='2'/>
<ideal compile_id='8' compile_phase='CCP1'>
AFTER: CCP1
 9  ConI  ===  9  [[ ]] #int:&gt;=0
</ideal>
 4  ConI  ===  0  [[ ]] #int:4
<writer thread='1'/>
 5  Parm  ===  3  [[ ]] Control !jvms: T::&lt;init&gt; @ bci:-1
</ideal>
</tty>
`)
	check(t, "outline", r.outline(), []string{"7 T::<init> OSR :2", "8 CCP1:1"})
	check(t, "spec", r.graphs[1].Nodes[0].Spec, "#int:>=0")
	check(t, "the stray line", r.notices[0].Evidence[0].Line(), 11)
}

func TestNoLineIsTakenForInlining(t *testing.T) {
	const compiling = "    372   11    b        T::f (36 bytes)\n                              @ 3   U::g (5 bytes)   inline (hot)\n"
	for _, path := range []string{
		fixture.Path("graph/ideal.txt.gz"), fixture.Path("graph/bfs.txt.gz"),
		fixture.Write(t, "mixed.txt", compiling+jdk8+jdk17+finalCodeText),
	} {
		checkNotInlining(t, textOf(t, path))
	}
}

func checkNotInlining(t *testing.T, text *scan.Text) {
	t.Helper()
	inlining := jittext.NewReader(text.File)
	for lines := text.Lines(t.Context(), 0, text.File.Size()); lines.Scan(); {
		if line := lines.Line(); inlining.Line(line) && strings.Contains(string(line.Text), nodeSign) {
			t.Errorf("taken: %s", line.Text)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{jdk8, jdk17, finalCodeText, phaseOf("CCP1", "T::f"), "dist apd dump\n 1 2 3 Con === 0 [[ ]]\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := fixture.Spool(t.Context(), "fuzz", strings.NewReader(content))
		if err != nil {
			return
		}
		t.Cleanup(func() { check(t, "close", file.Close(), nil) })
		if text, err := scan.NewText(file); err == nil {
			read(t, text)
		}
	})
}

func BenchmarkForeignLine(b *testing.B) {
	reader := NewReader(textOf(b, fixture.Path("graph/bfs.txt.gz")))
	line := &scan.Line{Text: []byte("                              @ 3   java.lang.String::length (11 bytes)   inline (hot)")}
	for b.Loop() {
		reader.Take(line)
	}
}
