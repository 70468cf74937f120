package aotlog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readFile(tb testing.TB, file *source.File) []*Log {
	tb.Helper()
	text, err := scan.NewText(file)
	if err != nil {
		tb.Fatal(err)
	}
	r := NewReader(file)
	lines := text.Lines(tb.Context(), 0, file.Size())
	for lines.Scan() {
		r.Line(lines.Line())
	}
	if err := lines.Err(); err != nil {
		tb.Fatal(err)
	}
	return r.Logs()
}

func readText(tb testing.TB, text string) []*Log {
	return readFile(tb, fixture.Open(tb, fixture.Write(tb, "log.txt", text)))
}

// readLog returns the one log of a clean file.
func readLog(tb testing.TB, path string) *Log {
	tb.Helper()
	logs := readFile(tb, fixture.Open(tb, path))
	if len(logs) != 1 || len(logs[0].Notices) > 0 {
		tb.Fatalf("got %d logs, want one without notices: %+v", len(logs), logs)
	}
	return logs[0]
}

func logOf(tb testing.TB, text string) *Log { return readLog(tb, fixture.Write(tb, "log.txt", text)) }

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const everyForm = `Failed to resolve invokespecial [  9] p.A -> p.B.<init>:()V
Archiving CP entries for p/A
archived klass  CP entry [  2]: p/A app => p/B app
reverted klass  CP entry [  3]: p/A app => p/Gone
archived indy   CP entry [ 21]: p/A (1) => p/F.make:()Lp/S;
reverted indy   CP entry [ 21]: p/A (0)    p/F.make:()Lp/S; (not safe)
archived field  CP entry [  7]: p/A => p/B.made:I *** static
archived method CP entry [  9]: p/A p/B.a b:(I)[I => p/B
archived interface method CP entry [1271]: p/A p/I.size:()I => p/I
reverted method CP entry [ 89]: p/A [Lp/B;.clone:()Ljava/lang/Object; (resolution is not deterministic)
skipped  field  CP entry [ 90]: p/A => p/B.x:J
Archiving CP entries for p/A
archived klass  CP entry [  2]: p/A unreg => p/A$$Lambda+0x80000001a app (not supertype)
`

func TestEveryFormOfEntry(t *testing.T) {
	log := logOf(t, everyForm)
	var got []string
	for i, pool := range log.Pools {
		for _, s := range pool.Slots {
			got = append(got, fmt.Sprintf("%d %s %d/%d %v %v %s|%s|%s|%s %t %t",
				i, pool.Holder, s.Index, s.RawIndex, s.State, s.Kind, s.Class, s.Name, s.Descriptor, s.Reason, s.Static, s.Interface))
		}
	}
	expect(t, got,
		"0 p.A 2/-1 archived class p.B||| false false",
		"0 p.A 3/-1 reverted class p.Gone||| false false",
		"0 p.A 7/-1 archived field p.B|made|I| true false",
		"0 p.A 9/-1 archived method p.B|a b|(I)[I| false false",
		"0 p.A 21/0 reverted indy p.F|make|()Lp/S;|not safe false false",
		"0 p.A 21/1 archived indy p.F|make|()Lp/S;| false false",
		"0 p.A 89/-1 reverted method [Lp.B;|clone|()Ljava/lang/Object;|resolution is not deterministic false false",
		"0 p.A 90/-1 unresolved field p.B|x|J| false false",
		"0 p.A 1271/-1 archived method p.I|size|()I| false true",
		"1 p.A 2/-1 archived class p.A$$Lambda/0x80000001a||| false false")
}

func exclusions(log *Log) (lines []string) {
	for _, e := range log.Exclusions {
		lines = append(lines, strings.Join([]string{e.Class, e.Reason, e.Relation, e.Cause}, "|"))
	}
	return lines
}

func TestChainOfExclusions(t *testing.T) {
	expect(t, exclusions(readLog(t, fixture.Path("cases/skip-chain.log"))),
		"kiln.legacy.Base|Failed verification||",
		"kiln.legacy.Oven|super class kiln/legacy/Base is excluded|super class|kiln.legacy.Base",
		"kiln.legacy.Probe|Unsupported location||",
		"kiln.legacy.Meter|interface kiln/legacy/Probe is excluded|interface|kiln.legacy.Probe",
		"kiln.legacy.BigOven|super class kiln/legacy/Oven is excluded|super class|kiln.legacy.Oven")
}

func TestWordingsOfExclusions(t *testing.T) {
	expect(t, exclusions(logOf(t, `Skipping p/A: Not in loaded state
Skipping p/B because it is dynamically generated
Skipping p/A: JFR event class
Skipping p/A: Not in loaded state
Skipping p/C: super p/A is excluded
Skipping p/D: A new reason
Preload Warning: Cannot find jdk/proxy1/$Proxy0
`)), "p.A|JFR event class||", "p.B|dynamically generated||", "p.C|super p/A is excluded|super class|p.A",
		"p.D|A new reason||", "jdk.proxy1.$Proxy0|Preload Warning: Cannot find||")
}

func TestForeignLines(t *testing.T) {
	if logs := readText(t, "Skipping tests: none found\ndata source: file:/x.csv\nResolved 3 dependencies\n\narchived 3 files\n"); len(logs) > 0 {
		t.Errorf("got %+v", logs[0])
	}
}

func TestLoadsOfTwoRuns(t *testing.T) {
	logs := readText(t, `[0.1s][info][class,load] java.lang.Object source: shared objects file
[0.1s][info][class,load] p.A source: shared objects file (top)
[0.1s][info][class,load] p.A$$Lambda/0x01 source: p.A
[0.0s][warning][aot] This file is not the one used while building the AOT cache: 'app.jar', timestamp has changed
[0.0s][error  ][aot] Unable to map shared spaces
[0.1s][info   ][class,load] java.lang.Object source: jrt:/java.base
`)
	var got []string
	for i, log := range logs {
		for _, load := range log.Loads {
			got = append(got, fmt.Sprint(i, " ", load.Class, " ", load.Hit))
		}
	}
	expect(t, got, "0 java.lang.Object true", "0 p.A true", "0 p.A$$Lambda/0x01 false", "1 java.lang.Object false")
	if n := logs[1].Notices; len(n) != 1 || !strings.Contains(n[0].Text, "timestamp has changed") || len(n[0].Evidence) != 2 {
		t.Errorf("got notices %+v", n)
	}
}

const trainingLog = `Archiving CP entries for java/lang/Object
reverted klass  CP entry [  1]: java/lang/Object boot => java/lang/StringBuilder
`

func TestTrainingAndAssemblyInOneFile(t *testing.T) {
	logs := readText(t, trainingLog+everyForm)
	if len(logs) != 2 || !logs[0].Training || logs[1].Training || len(logs[1].Pools) != 2 {
		t.Errorf("got %+v", logs)
	}
}

func TestIncompleteLogs(t *testing.T) {
	for text, want := range map[string]string{
		everyForm + "archived field  CP entry [  7]: p/A => p/B.s:Ljava/la": "cut off",
		everyForm + "archived field  CP entry [  x]: p/A\n":                 "1 line",
		"Archiving CP entries for p/A\n":                                    "resolve=trace",
	} {
		if n := readText(t, text)[0].Notices; len(n) != 1 || !strings.Contains(n[0].Text, want) {
			t.Errorf("got %+v, want one notice with %q", n, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(everyForm)
	f.Add("trying to map /jdk/lib/server/classes.jsa\nUnable to use AOT cache.\nThe saved state of UseCompressedOops\n" +
		"Using AOT-linked classes: true\nUseSharedSpaces: Unable to map shared spaces\nAOTConfiguration recorded: a\n")
	f.Add(trainingLog + "Resolved klass CP entry [2]: A => B\nSkipping A: super B is excluded\nA source: jrt:/a")
	f.Fuzz(func(t *testing.T, text string) {
		r := NewReader(new(source.File))
		for line := range strings.Lines(text) {
			line, ended := strings.CutSuffix(line, "\n")
			r.Line(&scan.Line{Text: []byte(line), Last: !ended})
		}
		for _, log := range r.Logs() {
			if slices.ContainsFunc(log.Rejections, func(r *aot.Rejection) bool { return len(r.Messages) == 0 }) {
				t.Error("a rejection has no message")
			}
			pools, fit, _ := Link(log, mapOf("p.A", "p.B"), log.Pools)
			if fit.Belongs == (fit.Why != "") || fit.Score < 0 || fit.Score > 1 {
				t.Errorf("got %+v", fit)
			}
			for _, pool := range pools {
				if !slices.IsSortedFunc(pool.Slots, func(a, b aot.Slot) int { return int(a.Index - b.Index) }) {
					t.Errorf("the slots of %s are out of order", pool.Holder)
				}
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	for name, path := range map[string]string{"resolve": "aot/jdk26/resolve.log.gz", "foreign": "jit/jdk25/batch.log.gz"} {
		b.Run(name, func(b *testing.B) {
			file := fixture.Open(b, fixture.Corpus(b, path))
			b.SetBytes(file.Size())
			for b.Loop() {
				readFile(b, file)
			}
		})
	}
}
