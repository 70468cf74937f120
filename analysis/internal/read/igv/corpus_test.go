package igv

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// rowsByFile returns the rows of a table in the corpus that are about XML, without the column that names the file.
func rowsByFile(t *testing.T, table string) map[string][][]string {
	t.Helper()
	data, err := os.ReadFile(fixture.Corpus(t, "graph/"+table))
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][][]string{}
	for line := range strings.Lines(string(data)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if strings.HasSuffix(row[0], ".xml.gz") || strings.HasSuffix(row[0], ".bin.gz") {
			rows[row[0]] = append(rows[row[0]], row[1:])
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", table)
	}
	return rows
}

func TestCountsAreIGVs(t *testing.T) {
	for file, rows := range rowsByFile(t, "counts.tsv") {
		t.Run(file, func(t *testing.T) {
			doc := readOne(t, fixture.Corpus(t, "graph/"+file))
			all := phases(doc)
			if len(all) != len(rows) {
				t.Fatalf("%d graphs, want %d", len(all), len(rows))
			}
			if cut := file == "cut.xml.gz"; cut != (len(doc.Notices) == 1) || len(doc.Notices) > 1 {
				t.Errorf("notices: %v", doc.Notices)
			}
			for _, row := range rows {
				p := doc.Compilations[number(row[0])].Phases[number(row[1])]
				if p.At != all[number(row[2])].At || p.Name != row[3] || p.Nodes != number(row[4]) || p.Edges != number(row[5]) {
					t.Errorf("%q has %d nodes and %d edges, want %q", p.Name, p.Nodes, p.Edges, row)
				}
				g := load(t, p)
				if !g.StableIDs {
					t.Errorf("%q: ids are not stable", row)
				}
				for i := range g.Nodes {
					checkFrames(t, &g.Nodes[i])
				}
			}
		})
	}
}

// checkFrames compares the frames from jvms with the list of bcis, which the JVM writes separately.
func checkFrames(t *testing.T, n *ir.Node) {
	t.Helper()
	var bcis []string
	for _, f := range n.Frames {
		bcis = append(bcis, strconv.Itoa(f.BCI))
		if f.Method.Name == "" || strings.ContainsAny(f.Method.Class, " ()") {
			t.Fatalf("frame %v in %s", f, n.Dump)
		}
	}
	// For a safepoint that list is of its own state, which only a call prints as a chain. For a call that has been
	// matched to the CPU it is of where the node was made.
	differs := strings.Contains(strings.ToLower(n.Name), "safepoint") || strings.Contains(n.Name, "Direct")
	if want := n.Property("bci"); want != "" && !differs && strings.Join(bcis, " ") != want {
		t.Fatalf("bcis %v, want %s, in %s", bcis, want, n.Dump)
	}
}

func TestSearchesAreTheJVMs(t *testing.T) {
	queries := map[string]func(string) ir.Query{"name": ir.ByName, "dump": ir.ByDump}
	for file, rows := range rowsByFile(t, "matches.tsv") {
		t.Run(file, func(t *testing.T) {
			all, graphs := phases(readOne(t, fixture.Corpus(t, "graph/"+file))), map[string]*ir.Graph{}
			for _, row := range rows {
				if graphs[row[0]] == nil {
					graphs[row[0]] = load(t, all[number(row[0])])
				}
				g := graphs[row[0]]
				var hits []string
				for _, hit := range g.Find(queries[row[2]](row[3])) {
					hits = append(hits, strconv.Itoa(g.Nodes[hit].Idx))
				}
				if got := strings.Join(hits, " "); got != strings.ReplaceAll(row[5], ",", " ") {
					t.Errorf("found %s, want %q", got, row)
				}
			}
		})
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, file := range []string{"large.xml.gz", "loops.xml.gz"} {
		b.Run(file, func(b *testing.B) {
			text := open(b, fixture.Corpus(b, "graph/"+file))
			b.SetBytes(text.File.Size())
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func largestPhase(b *testing.B) (largest ir.Phase) {
	b.Helper()
	for _, p := range phases(readOne(b, fixture.Corpus(b, "graph/large.xml.gz"))) {
		if p.Nodes > largest.Nodes {
			largest = p
		}
	}
	return largest
}

func BenchmarkLoadLargest(b *testing.B) {
	p := largestPhase(b)
	b.ReportAllocs()
	for b.Loop() {
		load(b, p)
	}
}

func BenchmarkSearchLargest(b *testing.B) {
	g := load(b, largestPhase(b))
	for b.Loop() {
		g.Find(ir.ByDump("Load*line 301"))
	}
}
