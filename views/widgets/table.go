package widgets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// Column describes one column of a Table of T.
type Column[T any] struct {
	Title string
	// Chars is the width in characters. Columns with a Grow weight start from it and share what is left over.
	Chars int
	Grow  float32
	// Numeric aligns to the right, and makes the first click sort downwards.
	Numeric bool
	// Optional columns at the end lie beyond the edge of a narrow table, which then scrolls sideways.
	Optional bool
	// Hidden columns are left out until the user asks for them.
	Hidden bool
	// When, if set, says whether the column exists at present.
	When func() bool
	Cell func(T) Cell
	// Compare makes the column sortable.
	Compare func(a, b T) int
	// SortText does so where there is no Compare. A sort calls it only once a row.
	SortText func(T) string
	// Reorder takes the place of Compare in an outline, whose owner has to order the rows.
	Reorder func()
}

func (c Column[T]) sortable() bool { return c.Compare != nil || c.SortText != nil }

func (c Column[T]) absent() bool { return c.When != nil && !c.When() }

// Cell is what one row shows in one column.
type Cell struct {
	Text string
	// Spans is text in several colours, in place of Text.
	Spans diagram.Line
	Wires []Wire
	// Full is copied in place of Text, if set.
	Full string
	Tone diagram.Tone
	Bold bool
	// Nested draws the cell as a row of an outline, at Depth and with a Fold handle.
	Nested bool
	Depth  int
	Fold   diagram.Fold
	// Share, if above 0, draws a bar of that fraction behind the text.
	Share float32
}

// Table shows any number of rows at the cost of the visible ones. A flattened tree makes it an outline.
type Table[T comparable] struct {
	Focusable

	// OnSelect is called when the user picks a row, OnActivate on a double-click or Enter, and OnFold on a click
	// on a fold handle or its key.
	OnSelect, OnActivate, OnFold func(T)
	// OneClick makes a single click activate a row, as in a menu.
	OneClick bool
	// Menu gives the items that follow the table's own in a row's context menu.
	Menu func(T) []*MenuItem
	// Empty is shown when there are no rows.
	Empty string

	columns    []Column[T]
	rows       []T
	sortColumn int
	descending bool

	top, selected, hovered int
	pointer                tablePointer
	tip                    tableTip

	// layout is what the user changed about the columns, and store, if set, remembers it.
	layout ColumnLayout
	store  func()
	spans  []span // where the columns were last drawn
	// overflow is how far the table can scroll sideways, and left how far it has.
	overflow, left float32
	// pinned is 1 if the first column stays in place meanwhile, and otherwise 0.
	pinned int
}

const noRow = -1

// NewTable returns an empty, unsorted table.
func NewTable[T comparable](columns ...Column[T]) *Table[T] {
	t := &Table[T]{columns: columns, sortColumn: -1, selected: noRow, hovered: noRow}
	t.layout = ColumnLayout{Widths: map[string]float32{}, Hidden: map[string]bool{}}
	t.ExtendBaseWidget(t)
	return t
}

// SetColumns replaces the columns, and ends any sorting.
func (t *Table[T]) SetColumns(columns ...Column[T]) {
	t.columns, t.sortColumn, t.hovered = columns, -1, noRow
	t.placeColumns(t.Size().Width)
	t.Refresh()
}

// SetRows replaces the rows, and keeps the selected one if it is still there. The table sorts the slice in place.
func (t *Table[T]) SetRows(rows []T) {
	was, had := t.Selected()
	t.rows, t.selected, t.hovered = rows, noRow, noRow
	if t.sortColumn >= 0 {
		t.columns[t.sortColumn].sort(t.rows, t.descending)
	}
	if had {
		t.selected = slices.Index(t.rows, was)
	}
	if t.selected == noRow {
		t.top = 0
	}
	t.scrollIntoView(t.selected)
	t.Refresh()
}

// sort is stable. It sorts indices, which is several times faster on big tables than the library's in-place merge.
func (c Column[T]) sort(rows []T, descending bool) {
	before, sign := slices.Clone(rows), 1
	if descending {
		sign = -1
	}
	compare := func(a, b int32) int { return c.Compare(before[a], before[b]) }
	if c.Compare == nil {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = c.SortText(row)
		}
		compare = func(a, b int32) int { return strings.Compare(texts[a], texts[b]) }
	}
	order := make([]int32, len(rows))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(sign*compare(a, b), int(a-b)) })
	for i, from := range order {
		rows[i] = before[from]
	}
}

// Rows returns the rows in the order shown.
func (t *Table[T]) Rows() []T { return t.rows }

// SortBy sorts by the column with a title.
func (t *Table[T]) SortBy(title string, descending bool) {
	t.sortColumn, t.descending = t.columnTitled(title), descending
	t.SetRows(t.rows)
}

// Selected returns the selected row, if there is one.
func (t *Table[T]) Selected() (row T, ok bool) {
	if t.selected == noRow {
		return row, false
	}
	return t.rows[t.selected], true
}

// Select selects and shows the first row that matches, without calling OnSelect. If none does, nothing is selected.
func (t *Table[T]) Select(matches func(T) bool) (row T, ok bool) {
	t.selected = slices.IndexFunc(t.rows, matches)
	t.scrollIntoView(t.selected)
	t.Refresh()
	return t.Selected()
}

// Step moves the selection by some rows, as the arrow keys do.
func (t *Table[T]) Step(rows int) { t.pick(t.selected + rows) }

// pick selects a row for the user.
func (t *Table[T]) pick(index int) {
	if len(t.rows) == 0 {
		return
	}
	t.selected = min(max(index, 0), len(t.rows)-1)
	t.scrollIntoView(t.selected)
	t.Refresh()
	t.notify(t.OnSelect)
}

func (t *Table[T]) notify(callback func(T)) {
	if row, ok := t.Selected(); ok && callback != nil {
		callback(row)
	}
}

func (t *Table[T]) visibleRows() int { return max(1, int(t.rowsHeight()/rowHeight)) }

// rowsHeight returns the room between the header and the sideways scroll bar.
func (t *Table[T]) rowsHeight() float32 {
	if t.overflow > 0 {
		return t.Size().Height - headerHeight - scrollBarWidth
	}
	return t.Size().Height - headerHeight
}

// bottom returns the index after the last row in view.
func (t *Table[T]) bottom() int { return min(len(t.rows), t.top+t.visibleRows()) }

func (t *Table[T]) scrollIntoView(index int) {
	visible := t.visibleRows()
	switch {
	case index == noRow, t.Size().IsZero():
	case index == t.top-1:
		t.top--
	case index == t.top+visible:
		t.top++
	case index < t.top || index > t.top+visible:
		t.top = index - visible/2
	}
	t.scrollTo(t.top)
}

func (t *Table[T]) scrollTo(top int) {
	t.top, t.tip.due = max(0, min(top, len(t.rows)-t.visibleRows())), false
}

// Keep implements Keeper.
func (t *Table[T]) Keep() func() {
	top := t.top
	return func() {
		t.scrollTo(top)
		t.Refresh()
	}
}

// text returns rows as tab-separated lines.
func (t *Table[T]) text(rows []T, withTitles bool) string {
	var lines []string
	columns := slices.DeleteFunc(slices.Clone(t.columns), Column[T].absent)
	fields := make([]string, len(columns))
	if withTitles {
		for i, column := range columns {
			fields[i] = column.Title
		}
		lines = append(lines, report.SpreadsheetLine(fields, "\t"))
	}
	for _, row := range rows {
		for i, column := range columns {
			cell := column.Cell(row)
			fields[i] = strings.Repeat("  ", cell.Depth) + cell.whole()
		}
		lines = append(lines, report.SpreadsheetLine(fields, "\t"))
	}
	return strings.Join(lines, "\n")
}

func (c Cell) whole() string { return cmp.Or(c.Full, c.Text+c.Spans.String()) }

// SelectRow is Select for a row that is at hand.
func (t *Table[T]) SelectRow(wanted T) bool {
	_, ok := t.Select(func(row T) bool { return row == wanted })
	return ok
}

// SelectedOrFirst returns the selected row, after selecting the first if none was.
func (t *Table[T]) SelectedOrFirst() (row T, ok bool) {
	if t.selected == noRow {
		return t.Select(func(T) bool { return true })
	}
	return t.Selected()
}
