package lifecycle

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func textOf(scene *diagram.Scene) string {
	var text strings.Builder
	for _, box := range scene.Boxes {
		for _, line := range box.Lines {
			for _, span := range line {
				text.WriteString(span.Text)
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func TestALongStoryIsFoldedAndSaysWhatItFolded(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.LongLife(t, 900))
	p.Reveal(report.Version{ID: 600})
	// Left are 1 to 3, the odd 300, 597 to 603, and 898 to 900.
	viewtest.Says(t, p.Scene().Subtitle, "900 compilations", "886 versions folded")
	viewtest.Says(t, textOf(p.Scene()), "296 versions folded\n#4 to #299\n", "296 × uncommon trap, unstable_if\n296 traps logged",
		"null_check / reinterpret", "#301 to #596", "inlines as #596 did", "294 versions folded\n#604 to #897")
	if notice, err := diagram.Export(t.Context(), filepath.Join(t.TempDir(), "story.png"), p.Scene(), diagram.Light); notice != "" || err != nil {
		t.Errorf("the export says %q, %v", notice, err)
	}
}

func TestFoldedVersionsCanBeReached(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.LongLife(t, 120))
	for _, id := range []int{4, 19, 41, 77, 117} {
		v := p.life.Versions[id-1]
		p.life = nil
		p.Reveal(report.Version{ID: 1})
		for opened := 0; p.Scene().Find(timefig.VersionKey(v)) == diagram.NoBox; opened++ {
			if opened > 7 {
				t.Fatalf("opening folds doesn't lead to #%d", v.ID)
			}
			for _, fold := range p.folds {
				if fold[0].ID <= v.ID && v.ID <= fold[len(fold)-1].ID {
					p.Canvas.OnActivate(fold.Key())
				}
			}
		}
	}
	p.Reveal(report.Version{ID: 1})
	for p.Inspector.Follow("later") {
	}
	if !p.Inspector.Follow("#120 ") || p.version.ID != 120 || !p.Inspector.Follow("80 earlier") || p.version.ID != 80 {
		t.Errorf("the inspector's list leads to #%d", p.version.ID)
	}
}

// BenchmarkLongLife loads one method's many versions, shows one from their middle, and exports its story.
func BenchmarkLongLife(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		log := fixture.LongLife(b, n)
		b.Run(fmt.Sprint("open/", n), func(b *testing.B) {
			defer fixture.ReportCPU(b)()
			for b.Loop() {
				viewtest.Open(b, New, log)
			}
		})
		p, _ := viewtest.Open(b, New, log)
		b.Run(fmt.Sprint("pick/", n), func(b *testing.B) {
			defer fixture.ReportCPU(b)()
			for turn := 0; b.Loop(); turn++ {
				p.Reveal(report.Version{ID: n/2 + 100*(turn%2)})
			}
		})
		b.Run(fmt.Sprint("export/", n), func(b *testing.B) {
			defer fixture.ReportCPU(b)()
			for b.Loop() {
				if _, err := diagram.Export(b.Context(), filepath.Join(b.TempDir(), "story.png"), p.Scene(), diagram.Light); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
