package cachefig

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func TestExclusionChainEndsAtTheRootCause(t *testing.T) {
	cache := figuretest.LoadRun(t, "cases/skip-chain.log").AOT
	scene := ExclusionChain(cache.Why("kiln.legacy.BigOven"))
	wantUnclipped(t, scene)
	figuretest.WantBox(t, scene, "super class")
	figuretest.WantBox(t, scene, "kiln.legacy.Base | ✗ Failed verification")
	var links []diagram.Key
	for _, edge := range scene.Edges {
		links = append(links, scene.Boxes[edge.From].Key+" > "+scene.Boxes[edge.To].Key)
	}
	if want := []diagram.Key{"kiln.legacy.BigOven > kiln.legacy.Oven", "kiln.legacy.Oven > kiln.legacy.Base"}; !slices.Equal(links, want) {
		t.Errorf("links are %q, want %q", links, want)
	}
	figuretest.WantBox(t, ExclusionChain(cache.Why("kiln.Other")), "kiln.Other | ? unknown")
	figuretest.WantBox(t, ExclusionChain(aot.Verdict{Class: "kiln.Kiln", Presence: aot.Cached}), "kiln.Kiln | ✓ cached")
}

func TestCasualtiesHangBelowTheirCause(t *testing.T) {
	roots := figuretest.LoadRun(t, "cases/skip-chain.log").AOT.RootCauses()
	want := [][]string{
		{
			"kiln.legacy.Base | ✗ Failed verification · takes 2 classes",
			"kiln.legacy.Oven | ✗ super class is excluded · takes 1 class",
			"kiln.legacy.BigOven | ✗ super class is excluded",
		},
		{"kiln.legacy.Probe | ✗ Unsupported location · takes 1 class", "kiln.legacy.Meter | ✗ interface is excluded"},
	}
	if len(roots) != len(want) {
		t.Fatalf("%d root causes, want %d", len(roots), len(want))
	}
	for i, root := range roots {
		if got := figuretest.BoxTexts(Casualties(root)); !slices.Equal(got, want[i]) {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}
