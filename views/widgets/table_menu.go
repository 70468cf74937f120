package widgets

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// TappedSecondary shows the context menu of the header or of a row.
func (t *Table[T]) TappedSecondary(e *fyne.PointEvent) {
	defer Guard()
	if e.Position.Y < headerHeight {
		PopUpMenu(t, e.Position, t.columnMenu())
		return
	}
	index := t.rowAt(e.Position)
	if index == noRow {
		return
	}
	row := t.rows[index]
	Focus(t)
	t.pick(index)
	PopUpMenu(t, e.Position, t.menuFor(row, CopyItem("Copy cell", t.columns[t.columnAt(e.Position.X)].Cell(row).whole())))
}

// ShowMenu implements Region. With no pointer to say which cell is meant, it offers them all.
func (t *Table[T]) ShowMenu() {
	if t.selected == noRow {
		t.pick(t.top)
	}
	row, ok := t.Selected()
	if !ok {
		return
	}
	var cells []*MenuItem
	for _, column := range t.columns {
		if text := column.Cell(row).whole(); text != "" {
			cells = append(cells, CopyItem(strings.TrimPrefix(column.Title+": ", ": ")+diagram.Shorten(printable(text), 48), text))
		}
	}
	copyCell := submenu("Copy cell", cells)
	copyCell.Disabled = len(cells) == 0
	t.scrollIntoView(t.selected)
	t.Refresh()
	PopUpMenu(t, fyne.NewPos(4*columnGap, headerHeight+float32(t.selected-t.top+1)*rowHeight), t.menuFor(row, copyCell))
}

func (t *Table[T]) menuFor(row T, copyCell *MenuItem) []*MenuItem {
	all := t.rows
	items := []*MenuItem{
		copyCell, CopyItem("Copy row", t.text([]T{row}, false)), fyne.NewMenuItem("Copy table", func() { Copy(t.text(all, true)) }),
	}
	var orders []*MenuItem
	for i, column := range t.columns {
		if column.sortable() && column.Title != "" && !column.absent() {
			orders = append(orders, Tick(column.Title, i == t.sortColumn, func() { t.sortOn(i) }))
		}
	}
	if len(orders) > 0 {
		items = append(items, submenu("Sort by", orders))
	}
	items = append(items, submenu("Columns", t.columnMenu()))
	if t.Menu != nil {
		if more := t.Menu(row); len(more) > 0 {
			items = append(append(items, fyne.NewMenuItemSeparator()), more...)
		}
	}
	return items
}

// TypedShortcut copies the selected row or, with Shift, the table.
func (t *Table[T]) TypedShortcut(shortcut fyne.Shortcut) {
	defer Guard()
	switch {
	case IsCopy(shortcut):
		t.notify(func(row T) { Copy(t.text([]T{row}, false)) })
	case isCopyAll(shortcut):
		Copy(t.text(t.rows, true))
	}
}
