package aotcache

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

var sample = fixture.Path("demo/aot")

func slotAt(t *testing.T, p *Pane, index int32) diagram.Key {
	t.Helper()
	for key, item := range p.links.drawn.Items {
		if item.Slot != nil && item.Slot.Index == index {
			return key
		}
	}
	t.Fatalf("entry %d is not drawn", index)
	return ""
}

func TestAnInheritedFieldLeadsToItsDeclaringClass(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Corpus(t, "aot/jdk26/trace.map.zst"))
	p.search.SetText("AotDemo$Circle")
	key := slotAt(t, p, 17)
	p.Canvas.OnSelect(key)
	viewtest.Says(t, p.Inspector.Text(), "#17 AotDemo$Circle.id", "Archived, by pointer", "Target: Class AotDemo$Base", "Raw index: 1")
	p.Canvas.OnActivate(key)
	viewtest.Says(t, p.Scene().Title, "Constant pool of AotDemo$Base")
	p.links.direction.Press(inwards)
	if item := p.links.drawn.Items[slotAt(t, p, 17)]; item.Slot.Name != "id" {
		t.Errorf("turned round, entry 17 is %+v", item.Slot)
	}
}

func TestEveryLinkHasAnEdgeAndNoBoxesOverlap(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.Reveal(report.Asset{Class: "AotDemo$Circle"})
	for _, byIndex := range []bool{false, true} {
		p.links.byIndex.SetOn(byIndex)
		p.links.redraw()
		if edges, links := len(p.Scene().Edges), p.links.current.Pool.Links(); edges != links || links == 0 {
			t.Errorf("%d edges for %d links", edges, links)
		}
		before := len(p.Scene().Boxes)
		p.links.growLevel()
		boxes := p.Scene().Boxes
		if len(boxes) <= before {
			t.Error("the diagram didn't grow")
		}
		for i, a := range boxes {
			if slices.ContainsFunc(boxes[:i], func(b diagram.Box) bool {
				return a.Key == b.Key || a.Rect.X < b.Rect.Right() && b.Rect.X < a.Rect.Right() && a.Rect.Y < b.Rect.Bottom() && b.Rect.Y < a.Rect.Bottom()
			}) {
				t.Errorf("%s overlaps another box, or shares its key", a.Key)
			}
		}
	}
}

func TestLookingForAMissingClassTellsWhy(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.search.SetText("AotDemo$Excluded")
	if !p.Explanation.Follow("AotDemo$Excluded was left out") {
		t.Fatal(p.Explanation.Text())
	}
	viewtest.Says(t, p.Inspector.Text(), "Root cause: JFR event class")
}

func TestAssetsAreFilteredByTypeAndPackage(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/two-maps.map"))
	p.tabs.Press(assetsTab)
	p.assets.types.SetSelected(string(aot.Class))
	p.assets.inside.SetText("kiln")
	var names []string
	for _, asset := range p.cache.Map.Assets {
		if asset.Type == aot.Class && asset.Name[0] == 'k' {
			names = append(names, asset.Name)
		}
	}
	if rows := p.assets.table.Rows(); len(rows) != len(names) || len(rows) < 4 {
		t.Errorf("%d rows for %q", len(rows), names)
	}
}

func TestEachReasonHeadsItsClassesOnce(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.tabs.Press(excludedTab)
	var headings []string
	for _, row := range p.excluded.table.Rows() {
		switch {
		case row.heading && !slices.Contains(headings, row.cell().Text):
			headings = append(headings, row.cell().Text)
		case row.heading || row.root.Reason != headings[len(headings)-1]:
			t.Errorf("%s is out of place after %q", row.cell().Text, headings)
		}
	}
	if len(headings) < 2 || len(p.excluded.table.Rows()) != len(headings)+len(p.excluded.all) {
		t.Errorf("%d rows under %q for %d classes", len(p.excluded.table.Rows()), headings, len(p.excluded.all))
	}
}

func TestExclusionsAloneOpenOnTheirTab(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/skip-chain.log"))
	p.Reveal(report.Excluded("kiln.legacy.BigOven"))
	viewtest.Says(t, p.Inspector.Text(), "Root cause: Failed verification", "lies in kiln.legacy.Base", "kiln.legacy.Oven")
	p.tabs.Press(sizeTab)
	viewtest.Says(t, p.Explanation.Text(), "aot+map=trace")
}

func TestMissesStartWithTheProgramsJar(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	viewtest.Says(t, p.verdict.Text(), "The cache is used")
	p.tabs.Press(missedTab)
	viewtest.Says(t, p.Inspector.Text(), "app.jar", "3 classes: excluded", "Hit rate")
	p.Reveal(report.Missed("AotDemo$ExcludedChild"))
	viewtest.Says(t, p.Inspector.Text(), "Root cause: JFR event class")
	p.search.SetText("proxies")
	if rows := p.missed.table.Rows(); len(rows) != 1+len(rows[0].group.Loads) {
		t.Errorf("%d rows for %s", len(rows), rows[0].cell().Text)
	}
}

func TestDrillingIntoTheTreemapAndBack(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.tabs.Press(sizeTab)
	biggest := p.size.table.Rows()[0]
	p.Canvas.OnActivate(diagram.Key(biggest.Path))
	if p.Subject() != report.Usage(biggest.Path) || len(p.size.table.Rows()) != len(biggest.Children) {
		t.Errorf("at %v", p.Subject())
	}
	p.size.up.Tapped(nil)
	if p.size.at != p.size.root {
		t.Errorf("at %v", p.Subject())
	}
}

func TestAPoolPickedAmongTheAssetsIsDescribedAsItself(t *testing.T) {
	p, _ := viewtest.Open(t, New, sample)
	p.tabs.Press(assetsTab)
	p.assets.types.SetSelected(string(aot.ConstantPool))
	id, _ := p.assets.table.Selected()
	viewtest.Says(t, p.Inspector.Text(), "Type: ConstantPool", "Address: "+words.Address(p.cache.Map.Assets[id].Address))
}
