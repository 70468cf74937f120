package analysis_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func unpacked(t testing.TB, name string) string {
	file := fixture.Open(t, fixture.Path(name))
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// guardsOf describes each trap as "compile id, reason, logged bci, debug id, bci, line".
func guardsOf(run *analysis.Run) (guards []string) {
	for _, c := range run.JIT.Compilations {
		for _, trap := range c.Traps {
			if trap.Guard != nil && !trap.Resumed {
				guards = append(guards, fmt.Sprint(c.ID, " ", trap.Reason, " ", trap.Guard.ResumedAt[0].BCI, trap.DebugID, trap.Frames[0].BCI, trap.Guard.Lines[0].Number))
			}
		}
	}
	return guards
}

func TestTrapsLeadToTheirGuards(t *testing.T) {
	for folder, want := range map[string][]string{
		"graal/level1": {"75 unreached0 0 42 1 35", "82 unreached0 4 19 6 41"},
		"graal/jdk11":  {"103 unreached0 0 43 1 35", "111 unreached0 4 66 6 41"},
	} {
		w := load(t, fixture.Path(folder))
		if got := guardsOf(w.Runs[0]); len(w.Runs) != 1 || !slices.Equal(got, want) {
			t.Errorf("%s has %d runs, and the guards %q", folder, len(w.Runs), got)
		}
	}
	w := load(t, fixture.Path("graal/level1"))
	c := w.Runs[0].JIT.ByID(75)
	guard := c.Traps[0].Guard
	wantEqual(t, "line", w.Library.FrameLine(c, c.Traps[0].Frames), "GraalDemo.java:35")
	for _, graphs := range w.Runs[0].Graphs {
		for _, phase := range graphs.Phases {
			if phase.Index == guard.Graph {
				wantEqual(t, "the guard's graph", fmt.Sprint(graphs.ID, " ", phase.Name), "75 After high tier")
			}
		}
	}
}

// The lines that failed are marked in Fold.java, beside the dumps.
func TestMergedGuardsAreNotPutAtTheirFirstCheck(t *testing.T) {
	log := load(t, fixture.Path("graal/merged")).Runs[0].JIT
	folded, hoisted := log.ByID(21).Traps[0], log.ByID(22).Traps[0]
	wantEqual(t, "the strictest of three", fmt.Sprint(folded.Guard.Lines, folded.Guard.Inferred), "[Fold.java:8] true")
	wantEqual(t, "one of two branches", fmt.Sprint(hoisted.Guard.Merged, hoisted.Resumed), "[Fold.java:13 Fold.java:16] true")
}

func TestDumpsAreInTheOrderOfTheirCompilations(t *testing.T) {
	var order []string
	for _, c := range load(t, fixture.Path("graal/level1")).Runs[0].Graphs {
		order = append(order, fmt.Sprint(c.ID, "@", c.Phases[0].Index))
	}
	wantEqual(t, "ids and first graphs", strings.Join(order, " "), "74@0 75@5 79@10 82@15")
}

func TestAddingDumpsLeavesTheEarlierSnapshot(t *testing.T) {
	alone := load(t, fixture.Path("graal/level1/run.log.gz"))
	both, err := alone.Add(t.Context(), analysis.Paths(fixture.Path("graal/level1/price.bgv.gz")), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer both.Close()
	if before := alone.Runs[0].JIT.ByID(75).Traps[0]; !before.Resumed || before.Guard != nil || len(guardsOf(both.Runs[0])) != 1 {
		t.Errorf("the trap was %+v, and the guards are %q", before, guardsOf(both.Runs[0]))
	}
}

func TestDumpsJoinNoOtherJVM(t *testing.T) {
	log, log11 := unpacked(t, "graal/level1/run.log.gz"), unpacked(t, "graal/jdk11/run.log.gz")
	price, price11 := unpacked(t, "graal/level1/price.bgv.gz"), unpacked(t, "graal/jdk11/price.bgv.gz")
	for name, c := range map[string]struct {
		log, dump string
		runs      int
	}{
		"another process":  {strings.Replace(log, "process='4221'", "process='4222'", 1), price, 2},
		"another method":   {strings.ReplaceAll(log, "GraalDemo price", "GraalDemo cost"), price, 2},
		"C2's code":        {strings.ReplaceAll(log, "compiler='jvmci'", "compiler='c2'"), price, 2},
		"the pid reused":   {strings.Replace(log, "time_ms='1798501357124'", "time_ms='1798509357124'", 1), price, 2},
		"no pid":           {log11, price11, 1},
		"no pid, later":    {log11, strings.Replace(price11, "23:43:04 UTC", "23:44:04 UTC", 1), 2},
		"no pid, in India": {log11, strings.Replace(price11, "Mon Dec 28 23:43:04 UTC", "Tue Dec 29 05:13:04 IST", 1), 1},
		"later in India":   {log11, strings.Replace(price11, "Mon Dec 28 23:43:04 UTC", "Tue Dec 29 05:14:04 IST", 1), 2},
	} {
		if w := load(t, fixture.Write(t, "run.log", c.log), fixture.Write(t, "g.bgv", c.dump)); len(w.Runs) != c.runs {
			t.Errorf("%s: %d runs", name, len(w.Runs))
		}
	}
}

func TestDumpsShowThatATextLogIsGraals(t *testing.T) {
	w := load(t, fixture.Write(t, "run.txt", "   1614   75    b  4       GraalDemo::price (16 bytes)\n   1700   80    b  4       GraalDemo::abs (11 bytes)\n"),
		fixture.Path("graal/level1/price.bgv.gz"))
	wantEqual(t, "runs", len(w.Runs), 1)
	wantEqual(t, "compiler", w.Runs[0].JIT.ByID(80).Compiler, jit.JVMCI)
	wantNotice(t, w, "the compile ids and methods agree")
}

// manyDumps writes dumps that differ only in their compile ids, which start at 1000, and process ids.
func manyDumps(tb testing.TB, dump string, count int, pids ...string) string {
	folder := tb.TempDir()
	for _, pid := range pids {
		for i := range count {
			id := strconv.Itoa(1000 + i)
			text := strings.NewReplacer("Compilation-75[GraalDemo.price(int, G", "Compilation-"+id+"[GraalDemo.price(int,", "\x044221", "\x04"+pid).Replace(dump)
			if err := os.WriteFile(filepath.Join(folder, pid+"-"+id+".bgv"), []byte(text), 0o600); err != nil {
				tb.Fatal(err)
			}
		}
	}
	return folder
}

func TestDumpsWithoutALogFormARunForEachProcess(t *testing.T) {
	w := load(t, manyDumps(t, unpacked(t, "graal/level1/price.bgv.gz"), 20, "5001", "5002"))
	if len(w.Runs) != 2 || len(w.Runs[1].Graphs) != 20 || w.Runs[1].VM.PID != 5002 || w.Runs[1].Graphs[19].ID != 1019 {
		t.Errorf("%d runs: %s", len(w.Runs), notices(w))
	}
}

func BenchmarkManyDumps(b *testing.B) {
	paths := analysis.Paths(fixture.Path("graal/level1/run.log.gz"), manyDumps(b, unpacked(b, "graal/level1/price.bgv.gz"), 5000, "4221"))
	for b.Loop() {
		w, err := analysis.Load(b.Context(), paths, analysis.Options{})
		if err != nil || len(w.Runs) != 1 {
			b.Fatal(err)
		}
		_ = w.Close()
	}
}
