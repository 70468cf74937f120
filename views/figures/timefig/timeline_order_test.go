package timefig

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func TestExportLeadsWithTheProgramsTrouble(t *testing.T) {
	log := busyLog(400)
	for _, c := range log.Compilations[:396] {
		c.Method.Class = "java.util.StartUp"
	}
	trap := func(method, times int) {
		c := log.Compilations[2*method+1]
		c.Traps = slices.Repeat([]jit.FiredTrap{{Time: c.Finished, Reason: "unstable_if", Action: "none"}}, times)
	}
	trap(5, 3)
	trap(6, 80)
	trap(199, 1)
	long := "app." + strings.Repeat("Long", 20)
	log.Compilations[398].Method.Class = long
	m := timeModelOf(log)
	names := func(opts Options) []string {
		return slices.DeleteFunc(figuretest.BoxTexts(Timeline(m, opts)), func(text string) bool { return !strings.Contains(text, "::") })
	}
	want := []string{"StartUp::m6", long[4:] + "::m199", "StartUp::m5", "Busy::m198"}
	if got := names(Options{}); !slices.Equal(got, want) {
		t.Errorf("lanes %q, want %q", got, want)
	}
	if got := Timeline(m, Options{}).Subtitle; !strings.HasPrefix(got, "4 of 200 methods") || !strings.Contains(got, "None of those left out") {
		t.Errorf("subtitle %q", got)
	}
	if got := names(Options{Picked: m.Lives()[100].Versions[0]}); len(got) != 5 {
		t.Errorf("the picked lane is not among %q", got)
	}
	if got := names(Options{Lanes: m.Lives()[4:]}); len(got) != fewExportLanes {
		t.Errorf("%d lanes of the JDK alone", len(got))
	}
	if got := names(Options{Size: diagram.Size{W: 500, H: 300}})[1]; !strings.HasSuffix(got, "…::m199") {
		t.Errorf("on the screen, the long name is %q", got)
	}
}

func TestFreeCodeCacheIsDrawnFromZero(t *testing.T) {
	scene := Timeline(timeModelOf(busyLog(100)), Options{}) // it loses 0.04% of 250 MB
	i := slices.IndexFunc(scene.Edges, func(edge diagram.Edge) bool { return edge.Tone == diagram.Special && len(edge.Points) > 2 })
	points := scene.Edges[i].Points
	if fall := points[len(points)-1].Y - points[0].Y; fall <= 0 || fall > 0.1 {
		t.Errorf("the line falls by %v", fall)
	}
}

func TestOverloadsAreToldApart(t *testing.T) {
	log := busyLog(6)
	for i, descriptor := range []string{"(I)V", "(Ljava/lang/String;)V", "(J)V"} {
		method := log.Compilations[2*i].Method
		method.Name, method.Descriptor = []string{"put", "put", "get"}[i], descriptor
	}
	for _, name := range []string{"Busy::put(int)", "Busy::put(String)", "Busy::get"} {
		figuretest.WantBox(t, Timeline(timeModelOf(log), Options{}), name)
	}
}
