package igv

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var small = fixture.Path("graph/small.xml.gz")

func open(tb testing.TB, path string) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func contents(tb testing.TB, path string) string {
	tb.Helper()
	file := fixture.Open(tb, path)
	data := make([]byte, file.Size())
	if n, err := file.ReadAt(data, 0); n < len(data) {
		tb.Fatal(err)
	}
	return string(data)
}

func readOne(tb testing.TB, path string) Document {
	tb.Helper()
	text := open(tb, path)
	docs, err := Read(tb.Context(), text)
	if recognized := Recognize(tb.Context(), text); err != nil || len(docs) != 1 || !recognized {
		tb.Fatalf("%d documents, recognized %t, error %v", len(docs), recognized, err)
	}
	return docs[0]
}

func readXML(t *testing.T, xml string) Document {
	t.Helper()
	return readOne(t, fixture.Write(t, "g.xml", xml))
}

func phases(doc Document) (all []ir.Phase) {
	for _, c := range doc.Compilations {
		all = append(all, c.Phases...)
	}
	return all
}

// load also checks that the index told the truth about the graph.
func load(tb testing.TB, p ir.Phase) *ir.Graph {
	tb.Helper()
	g, err := p.Load(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	if len(g.Nodes) != p.Nodes || len(g.Edges) != p.Edges || len(g.Blocks) > 0 != p.HasBlocks {
		tb.Fatalf("loaded %d nodes, %d edges and %d blocks of %+v", len(g.Nodes), len(g.Edges), len(g.Blocks), p)
	}
	return g
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(source.Pos{}), cmpopts.IgnoreUnexported(ir.Graph{})); diff != "" {
		t.Errorf("%s (-want +got):\n%.2000s", what, diff)
	}
}

func outline(doc Document) (lines []string) {
	for _, p := range phases(doc) {
		lines = append(lines, fmt.Sprint(p.Name, " ", p.Nodes, " ", p.Edges))
	}
	return lines
}

// node writes a <node> with pairs of property names and values.
func node(id string, properties ...string) string {
	var b strings.Builder
	for i := 0; i < len(properties); i += 2 {
		fmt.Fprintf(&b, "<p name='%s'>\n%s\n</p>\n", properties[i], properties[i+1])
	}
	return "<node id='" + id + "'>\n<properties>\n" + b.String() + "</properties>\n</node>\n"
}

func oneGraph(body string) string {
	return "<graphDocument><group><properties><p name='name'>virtual void a.b.T$U.&lt;init&gt;(jint)</p></properties>\n" +
		"<graph name='g'>" + body + "</graph></group></graphDocument>"
}

func TestSmall(t *testing.T) {
	doc := readOne(t, small)
	equal(t, "fib", outline(doc)[:3], []string{"After Parsing 91 197", "Before Matching 90 199", "Final Code 150 259"})
	fib := doc.Compilations[0]
	method := jvm.Method{Class: "GraphDemo", Name: "fib"}
	equal(t, "compilation", []any{fib.ID, *fib.Method, fib.OSR, fib.At.Line()}, []any{11, method, false, 2})
	equal(t, "VM", []any{doc.VM.PID, doc.VM.Version, len(doc.VM.Args), doc.VM.Start},
		[]any{8740, jvm.StatedVersion(26), 8, time.Date(2026, 12, 25, 12, 24, 27, 378512000, time.UTC)})

	g := load(t, fib.Phases[0])
	phi := g.Nodes[g.Find(ir.ByIdx(92))[0]]
	equal(t, "node", []any{phi.Name, phi.Category, phi.Block, phi.Frequency}, []any{"Phi", ir.Data, ir.Unknown, float64(ir.Unknown)})
	equal(t, "frames", phi.Frames, []ir.Frame{{Method: method, BCI: 18, Line: 11}, {Method: method, BCI: 12, Line: 11}})
	lines, _ := phi.At.Excerpt(0, 0)
	equal(t, "position", lines[0].Text, "<node id='92'>")

	final := load(t, fib.Phases[2])
	for _, block := range final.Blocks {
		for _, i := range block.Nodes {
			if n := final.Nodes[i]; n.Property("block") != block.Name || n.Frequency < 0 {
				t.Errorf("block %s lists %v", block.Name, n.Properties)
			}
		}
	}
	if len(final.Blocks) == 0 {
		t.Error("Final Code has no blocks")
	}
}

func TestFormsGiveTheSameGraphs(t *testing.T) {
	xml, saved := contents(t, small), contents(t, fixture.Path("graph/saved.xml.gz"))
	want := readOne(t, small)
	for name, form := range map[string]string{
		"saved":             saved,
		"saved on one line": strings.ReplaceAll(saved, "\n", ""),
		"one line":          strings.ReplaceAll(xml, "\n", ""),
		"indented, CRLF":    "<?xml version='1.0'?>\r\n" + strings.ReplaceAll(xml, "\n", "\r\n\t  "),
		"unclosed":          strings.Replace(xml, "</graphDocument>", "", 1),
		"nested":            strings.NewReplacer("<graphDocument>", "<graphDocument><group>", "</graphDocument>", "</group></graphDocument>").Replace(xml),
	} {
		t.Run(name, func(t *testing.T) {
			got := readXML(t, form)
			equal(t, "outline", outline(got), outline(want))
			equal(t, "notices", got.Notices, nil)
			equal(t, "VM", got.VM, want.VM)
			for i, p := range phases(got) {
				equal(t, p.Name, load(t, p), load(t, phases(want)[i]))
			}
		})
	}
}

func TestCutCase(t *testing.T) {
	doc := readOne(t, fixture.Path("cases/graph-cut.xml"))
	equal(t, "outline", outline(doc), []string{"After Parsing 7 9"})
	if len(doc.Notices) != 1 || !strings.Contains(doc.Notices[0].Text, `"Iter GVN 1" is cut`) {
		t.Errorf("notices: %v", doc.Notices)
	}
	g := load(t, phases(doc)[0])
	equal(t, "Con*", g.Nodes[g.Find(ir.ByName("Con*"))[0]].Dump, "22  ConI  === 0  [[ 23 ]] #int:255")
	equal(t, "Parm*int", g.Nodes[g.Find(ir.ByDump("Parm*int"))[0]].Idx, 10)
	equal(t, "gaps", g.Nodes[6].Dump, "24  Return  === 5 _ _ _ _ 23  [[ 0 ]] ")
}

func TestCutAnywhere(t *testing.T) {
	for _, path := range []string{small, fixture.Path("graph/saved.xml.gz")} {
		xml, whole := contents(t, path), outline(readOne(t, path))
		var cuts []int
		for at := len("<graphDocument>"); at < len(xml); at += 3001 {
			cuts = append(cuts, at)
		}
		for at := range 40 {
			cuts = append(cuts, strings.Index(xml, "</graph>")+at, len(xml)-at)
		}
		for _, at := range cuts {
			kept := xml[:at]
			doc := readXML(t, kept)
			equal(t, fmt.Sprint("cut at ", at), strings.Join(outline(doc), ";"), strings.Join(whole[:strings.Count(kept, "</graph>")], ";"))
			if inGroup := strings.Count(kept, "<group") > strings.Count(kept, "</group>"); inGroup != (len(doc.Notices) == 1) {
				t.Errorf("cut at %d: notices %v", at, doc.Notices)
			}
			if all := phases(doc); len(all) > 0 {
				load(t, all[len(all)-1])
			}
		}
	}
}

func TestJoinedDocuments(t *testing.T) {
	xml := contents(t, small)
	cut := xml[:strings.LastIndex(xml, "<edge ")] + "\n"
	docs, err := Read(t.Context(), open(t, fixture.Write(t, "g.xml", cut+xml)))
	if err != nil || len(docs) != 2 {
		t.Fatalf("%d documents, error %v", len(docs), err)
	}
	equal(t, "graphs and notices", []int{len(phases(docs[0])), len(docs[0].Notices), len(phases(docs[1])), len(docs[1].Notices)}, []int{5, 1, 6, 0})
}

func TestOldJDKs(t *testing.T) {
	for name, id := range map[string][2]string{"8": {"140245110358032", "140245110359000"}, "11": {"3", "7"}} {
		t.Run(name, func(t *testing.T) {
			nodes := node(id[0], "name", "StartOSR", "idx", "3") + node(id[1], "name", "StoreI", "idx", "7", "bci", "17 4 ", "line", "12")
			edge := "<edge from='" + id[0] + "' to='" + id[1] + "' index='1'/>"
			doc := readXML(t, oneGraph("<nodes>"+nodes+nodes+"</nodes><edges>"+edge+edge+"</edges>"))
			c := doc.Compilations[0]
			equal(t, "compilation", []any{c.ID, c.OSR, c.Method.String()}, []any{ir.Unknown, true, "a.b.T$U::<init>"})
			equal(t, "outline", outline(doc), []string{"g 2 1"})
			g := load(t, c.Phases[0])
			store := g.Nodes[1]
			equal(t, "node", []any{g.StableIDs, store.ID, store.Category, store.CategoryInferred, store.Dump},
				[]any{false, "7", ir.Memory, true, "7  StoreI  === _ 3  [[ ]]  (line 12)"})
			equal(t, "frames", store.Frames, []ir.Frame{{BCI: 17, Line: ir.Unknown}, {Method: jvm.Method{Class: "T$U", Name: "<init>"}, BCI: 4, Line: 12}})
		})
	}
}

func TestDifferencesSkipNestedGroups(t *testing.T) {
	doc := readXML(t, `<graphDocument><group difference="1"><graph name="a"><nodes><node id="x"/><node id="y"/></nodes>`+
		`<edges><edge from="x" to="y"/></edges></graph><group><graph name="inner"><nodes><node id="z"/></nodes></graph></group>`+
		`<graph name="b"><nodes><removeNode id="x"/><node id="w"/></nodes><edges><removeEdge from="x" to="y"/>`+
		`<edge from="w" to="y" toIndex="1"/></edges></graph></group></graphDocument>`)
	equal(t, "outline", outline(doc), []string{"a 2 1", "b 2 1", "inner 1 0"})
	equal(t, "dump", load(t, phases(doc)[1]).Nodes[0].Dump, "y    === _ w  [[ ]] ")
}

func TestBadEdges(t *testing.T) {
	doc := readXML(t, oneGraph("<nodes>"+node("1", "name", "Phi", "idx", "2")+"</nodes><edges><edge from='9' to='1' index='0'/>"+
		"<edge from='1' to='1' index='2000000000'/><edge from='1' to='1' index='-4'/></edges>"))
	g := load(t, phases(doc)[0])
	equal(t, "graph", []any{g.Dropped, g.Nodes[0].Dump}, []any{1, "2  Phi  === _ 2  [[ 2 ]] "})
	equal(t, "notices", doc.Notices, []source.Notice{
		scan.NewNotice(source.Warning, "1 edge to or from a missing node was left out.", source.Pos{}),
		scan.NewNotice(source.Warning, "1 tag that could not be read was left out.", source.Pos{}),
	})
}

func TestOtherTextIsNotRecognized(t *testing.T) {
	if Recognize(t.Context(), open(t, fixture.Path("graph/ideal.txt.gz"))) {
		t.Error("took a text dump for XML")
	}
}

func TestOverlongLineIsNamed(t *testing.T) {
	text := open(t, fixture.Write(t, "g.xml", "<graphDocument>"+strings.Repeat(" ", scan.MaxLineLength)))
	if _, err := Read(t.Context(), text); !Recognize(t.Context(), text) || !errors.Is(err, scan.ErrLineTooLong) {
		t.Errorf("error %v", err)
	}
}

func TestCancelledLoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := phases(readOne(t, small))[0].Load(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func FuzzIndexAgreesWithLoad(f *testing.F) {
	cut := contents(f, fixture.Path("cases/graph-cut.xml"))
	f.Add(cut)
	f.Add(regexp.MustCompile(`(?s)<properties>.*?</properties>|\n`).ReplaceAllString(cut, ""))
	f.Add(`<group difference="1"><graph><node id="a"/><edge from="a" to="a"/><block name="1"><successor name="1"/><node id="a"/></block></graph>` +
		`<group><graph/></group><graph><removeNode id="a"/></graph>`)
	f.Fuzz(func(t *testing.T, xml string) {
		file, err := fixture.Spool(t.Context(), "g.xml", strings.NewReader(xml))
		if err != nil {
			t.Skip(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		text, err := scan.NewText(file)
		if err != nil {
			t.Skip(err)
		}
		docs, _ := Read(t.Context(), text)
		for _, doc := range docs {
			for _, p := range phases(doc) {
				load(t, p)
			}
		}
	})
}

func TestACompilationStartsAfterParsing(t *testing.T) {
	const graphs = "<graph name='Before RemoveUseless'></graph><graph name='After parsing'></graph><graph name='Final Code'></graph>"
	doc := readXML(t, "<graphDocument><group>"+graphs+"</group></graphDocument>")
	if start := doc.Compilations[0].Start; start != 1 {
		t.Errorf("it starts at graph %d", start)
	}
}

func TestEscapeStates(t *testing.T) {
	for properties, want := range map[string]ir.Escape{
		"": ir.EscapeUnknown,
		"<p name='escape_state'>GlobalEscape</p>":                                     ir.GlobalEscape,
		"<p name='does_not_escape_thread'>true</p>":                                   ir.ArgEscape,
		"<p name='does_not_escape_thread'>true</p><p name='is_non_escaping'>true</p>": ir.NoEscape,
	} {
		doc := readXML(t, "<graphDocument><group><graph name='g'><nodes><node id='1'><properties><p name='name'>Allocate</p>"+
			properties+"</properties></node></nodes></graph></group></graphDocument>")
		if got := load(t, phases(doc)[0]).Nodes[0].Escape; got != want {
			t.Errorf("%q gives state %d, want %d", properties, got, want)
		}
	}
}
