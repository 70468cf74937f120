package inlinefig

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/figuretest"
	"github.com/hotlens/hotlens/views/words"
)

func TestInlineTreeShowsLateCallsAndShares(t *testing.T) {
	late := Tree(figuretest.LoadRun(t, "cases/late-jdk25.txt").JIT.ByID(8), Options{})
	figuretest.WantBox(t, late, "→ Late$Red::mass devirtualized LATE · @1 · 2 B")
	figuretest.WantBox(t, late, "◆ Object::hashCode intrinsic · @29")

	compilations := figuretest.LoadRun(t, "cases/tiers-jdk25.txt").JIT.Compilations
	for _, c := range slices.Backward(compilations) {
		if c.Method.Name == "coat" {
			figuretest.WantBox(t, Tree(c, Options{}), "✓ Kiln$Gloss::shine · @2 · 4 B · 131 of 5,251 calls · 2% Kiln$Gloss")
			return
		}
	}
	t.Error("no compilation of coat")
}

func TestFiltersKeepTheWayToAMatch(t *testing.T) {
	c := figuretest.LoadRun(t, "cases/excerpt.txt").JIT.Compilations[0]
	for name, test := range map[string]struct {
		options Options
		want    []string
	}{
		"all":      {Options{}, []string{"load", "slot", "<init>", "seal"}},
		"failures": {Options{Filter: Filter{FailuresOnly: true}}, []string{"load", "slot", "<init>"}},
		"reason":   {Options{Filter: Filter{Search: jvm.NewPattern("too*BIG")}}, []string{"load", "slot"}},
		"late":     {Options{Filter: Filter{LateOnly: true}}, nil},
		"folded":   {Options{Folded: FoldToFit(c, Options{}, 3)}, []string{"load", "seal"}},
	} {
		var got []string
		for _, row := range Rows(c, test.options) {
			got = append(got, row.Call.Callee.Name)
			if site, _ := c.Site(CallPath(row.Key)); site.Call != row.Call {
				t.Errorf("%s: key %s leads to another call", name, row.Key)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCallersPutRefusalsApartFromInlines(t *testing.T) {
	log := figuretest.LoadRun(t, "cases/plain.txt").JIT
	bulky := jit.Target{Method: jvm.Method{Class: "kiln.Kiln", Name: "bulky"}, Size: 49}
	scene := Callers(bulky, GroupCallers(log.SitesOf(bulky), Options{}), Options{})
	want := []string{
		"Kiln::bulky | called from…",
		"Kiln::fire @1 | ✓ inlined · 1 time", "#20 C2 t4 Kiln::fire",
		"Kiln::fire @1 | ✗ callee is too large · 1 time", "#14 C1 t3 Kiln::fire",
	}
	if got := figuretest.BoxTexts(scene); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWords(t *testing.T) {
	got := []string{words.Number(-123456), words.Count(1, "class"), words.Count(1200, "class"), words.Count(2, "entry"), words.Percent(1, 1000), words.Percent(999, 1000), words.Bytes(12345)}
	if want := []string{"-123,456", "1 class", "1,200 classes", "2 entries", "<1%", ">99%", "12.3 kB"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
