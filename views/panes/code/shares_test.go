package code

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestTheHottestRegionOpensWithItsBars(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("reports/perfasm-regions.txt"))
	viewtest.Says(t, p.Inspector.Text(), "Weave::row", "55.00% of all samples")
	var bars []float32
	for _, r := range p.listing.table.Rows() {
		bars = append(bars, p.listing.columns(p.code)[0].Cell(r).Share)
	}
	if want := []float32{0, 0.025, 0.05, 1, 0.075, 0.225}; !slices.Equal(bars, want) {
		t.Errorf("the bars are %v, want %v", bars, want)
	}
}
