package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
)

func TestTreemapTilesTheAreaInProportion(t *testing.T) {
	area, random := diagram.Rect{X: 10, Y: 20, W: 760, H: 480}, rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 2, 7, 300} {
		weights, total := make([]int64, count), 0.0
		for i := range weights {
			weights[i] = 1 + int64(1000*random.ExpFloat64())
			total += float64(weights[i])
		}
		rects := Treemap(weights, area)
		if len(rects) != count {
			t.Fatalf("%d rectangles for %d weights", len(rects), count)
		}
		for i, rect := range rects {
			if got, want := float64(rect.W*rect.H), 760*480*float64(weights[i])/total; math.Abs(got/want-1) > 1e-4 {
				t.Errorf("weight %d of %d has area %g, want %g", i, count, got, want)
			}
			inner := rect.Grow(-0.001)
			if !area.Contains(diagram.Point{X: inner.X, Y: inner.Y}) || !area.Contains(diagram.Point{X: inner.Right(), Y: inner.Bottom()}) {
				t.Errorf("%v sticks out", rect)
			}
			if j := slices.IndexFunc(rects[:i], inner.Overlaps); j >= 0 {
				t.Errorf("%v overlaps %v", rect, rects[j])
			}
		}
	}
}

func TestTreemapMakesSquaresWhereItCan(t *testing.T) {
	for _, rect := range Treemap(slices.Repeat([]int64{5}, 12), diagram.Rect{W: 400, H: 300}) {
		if math.Abs(float64(rect.W-100)) > 0.01 || math.Abs(float64(rect.H-100)) > 0.01 {
			t.Errorf("%v is not 100 by 100", rect)
		}
	}
}

func TestTreemapInNoRoom(t *testing.T) {
	if got := Treemap([]int64{3, 1}, diagram.Rect{W: -5}); !slices.Equal(got, make([]diagram.Rect, 2)) {
		t.Errorf("got %v, want two empty rectangles", got)
	}
}
