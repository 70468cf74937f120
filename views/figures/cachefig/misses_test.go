package cachefig

import (
	"fmt"
	"math"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func TestMissChartShowsTheTopPackagesAndTheRest(t *testing.T) {
	var cache aot.Cache
	for p := 1; p <= 40; p++ {
		for i := range p {
			cache.Loads = append(cache.Loads, aot.Load{Class: fmt.Sprintf("p%d.C%d", p, i)}, aot.Load{Class: "java.lang.Object", Hit: true})
		}
	}
	scene := MissChart(cache.Misses())
	wantUnclipped(t, scene)
	figuretest.WantBox(t, scene, "Hit rate 50%  820 of 1,640 classes came from an archive, 820 missed")
	figuretest.WantBox(t, scene, "10 more packages")
	figuretest.WantBox(t, scene, "55 of 55")
	long, short := scene.Boxes[scene.Find("package p40")+1].Rect, scene.Boxes[scene.Find("package p20")+1].Rect
	if math.Abs(float64(long.W/short.W-2)) > 0.001 {
		t.Errorf("40 misses take %g and 20 take %g", long.W, short.W)
	}
}
