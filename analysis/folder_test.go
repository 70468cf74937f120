package analysis_test

import (
	"fmt"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// runsInFolder returns how many runs the files of n make. Nothing in some kinds tells one run from another.
func runsInFolder(kind string, n int) int {
	if kind == "copies" || kind == "echoes" || kind == "skipping" {
		return 1
	}
	return n
}

func loadFolder(tb testing.TB, dir string, runs int) {
	ws, err := analysis.Load(tb.Context(), analysis.Paths(dir), analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	if len(ws.Runs) != runs {
		tb.Errorf("%d runs, want %d", len(ws.Runs), runs)
	}
	_ = ws.Close()
}

func TestAFolderOfRunsOfOneProgram(t *testing.T) {
	const n = 70
	for _, kind := range fixture.FolderKinds {
		t.Run(kind, func(t *testing.T) { loadFolder(t, fixture.Folder(t, kind, n), runsInFolder(kind, n)) })
	}
}

func BenchmarkFolder(b *testing.B) {
	for _, kind := range fixture.FolderKinds {
		for _, n := range []int{500, 5000} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				dir := fixture.Folder(b, kind, n)
				defer fixture.ReportCPU(b)()
				for b.Loop() {
					loadFolder(b, dir, runsInFolder(kind, n))
				}
			})
		}
	}
}
