package aotcache

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestAChainLeadsFromTheMainClass(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	if title := p.Scene().Title; title != "Constant pool of AotDemo" {
		t.Errorf("it opens on %q", title)
	}
	p.Reveal(report.Asset{Class: "AotDemo$Base", Why: true})
	viewtest.Says(t, p.Scene().Title+p.Scene().Subtitle+p.Inspector.Text(), "Why AotDemo$Base is in the cache", "not the order of loading", "AotDemo$Circle #2 class")
	if first := p.links.drawn.Items[p.Scene().Boxes[0].Key]; first.Class != "AotDemo" {
		t.Errorf("the chain starts at %+v", first)
	}
}

func TestTrainedMethodsAreNarrowedByTheChartAndFoundByTheirShownName(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.tabs.Press(trainingTab)
	p.Canvas.OnSelect(cachefig.PackageKey(""))
	rows := p.training.table.Rows()
	if len(rows) == 0 || slices.ContainsFunc(rows, func(m *aot.TrainedMethod) bool { return !strings.HasPrefix(m.Class, "AotDemo") }) {
		t.Fatalf("%d rows", len(rows))
	}
	if !p.Inspector.Follow("List all methods") || len(p.training.table.Rows()) <= len(rows) {
		t.Errorf("%d rows are left", len(p.training.table.Rows()))
	}
	p.tabs.Press(assetsTab)
	id := aot.AssetID(slices.IndexFunc(p.cache.Map.Assets, func(a aot.Asset) bool { return a.Type == aot.MethodData }))
	if p.search.SetText(p.assets.shown[id]); !slices.Contains(p.assets.table.Rows(), id) {
		t.Errorf("%q doesn't find its asset", p.assets.shown[id])
	}
}
