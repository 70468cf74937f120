package inlinereport

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
)

func TestOnlyRoutineRefusalsAreGrey(t *testing.T) {
	for file, want := range map[string]diagram.Tone{"jit/c1-only.log.gz": diagram.Trouble, "cases/plain.txt": diagram.Routine} {
		ws, err := analysis.Load(t.Context(), analysis.Paths(fixture.Path(file)), analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer ws.Close()
		run := ws.Runs[0]
		i := slices.IndexFunc(run.JIT.Compilations, func(c *jit.Compilation) bool { return c.Compiler == jit.C1 && c.Method.Name == "fire" })
		c, opts := run.JIT.Compilations[i], inlinefig.Options{VM: run.VM}
		if row := Tree(c, inlinefig.Rows(c, opts), opts)[1].Rows[0]; row[4].Text != "callee is too large" || row[2].Tone != want {
			t.Errorf("%s: %+v, want tone %d", file, row, want)
		}
	}
}
