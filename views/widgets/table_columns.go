package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
)

const (
	// leastChars is how narrow a growing column gets before the table scrolls instead.
	leastChars = 12
	// edgeReach is how near the pointer must be to a header's edge to take hold of it.
	edgeReach = 4
	noColumn  = -1
)

// span is the extent of a column on screen. A hidden one has no width.
type span struct{ x, width float32 }

func (s span) edge() float32 { return s.x + s.width + columnGap/2 }

// Remember takes the columns' widths and which are hidden from an arrangement, and keeps the user's changes there.
// The name is stored in window.json, so it must never change.
func (t *Table[T]) Remember(a *Arrangement, name string) {
	t.layout, t.store = a.Columns(name), func() { a.SetColumns(name, t.layout) }
	t.Refresh()
}

// HideByDefault sets Hidden for the column with a title. The user's own choice prevails.
func (t *Table[T]) HideByDefault(title string, hidden bool) {
	t.columns[t.columnTitled(title)].Hidden = hidden
	t.Refresh()
}

func (t *Table[T]) columnTitled(title string) int {
	return slices.IndexFunc(t.columns, func(c Column[T]) bool { return c.Title == title })
}

// canHide spares the first growing column, which names the rows.
func (t *Table[T]) canHide(column int) bool {
	return t.columns[column].Title != "" && column != max(0, slices.IndexFunc(t.columns, func(c Column[T]) bool { return c.Grow > 0 }))
}

func (t *Table[T]) isHidden(column int) bool {
	if t.columns[column].absent() {
		return true
	}
	if hidden, chosen := t.layout.Hidden[t.columns[column].Title]; chosen && t.canHide(column) {
		return hidden
	}
	return t.columns[column].Hidden
}

func (c Column[T]) leastWidth() float32 {
	if c.Grow > 0 {
		return float32(min(c.Chars, leastChars)) * codeCharWidth()
	}
	return float32(c.Chars) * codeCharWidth()
}

// placeColumns sets the spans. The columns that fit fill the width, so that the edge cuts none, and the rest lie
// beyond it.
func (t *Table[T]) placeColumns(width float32) {
	t.spans = make([]span, len(t.columns))
	grow, required := make([]float32, len(t.columns)), 0
	for i, column := range t.columns {
		if t.isHidden(i) {
			continue
		}
		if t.spans[i].width = t.layout.Widths[column.Title]; t.spans[i].width == 0 {
			t.spans[i].width, grow[i] = float32(column.Chars)*codeCharWidth(), column.Grow
		}
		if !column.Optional {
			required = i
		}
	}
	spare, weights, fitting := width-scrollBarWidth, float32(0), 0
	for i, at := range t.spans {
		if at.width == 0 {
			continue
		}
		if i > required && at.width+columnGap > spare {
			break
		}
		spare, weights, fitting = spare-at.width-columnGap, weights+grow[i], i+1
	}
	var end float32
	for i := range t.spans {
		at := &t.spans[i]
		if i < fitting && grow[i] > 0 {
			at.width = max(t.columns[i].leastWidth(), at.width+spare*grow[i]/weights)
		}
		if at.width > 0 {
			at.x = end + columnGap
			end = at.x + at.width
		}
	}
	if t.overflow = end + scrollBarWidth - width; t.overflow < 1 {
		t.overflow = 0
	}
	t.left = max(0, min(t.left, t.overflow))
	t.pinned = 0
	if t.overflow > 0 && t.columns[0].Grow > 0 {
		room := width - t.spans[0].edge() - scrollBarWidth
		if len(t.spans) > 1 && !slices.ContainsFunc(t.spans[1:], func(at span) bool { return at.width > room }) {
			t.pinned = 1
		}
	}
	for i := t.pinned; i < len(t.spans); i++ {
		t.spans[i].x -= t.left
	}
}

func (t *Table[T]) scrollSideways(to float32) {
	t.left = to
	t.Refresh()
}

func (t *Table[T]) columnAt(x float32) int {
	if t.pinned > 0 && x < t.spans[0].edge() {
		return 0
	}
	last := 0
	for i, at := range t.spans {
		if at.width > 0 && x >= at.x-columnGap/2 {
			last = i
		}
	}
	return last
}

// edgeAt returns the column whose header ends at a place, or noColumn.
func (t *Table[T]) edgeAt(at fyne.Position) int {
	for i, s := range t.spans {
		covered := i > 0 && t.pinned > 0 && s.edge() <= t.spans[0].edge()
		if at.Y < headerHeight && s.width > 0 && !covered && t.columns[i].Title != "" && max(at.X-s.edge(), s.edge()-at.X) <= edgeReach {
			return i
		}
	}
	return noColumn
}

// resizeColumn sets a width for the user. The columns before it stop growing, or its edge would not follow the pointer.
func (t *Table[T]) resizeColumn(column int, width float32) {
	set := func(i int, width float32) {
		t.layout.Widths[t.columns[i].Title] = min(max(width, MinColumnWidth), MaxColumnWidth)
	}
	for i, before := range t.columns[:column] {
		if before.Grow > 0 && before.Title != "" && t.spans[i].width > 0 {
			set(i, t.spans[i].width)
		}
	}
	set(column, width)
	t.layoutChanged()
}

// fitColumn makes a column as wide as its title and the rows in view need.
func (t *Table[T]) fitColumn(column int) {
	width := captionFace.measure(t.columns[column].Title).Width
	for _, row := range t.rows[t.top:t.bottom()] {
		cell := t.columns[column].Cell(row)
		need := float32(cell.chars()) * codeCharWidth()
		if cell.Nested {
			need += float32(cell.Depth)*indentWidth + foldWidth
		}
		width = max(width, need)
	}
	t.resizeColumn(column, width+1)
}

func (t *Table[T]) layoutChanged() {
	if t.store != nil {
		t.store()
	}
	t.placeColumns(t.Size().Width)
	t.Refresh()
}

func (t *Table[T]) toggleColumn(column int) {
	hide := !t.isHidden(column)
	t.layout.Hidden[t.columns[column].Title] = hide
	t.layoutChanged()
	if !hide {
		t.scrollSideways(t.left + max(0, t.spans[column].edge()+scrollBarWidth-t.Size().Width))
	}
}

// columnMenu is the header's context menu.
func (t *Table[T]) columnMenu() (items []*MenuItem) {
	for i, column := range t.columns {
		if column.Title != "" && !column.absent() {
			item := Tick(column.Title, !t.isHidden(i), func() { t.toggleColumn(i) })
			item.Disabled = !t.canHide(i)
			items = append(items, item)
		}
	}
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Fit columns to their text", func() {
			for i, column := range t.columns {
				if column.Title != "" && !t.isHidden(i) {
					t.fitColumn(i)
				}
			}
		}),
		fyne.NewMenuItem("Reset columns", func() {
			clear(t.layout.Widths)
			clear(t.layout.Hidden)
			t.left = 0
			t.layoutChanged()
		}))
}
