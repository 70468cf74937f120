package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/hotlens/hotlens/views/diagram"
)

// tablePointer is what a Table remembers between mouse events.
type tablePointer struct {
	lastTap    time.Time
	lastTapRow int
	onThumb    bool
	dragging   bool
	wheel      float32 // scrolling that doesn't amount to a row yet
}

func (t *Table[T]) rowAt(at fyne.Position) int {
	offset := int((at.Y - headerHeight) / rowHeight)
	if at.Y < headerHeight || offset >= t.visibleRows() || t.top+offset >= len(t.rows) {
		return noRow
	}
	return t.top + offset
}

func (t *Table[T]) columnAt(x float32) int {
	last := 0
	for i, at := range t.spans {
		if at.width > 0 && x >= at.x-columnGap/2 {
			last = i
		}
	}
	return last
}

func (t *Table[T]) onScrollBar(at fyne.Position) bool {
	_, _, ok := t.thumb()
	return ok && at.X >= t.Size().Width-scrollBarWidth-2 && at.Y >= headerHeight
}

// Tapped sorts, scrolls, folds or selects. It tells double-clicks itself, because Fyne would delay every click.
func (t *Table[T]) Tapped(e *fyne.PointEvent) {
	defer Guard()
	Focus(t)
	column, row := t.columnAt(e.Position.X), t.rowAt(e.Position)
	switch {
	case e.Position.Y < headerHeight:
		t.sortOn(column)
	case t.onScrollBar(e.Position):
		t.moveThumb(e.Position.Y)
	case row != noRow:
		cell := t.columns[column].Cell(t.rows[row])
		again := row == t.pointer.lastTapRow && time.Since(t.pointer.lastTap) < fyne.CurrentApp().Driver().DoubleTapDelay()
		t.pointer.lastTap, t.pointer.lastTapRow = time.Now(), row
		switch {
		case cell.Fold != diagram.NoFold && e.Position.X < t.spans[column].x+cell.indent(t.spans[column])+foldWidth:
			t.pick(row)
			t.notify(t.OnFold)
		case t.OneClick:
			t.pick(row)
			t.notify(t.OnActivate)
		case again && row == t.selected:
			t.pointer.lastTap = time.Time{}
			t.notify(t.OnActivate)
		default:
			t.pick(row)
		}
	}
}

// sortOn sorts by a column for the user, or turns its order round.
func (t *Table[T]) sortOn(column int) {
	c := t.columns[column]
	if c.Compare == nil {
		return
	}
	descending := c.Numeric
	if column == t.sortColumn {
		descending = !t.descending
	}
	t.SortBy(c.Title, descending)
	t.top = 0
	t.Refresh()
}

func (t *Table[T]) moveThumb(y float32) {
	if _, height, ok := t.thumb(); ok {
		track := max(1, t.Size().Height-headerHeight-height)
		t.scrollTo(int((y - headerHeight - height/2) / track * float32(len(t.rows)-t.visibleRows())))
		t.Refresh()
	}
}

// Dragged moves the scroll bar's handle.
func (t *Table[T]) Dragged(e *fyne.DragEvent) {
	if !t.pointer.dragging {
		t.pointer.dragging, t.pointer.onThumb = true, t.onScrollBar(e.Position.Subtract(e.Dragged))
	}
	if t.pointer.onThumb {
		t.moveThumb(e.Position.Y)
	}
}

// DragEnd implements fyne.Draggable.
func (t *Table[T]) DragEnd() { t.pointer.dragging = false }

// Scrolled implements fyne.Scrollable.
func (t *Table[T]) Scrolled(e *fyne.ScrollEvent) {
	const distancePerRow = 8
	t.pointer.wheel -= e.Scrolled.DY / distancePerRow
	rows := int(t.pointer.wheel)
	t.pointer.wheel -= float32(rows)
	t.scrollTo(t.top + rows)
	t.hovered = t.rowAt(e.Position)
	t.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (t *Table[T]) MouseIn(e *desktop.MouseEvent) { t.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (t *Table[T]) MouseMoved(e *desktop.MouseEvent) { t.hover(t.rowAt(e.Position)) }

// MouseOut implements desktop.Hoverable.
func (t *Table[T]) MouseOut() { t.hover(noRow) }

func (t *Table[T]) hover(row int) {
	if row != t.hovered {
		t.hovered = row
		t.Refresh()
	}
}

// FocusGained implements fyne.Focusable.
func (t *Table[T]) FocusGained() { t.focused = true; t.Refresh() }

// FocusLost implements fyne.Focusable.
func (t *Table[T]) FocusLost() { t.focused = false; t.Refresh() }

// TypedRune implements fyne.Focusable.
func (t *Table[T]) TypedRune(rune) {}

// TypedKey walks the rows and folds an outline.
func (t *Table[T]) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	if SharedKey(t, e) {
		return
	}
	switch e.Name {
	case fyne.KeyUp:
		t.Step(-1)
	case fyne.KeyDown:
		t.Step(1)
	case fyne.KeyPageUp:
		t.Step(-t.visibleRows())
	case fyne.KeyPageDown:
		t.Step(t.visibleRows())
	case fyne.KeyHome:
		t.pick(0)
	case fyne.KeyEnd:
		t.pick(len(t.rows) - 1)
	case fyne.KeyReturn, fyne.KeyEnter:
		t.notify(t.OnActivate)
	case fyne.KeyLeft:
		t.foldIf(diagram.Unfolded)
	case fyne.KeyRight:
		t.foldIf(diagram.Folded)
	}
}

func (t *Table[T]) foldIf(state diagram.Fold) {
	row, ok := t.Selected()
	for _, column := range t.columns {
		if ok && column.Cell(row).Fold == state {
			t.notify(t.OnFold)
			return
		}
	}
}
