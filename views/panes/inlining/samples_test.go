package inlining

import (
	"math"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestWithAProfileItOpensOnTheHottestCall(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("jfr/jdk25/jit.log.gz"), fixture.Path("jfr/jdk25/profile.jfr.gz"))
	rows := p.trees.table.Rows()
	if rows[0].Method.Name != "scramble" || p.trees.current != rows[1] { // scramble makes no calls
		t.Errorf("it opens on %s, and the list starts with %s", p.trees.current.full, rows[0].full)
	}
	viewtest.Says(t, p.Inspector.Text(), "Not inlined: virtual call", "called at line", "CPU SAMPLES", "Total", "inferred")

	c := p.trees.current.Compilation
	for _, row := range inlinefig.Rows(c, inlinefig.Options{}) {
		want := float64(p.shares.Call(row.Call).Total) / float64(p.shares.Compilation(c).Total)
		node, drawn := p.trees.icicle.Find(row.Key)
		if drawn != (want > 0) || drawn && math.Abs(p.trees.icicle.Cell(node).Width()-want) > 1e-9 {
			t.Errorf("%s has %.3f of the samples, and not of the icicle", row.Call.Callee, want)
		}
	}
	p.toggleOrder()
	if first := p.trees.calls.Rows()[0].Call.Callee.Name; first != "dispatch" {
		t.Errorf("the hottest call is %s", first)
	}
}

func TestWithoutAProfileThereIsNoColumnOfShares(t *testing.T) {
	p, _ := viewtest.Open(t, New, jitDemo)
	if drawn := strings.Join(viewtest.Drawn(p.trees.table), " "); !strings.Contains(drawn, "tier") || strings.Contains(drawn, "CPU") {
		t.Errorf("the list shows %s", drawn)
	}
}
