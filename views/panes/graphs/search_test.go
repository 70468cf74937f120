package graphs

import (
	"context"
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestEnterFollowsTheOrderOfTheList(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	p.search.entry.SetText("Bool")
	p.search.list.SortBy("idx", true)
	hits := p.search.list.Rows()
	if len(hits) != 3 || hits[0].idx < hits[1].idx {
		t.Fatalf("listed %+v", hits)
	}
	for i := range 4 {
		if p.search.step(1); p.selected != hits[i%3].id {
			t.Errorf("step %d selects %s of %+v", i, p.selected, hits)
		}
	}
	viewtest.Says(t, p.search.result.Text(), "Hit 1 of 3")
}

func TestAHitLeadsToAnotherCompilation(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	first := p.current.compilation
	p.search.entry.SetText("Allocate")
	viewtest.Says(t, p.search.result.Text(), "0 hits")
	test.Tap(p.search.allGraphs)
	p.search.list.Step(1)
	if p.current.compilation == first || p.drawn.graph.Nodes[p.node(p.selected)].Name != "Allocate" {
		t.Fatalf("at node %s of %s", p.selected, p.current.title())
	}
	heading := p.outline.all[slices.IndexFunc(p.outline.all, func(r *phaseRow) bool { return r.compilation == p.current.compilation })]
	if got := p.search.countAt(heading); got != 1 || p.search.countAt(p.outline.all[0]) != 0 {
		t.Errorf("%d hits in its three phases", got)
	}
}

// stalled is a host whose background work never ends.
type stalled struct {
	views.Host
	cancelled bool
}

func (h *stalled) Background(string, func(context.Context) (func(), error)) context.CancelFunc {
	return func() { h.cancelled = true }
}

func TestACancelledSearchSaysHowFarItCame(t *testing.T) {
	p, host := viewtest.Open(t, New, small)
	slow := &stalled{Host: host}
	p.Host = slow
	p.search.entry.SetText("Bool")
	test.Tap(p.search.allGraphs)
	if p.search.actions.Objects[0] != p.search.cancel {
		t.Fatal("a running search has no Cancel")
	}
	if p.search.stop(); !slow.cancelled || p.search.actions.Objects[0] != p.search.steps {
		t.Error("the search goes on")
	}
	viewtest.Says(t, p.search.result.Text(), "0 hits in 0 of")
}
