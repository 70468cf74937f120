package cachefig

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/views/diagram"
)

func TestCacheChangesBarsDivergeToScale(t *testing.T) {
	scene := Changes(compare.Report{Changes: []compare.Change{
		{Kind: compare.PackageSizeChanged, Name: "grew", Delta: 100},
		{Kind: compare.PackageSizeChanged, Name: "shrank", Delta: -400},
	}})
	bars := map[diagram.Style]diagram.Rect{}
	for _, box := range scene.Boxes {
		bars[box.Style] = box.Rect
	}
	gained, lost := bars[grownStyle], bars[shrunkStyle]
	if gained.W == 0 || lost.W != 4*gained.W || lost.X >= gained.X || lost.Y >= gained.Y {
		t.Errorf("gained %v, lost %v: the loss should be first, on the left, and four times as long", gained, lost)
	}
}
