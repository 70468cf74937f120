package lifecycle

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/widgets"
)

func TestLargeCountsStandApart(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(widgets.Theme{Appearance: widgets.LightTheme})
	table := newMethodTable(new(*profile.Shares))
	test.NewTempWindow(t, table).Resize(fyne.NewSize(400, 200))
	table.SetRows([]*lifeRow{{Life: &jit.Life{Deopts: 49999}, traps: 123456}})
	drawn := map[string]*canvas.Text{}
	for _, object := range test.WidgetRenderer(table).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			drawn[text.Text] = text
		}
	}
	deopts, traps := drawn["49999"], drawn["123456"]
	if deopts == nil || traps == nil {
		t.Fatalf("drew %v", drawn)
	}
	width := deopts.MinSize().Width
	if gap := traps.Position().X - deopts.Position().X - width; gap < width/5 {
		t.Errorf("the gap of %v is narrower than a digit", gap)
	}
}
