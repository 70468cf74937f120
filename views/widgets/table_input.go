package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/hotlens/hotlens/views/diagram"
)

// tablePointer is what a Table remembers between mouse events.
type tablePointer struct {
	lastTap time.Time
	// lastTarget is the row of the last tap, or the column whose edge it was on.
	lastTarget [2]int
	onEdge     bool
	// drag is what the drag in progress does with the pointer's place, or nil.
	drag  func(fyne.Position)
	wheel float32 // scrolling that doesn't amount to a row yet
}

// tappedAgain notes a tap, and reports whether it completes a double-click.
func (p *tablePointer) tappedAgain(row, edge int) bool {
	target := [2]int{row, edge}
	again := target == p.lastTarget && time.Since(p.lastTap) < fyne.CurrentApp().Driver().DoubleTapDelay()
	if p.lastTap, p.lastTarget = time.Now(), target; again {
		p.lastTap = time.Time{}
	}
	return again
}

func (t *Table[T]) rowAt(at fyne.Position) int {
	offset := int((at.Y - headerHeight) / rowHeight)
	if at.Y < headerHeight || offset >= t.visibleRows() || t.top+offset >= len(t.rows) {
		return noRow
	}
	return t.top + offset
}

func (t *Table[T]) onSideBar(at fyne.Position) bool {
	return t.overflow > 0 && at.Y >= t.Size().Height-scrollBarWidth
}

func (t *Table[T]) onScrollBar(at fyne.Position) bool {
	_, _, ok := t.thumb()
	return ok && at.X >= t.Size().Width-scrollBarWidth-2 && at.Y >= headerHeight
}

// Tapped sorts, scrolls, folds or selects. It tells double-clicks itself, because Fyne would delay every click.
func (t *Table[T]) Tapped(e *fyne.PointEvent) {
	defer Guard()
	Focus(t)
	column, row, edge := t.columnAt(e.Position.X), t.rowAt(e.Position), t.edgeAt(e.Position)
	again := t.pointer.tappedAgain(row, edge)
	switch {
	case edge != noColumn:
		if again {
			t.fitColumn(edge)
		}
	case t.onSideBar(e.Position):
		t.moveSideThumb(e.Position.X - t.sideThumb().width/2)
	case e.Position.Y < headerHeight:
		t.sortOn(column)
	case t.onScrollBar(e.Position):
		t.moveThumb(e.Position.Y)
	case row != noRow:
		cell := t.columns[column].Cell(t.rows[row])
		switch {
		case cell.Fold != diagram.NoFold && e.Position.X < t.spans[column].x+cell.indent(t.spans[column])+foldWidth:
			t.pick(row)
			t.notify(t.OnFold)
		case t.OneClick:
			t.pick(row)
			t.notify(t.OnActivate)
		case again && row == t.selected:
			t.notify(t.OnActivate)
		default:
			t.pick(row)
		}
	}
}

// sortOn sorts by a column for the user, or turns its order round.
func (t *Table[T]) sortOn(column int) {
	c := t.columns[column]
	if c.Reorder != nil && !c.absent() {
		c.Reorder()
	}
	if !c.sortable() {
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
		track := max(1, t.rowsHeight()-height)
		t.scrollTo(int((y - headerHeight - height/2) / track * float32(len(t.rows)-t.visibleRows())))
		t.Refresh()
	}
}

func (t *Table[T]) moveSideThumb(x float32) {
	t.scrollSideways(x / max(1, t.Size().Width-t.sideThumb().width) * t.overflow)
}

// Dragged moves a scroll bar's handle or a column's edge.
func (t *Table[T]) Dragged(e *fyne.DragEvent) {
	defer Guard()
	if t.pointer.drag == nil {
		t.pointer.drag = t.dragFrom(e.Position.Subtract(e.Dragged))
	}
	t.pointer.drag(e.Position)
}

func (t *Table[T]) dragFrom(start fyne.Position) func(fyne.Position) {
	switch edge := t.edgeAt(start); {
	case edge != noColumn:
		width := t.spans[edge].width
		t.pointer.onEdge = true
		return func(at fyne.Position) { t.resizeColumn(edge, width+at.X-start.X) }
	case t.onSideBar(start):
		x := t.sideThumb().x
		return func(at fyne.Position) { t.moveSideThumb(x + at.X - start.X) }
	case t.onScrollBar(start):
		return func(at fyne.Position) { t.moveThumb(at.Y) }
	}
	return func(fyne.Position) {}
}

// DragEnd implements fyne.Draggable.
func (t *Table[T]) DragEnd() { t.pointer.drag = nil }

// Cursor implements desktop.Cursorable.
func (t *Table[T]) Cursor() desktop.Cursor {
	if t.pointer.onEdge {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}

// Scrolled implements fyne.Scrollable. Fyne turns the wheel sideways while Shift is held.
func (t *Table[T]) Scrolled(e *fyne.ScrollEvent) {
	const distancePerRow = 8
	t.pointer.wheel -= e.Scrolled.DY / distancePerRow
	rows := int(t.pointer.wheel)
	t.pointer.wheel -= float32(rows)
	t.scrollTo(t.top + rows)
	t.hovered = t.rowAt(e.Position)
	t.scrollSideways(t.left - 2*e.Scrolled.DX)
}

// MouseIn implements desktop.Hoverable.
func (t *Table[T]) MouseIn(e *desktop.MouseEvent) { t.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (t *Table[T]) MouseMoved(e *desktop.MouseEvent) {
	defer Guard()
	t.pointer.onEdge = t.edgeAt(e.Position) != noColumn
	t.hover(t.rowAt(e.Position), t.columnAt(e.Position.X))
}

// MouseOut implements desktop.Hoverable.
func (t *Table[T]) MouseOut() { t.hover(noRow, 0) }

// TypedKey walks the rows, folds an outline and scrolls sideways.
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
		t.foldOrScroll(diagram.Unfolded, -1)
	case fyne.KeyRight:
		t.foldOrScroll(diagram.Folded, 1)
	}
}

// foldOrScroll turns the selected row's fold if that is in a state, unless Shift is held, and otherwise scrolls.
func (t *Table[T]) foldOrScroll(state diagram.Fold, direction float32) {
	row, ok := t.Selected()
	for _, column := range t.columns {
		if ok && !ShiftHeld() && column.Cell(row).Fold == state {
			t.notify(t.OnFold)
			return
		}
	}
	t.scrollSideways(t.left + direction*8*codeCharWidth())
}
