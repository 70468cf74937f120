package widgets

import (
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views/report"
)

func TestATableRowLeadsWhereItsCellDoes(t *testing.T) {
	test.NewTempApp(t)
	to := report.At(report.LifecycleView, report.Version{ID: 6})
	sheet := NewSheet(report.Table(
		report.Row{{Text: "queued"}, {}, report.NumberCell(120)},
		report.Row{{Text: "#6", To: &to}, {}, report.NumberCell(7)},
	))
	var went report.Place
	sheet.OnFollow = func(place report.Place) { went = place }
	test.NewTempWindow(t, sheet)
	if sheet.Text() != "queued  120\n#6        7" || sheet.Follow("queued") || !sheet.Follow("#6") || went != to {
		t.Errorf("went to %v from:\n%s", went, sheet.Text())
	}
}
