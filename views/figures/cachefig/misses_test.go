package cachefig

import (
	"fmt"
	"math"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func TestMissChartShowsTheTopGroupsAndTheRest(t *testing.T) {
	var cache aot.Cache
	for p := 1; p <= 40; p++ {
		for i := range p {
			cache.Loads = append(cache.Loads, aot.Load{Class: fmt.Sprintf("p%d.C%d", p, i), Source: fmt.Sprintf("file:/lib/%d.jar", p)}, aot.Load{Class: "p.Main", Hit: true})
		}
	}
	scene := MissChart(&cache)
	wantUnclipped(t, scene)
	figuretest.WantBox(t, scene, "Hit rate 50%  820 of 1,640 classes came from an archive, 820 missed")
	figuretest.WantBox(t, scene, "10 more groups")
	figuretest.WantBox(t, scene, "40 cause unknown")
	groups := cache.MissGroups()
	long, short := scene.Boxes[scene.Find(MissKey(groups[0]))+1].Rect, scene.Boxes[scene.Find(MissKey(groups[20]))+1].Rect
	if math.Abs(float64(long.W/short.W-2)) > 0.001 {
		t.Errorf("40 misses take %g and 20 take %g", long.W, short.W)
	}
}
