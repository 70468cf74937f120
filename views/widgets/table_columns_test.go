package widgets

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

const longName = "JavacParser::parseSimpleStatement(int)"

func nameTable(t *testing.T, a *Arrangement) *Table[int] {
	test.NewTempApp(t).Settings().SetTheme(Theme{Appearance: LightTheme})
	table := NewTable(
		TextColumn("name", 28, 1, func(int) Cell { return Cell{Text: longName, Full: "javac." + longName} }),
		NumberColumn("calls", 6, 0, func(int) int { return 123456 }),
		NumberColumn("bytes", 6, 0, func(int) int { return 77 }).AsHidden(),
	)
	table.Remember(a, "names")
	test.NewTempWindow(t, table)
	table.Resize(fyne.NewSize(300, 200))
	table.SetRows([]int{0})
	return table
}

func drag(table *Table[int], from fyne.Position, by float32) {
	table.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: from.AddXY(by, 0)}, Dragged: fyne.Delta{DX: by}})
	table.DragEnd()
}

func pointAt(table *Table[int], at fyne.Position) {
	table.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}})
}

func choose(table *Table[int], label string) {
	items := table.columnMenu()
	items[slices.IndexFunc(items, func(item *MenuItem) bool { return item.Label == label })].Action()
}

func TestAnEdgeResizesItsColumnAndIsRemembered(t *testing.T) {
	a := NewArrangement(StoredArrangement{})
	table := nameTable(t, a)
	edge := fyne.NewPos(table.spans[1].edge(), 10)
	if pointAt(table, edge); table.Cursor() != desktop.HResizeCursor {
		t.Error("an edge has no resize cursor")
	}
	drag(table, edge, -15)
	again := nameTable(t, NewArrangement(a.Stored()))
	if moved := again.spans[1].edge() - edge.X; moved < -15.1 || moved > -14.9 {
		t.Errorf("the edge moved by %v", moved)
	}
	if texts := drawnText(again); !slices.Contains(texts, "…") || slices.Contains(texts, "123456") {
		t.Errorf("a number that lacks room was drawn: %q", texts)
	}
	if choose(table, "Reset columns"); len(a.Stored().Columns) > 0 {
		t.Errorf("still stored: %v", a.Stored().Columns)
	}
}

func TestADoubleClickOnAnEdgeFitsAndDoesNotSort(t *testing.T) {
	table := nameTable(t, NewArrangement(StoredArrangement{}))
	edge := fyne.NewPos(table.spans[0].edge(), 10)
	test.TapAt(table, edge)
	test.TapAt(table, edge)
	if !slices.Contains(drawnText(table), longName) || table.sortColumn >= 0 {
		t.Errorf("sorted by %d, and drew %q", table.sortColumn, drawnText(table))
	}
}

func TestColumnsAreHiddenAndShown(t *testing.T) {
	a := NewArrangement(StoredArrangement{Columns: map[string]ColumnLayout{"names": {Hidden: map[string]bool{"name": true}}}})
	table := nameTable(t, a)
	choose(table, "calls")
	choose(table, "bytes")
	want := []string{"name", "bytes", "JavacPar…::parseSimpleStatement", "77"}
	if texts := drawnText(nameTable(t, a)); !slices.Equal(texts, want) {
		t.Errorf("drew %q, want %q", texts, want)
	}
}

func TestNamesStayWhileTheRestScrolls(t *testing.T) {
	table := nameTable(t, NewArrangement(StoredArrangement{}))
	choose(table, "bytes")
	if table.left == 0 || table.spans[0].x != columnGap || table.spans[2].edge() > 300 {
		t.Errorf("scrolled by %v to %v", table.left, table.spans)
	}
	if texts := drawnText(table); slices.Contains(texts, "123456") || !slices.Contains(texts, "77") {
		t.Errorf("the calls lie partly under the names, and it drew %q", texts)
	}
}

func TestOnlyAShortenedCellHasATip(t *testing.T) {
	table := nameTable(t, NewArrangement(StoredArrangement{}))
	plain := len(drawnText(table))
	pointAt(table, fyne.NewPos(20, headerHeight+5))
	if tip := strings.Join(drawnText(table)[plain:], ""); tip != "javac."+longName {
		t.Errorf("the tip is %q", tip)
	}
	if pointAt(table, fyne.NewPos(270, headerHeight+5)); len(drawnText(table)) != plain {
		t.Errorf("drew %q", drawnText(table))
	}
}
