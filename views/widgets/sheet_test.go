package widgets

import (
	"slices"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views/report"
)

func TestALongSheetDrawsWhatIsInView(t *testing.T) {
	var blocks []report.Block
	for i := range 5000 {
		blocks = append(blocks, report.Code(strconv.Itoa(i)))
	}
	sheet := NewSheet(blocks...)
	press, _ := keyboardIn(t, sheet, sheet)
	for _, c := range []struct {
		key  fyne.KeyName
		want string
	}{{fyne.KeyEnd, "4999"}, {fyne.KeyHome, "0"}} {
		press(c.key)
		drawn := test.WidgetRenderer(sheet.page).Objects()
		shown := slices.ContainsFunc(drawn, func(o fyne.CanvasObject) bool { text, ok := o.(*canvas.Text); return ok && text.Text == c.want })
		if !shown || len(drawn) > 500 {
			t.Errorf("after %s, %d objects are drawn; %q is among them: %t", c.key, len(drawn), c.want, shown)
		}
	}
}
