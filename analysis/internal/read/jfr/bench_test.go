package jfr_test

import (
	"os"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func BenchmarkLoad(b *testing.B) {
	path := os.Getenv("HOTLENS_LARGE_RECORDING")
	if path == "" {
		b.Skip("HOTLENS_LARGE_RECORDING is not set")
	}
	defer fixture.ReportCPU(b)()
	for b.Loop() {
		if loadInputs(b, analysis.Paths(path)).Counts().Samples == 0 {
			b.Fatal("no samples")
		}
	}
}
