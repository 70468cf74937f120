package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views/report"
)

func TestCopiedRowsHoldNoFormulas(t *testing.T) {
	clipboard := test.NewTempApp(t).Clipboard()
	table := NewTable(
		TextColumn("+/-", 8, 1, func(s string) Cell { return Cell{Text: s} }),
		TextColumn("change", 8, 1, func(string) Cell { return Cell{Text: "-3"} }),
	)
	table.SetRows([]string{"=A1", "a\tb"})
	table.SelectRow("=A1")
	sheet := NewSheet(report.Table(report.Row{{Text: "=A1"}, report.NumberCell(-3)}, report.Row{{Text: "a\tb"}, report.NumberCell(-3)}))
	const first, both = "'=A1\t-3", "'=A1\t-3\n\"a\tb\"\t-3"
	tableMenu, sheetMenu := table.menuFor("=A1", nil), sheet.page.menuFor(0)
	for i, way := range []struct {
		do   func()
		want string
	}{
		{func() { table.TypedShortcut(new(fyne.ShortcutCopy)) }, first},
		{tableMenu[1].Action, first},
		{tableMenu[2].Action, "'+/-\tchange\n" + both},
		{func() { sheet.TypedShortcut(new(fyne.ShortcutCopy)) }, both},
		{sheetMenu[0].Action, first},
		{sheetMenu[1].Action, both},
	} {
		clipboard.SetContent("")
		if way.do(); clipboard.Content() != way.want {
			t.Errorf("way %d copies %q", i, clipboard.Content())
		}
	}
}
