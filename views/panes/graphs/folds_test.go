package graphs

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/viewtest"
)

func choose(t *testing.T, items []*fyne.MenuItem, label string) {
	t.Helper()
	i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == label })
	if i < 0 {
		t.Fatalf("the menu has no %q", label)
	}
	items[i].Action()
}

func TestAHitUnfoldsWhatHoldsIt(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	if slices.Contains(drawnNames(p), "Bool") {
		t.Fatal("no test is folded")
	}
	p.search.entry.SetText("Bool")
	p.search.step(1)
	if names := drawnNames(p); !slices.Contains(names, "Bool") || !slices.Contains(names, "CmpI") || p.Canvas.Selected() != p.keyOf(p.selected) {
		t.Errorf("drew %q", names)
	}
}

func TestBoxesAndLoopsFoldBothWays(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("graph/ideal.txt.gz"))
	before := drawnNames(p)
	p.search.entry.SetText("CountedLoopEnd")
	p.search.step(1)
	boxes := p.Scene().Boxes
	loop := boxes[slices.IndexFunc(boxes, func(box diagram.Box) bool { return graphfig.IsUnit(box.Key) })].Key
	for _, key := range []diagram.Key{p.Canvas.Selected(), loop} {
		p.Canvas.OnActivate(key)
		if after := drawnNames(p); len(after) == len(before) || (len(after) < len(before)) != (key == loop) || p.Canvas.Selected() != key {
			t.Errorf("%s: from %d nodes to %d", key, len(before), len(after))
		}
		if p.Canvas.OnFold(key); !slices.Equal(drawnNames(p), before) {
			t.Errorf("%s: back to %q", key, drawnNames(p))
		}
	}
}

func TestHiddenNodesComeBack(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	before := drawnNames(p)
	p.search.entry.SetText("AddI")
	p.search.step(1)
	key := p.Canvas.Selected()
	choose(t, p.nodeMenu(key), "Hide this node")
	if p.Scene().Find(key) != diagram.NoBox || len(drawnNames(p)) != len(before)-1 {
		t.Errorf("drew %q", drawnNames(p))
	}
	choose(t, p.nodeMenu(key), "Hide every AddI")
	if slices.Contains(drawnNames(p), "AddI") {
		t.Errorf("drew %q", drawnNames(p))
	}
	choose(t, p.showMenu(), "Every AddI")
	p.hiddenItems()[0].Action()
	if !slices.Equal(drawnNames(p), before) {
		t.Errorf("drew %q", drawnNames(p))
	}
}
