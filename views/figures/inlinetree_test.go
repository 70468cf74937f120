package figures

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
)

func loadRun(t *testing.T, names ...string) *analysis.Run {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, fixture.Path(name))
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil || len(ws.Runs) == 0 {
		t.Fatalf("%v: no run (%v)", names, err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return ws.Runs[0]
}

// boxTexts returns what each box says, on one line.
func boxTexts(scene *diagram.Scene) (texts []string) {
	for _, box := range scene.Boxes {
		var lines []string
		for _, line := range box.Lines {
			text := ""
			for _, span := range line {
				text += span.Text
			}
			lines = append(lines, text)
		}
		texts = append(texts, strings.Join(lines, " | "))
	}
	return texts
}

func wantBox(t *testing.T, scene *diagram.Scene, text string) {
	t.Helper()
	if texts := boxTexts(scene); !slices.Contains(texts, text) {
		t.Errorf("no box says %q among\n%s", text, strings.Join(texts, "\n"))
	}
}

func TestInlineTreeShowsLateCallsAndShares(t *testing.T) {
	late := InlineTree(loadRun(t, "cases/late-jdk25.txt").JIT.ByID(8), InlineOptions{})
	wantBox(t, late, "@1 Late$Red::mass | → devirtualized LATE · 2 B")
	wantBox(t, late, "@29 Object::hashCode | ◆ intrinsic · 0 B")

	compilations := loadRun(t, "cases/tiers-jdk25.txt").JIT.Compilations
	for _, c := range slices.Backward(compilations) {
		if c.Method.Name == "coat" {
			wantBox(t, InlineTree(c, InlineOptions{}), "@2 Kiln$Gloss::shine | ✓ inlined · 4 B | 2% Kiln$Gloss")
			return
		}
	}
	t.Error("no compilation of coat")
}

func TestFiltersKeepTheWayToAMatch(t *testing.T) {
	c := loadRun(t, "cases/excerpt.txt").JIT.Compilations[0]
	for name, test := range map[string]struct {
		options InlineOptions
		want    []string
	}{
		"all":      {InlineOptions{}, []string{"load", "slot", "<init>", "seal"}},
		"failures": {InlineOptions{Filter: InlineFilter{FailuresOnly: true}}, []string{"load", "slot", "<init>"}},
		"reason":   {InlineOptions{Filter: InlineFilter{Search: jvm.NewPattern("too*BIG")}}, []string{"load", "slot"}},
		"late":     {InlineOptions{Filter: InlineFilter{LateOnly: true}}, nil},
		"folded":   {InlineOptions{Folded: FoldToFit(c, InlineFilter{}, 3)}, []string{"load", "seal"}},
	} {
		var got []string
		for _, row := range InlineRows(c, test.options) {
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
	log := loadRun(t, "cases/plain.txt").JIT
	bulky := jit.Target{Method: jvm.Method{Class: "kiln.Kiln", Name: "bulky"}, Size: 49}
	scene := Callers(bulky, GroupCallers(log.SitesOf(bulky)), nil)
	want := []string{
		"Kiln::bulky | called from…",
		"@1 Kiln::fire | ✓ inlined ×1", "#20 C2 t4 Kiln::fire",
		"@1 Kiln::fire | ✗ callee is too large ×1", "#14 C1 t3 Kiln::fire",
	}
	if got := boxTexts(scene); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWords(t *testing.T) {
	got := []string{Number(-123456), Count(1, "class"), Count(1200, "class"), Count(2, "entry"), Percent(1, 1000), Percent(999, 1000), Bytes(12345)}
	if want := []string{"-123,456", "1 class", "1,200 classes", "2 entries", "<1%", ">99%", "12.3 kB"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
