package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

const (
	rowHeight      = 21
	headerHeight   = 24
	columnGap      = 9
	scrollBarWidth = 10
	indentWidth    = 12
	foldWidth      = 14
)

// CreateRenderer implements fyne.Widget.
func (t *Table[T]) CreateRenderer() fyne.WidgetRenderer {
	return ringed(&drawListRenderer{owner: t, draw: t.draw, minSize: func() fyne.Size {
		width := float32(scrollBarWidth)
		for _, column := range t.columns {
			if !column.Optional && !column.Hidden {
				width += column.leastWidth() + columnGap
			}
		}
		return fyne.NewSize(width, headerHeight+rowHeight)
	}}, &t.focused)
}

// Resize keeps the selected row in view.
func (t *Table[T]) Resize(size fyne.Size) {
	if size != t.Size() {
		unseen := t.visibleRows() < 3
		t.placeColumns(size.Width)
		t.BaseWidget.Resize(size)
		if t.selected != noRow && (unseen || t.selected < t.top || t.selected >= t.top+t.visibleRows()) {
			t.top = t.selected - t.visibleRows()/2
		}
		t.scrollTo(t.top)
		t.Refresh()
	}
}

func (t *Table[T]) draw(k *drawList, size fyne.Size) {
	p := Palette()
	t.placeColumns(size.Width)
	t.drawColumns(k, t.pinned, len(t.columns), size)
	if t.pinned > 0 {
		t.drawColumns(k, 0, t.pinned, fyne.NewSize(t.spans[0].edge()+1, size.Height))
		if t.left > 0 {
			k.rect(t.spans[0].edge(), 0, 1, size.Height, 0, theme.Color(theme.ColorNameSeparator))
		}
	}
	if len(t.rows) == 0 {
		for i, line := range wrap(t.Empty, proseFace, size.Width-2*columnGap) {
			k.text(line, columnGap, headerHeight+8+float32(i)*rowHeight, rowHeight, proseFace, p.Color(diagram.Routine))
		}
		return
	}
	if y, height, ok := t.thumb(); ok {
		k.rect(size.Width-scrollBarWidth+2, y, scrollBarWidth-4, height, 3, theme.Color(theme.ColorNameScrollBar))
	}
	if at := t.sideThumb(); t.overflow > 0 {
		k.rect(at.x, size.Height-scrollBarWidth+2, at.width, scrollBarWidth-4, 3, theme.Color(theme.ColorNameScrollBar))
	}
	t.drawTip(k, size)
}

// drawColumns draws some columns, with their headers, on a background of that size.
func (t *Table[T]) drawColumns(k *drawList, from, to int, size fyne.Size) {
	p := Palette()
	k.rect(0, 0, size.Width, size.Height, 0, p.Background)
	k.rect(0, 0, size.Width, headerHeight, 0, theme.Color(theme.ColorNameHeaderBackground))
	k.rect(0, headerHeight-1, size.Width, 1, 0, theme.Color(theme.ColorNameSeparator))
	var inView []int
	for c := from; c < to; c++ {
		if at := t.spans[c]; at.width > 0 && at.x+at.width > 0 && at.x < size.Width-scrollBarWidth {
			inView = append(inView, c)
			t.drawHeader(k, c)
		}
	}
	for i := t.top; i < t.bottom(); i++ {
		y := headerHeight + float32(i-t.top)*rowHeight
		switch {
		case i == t.selected && t.focused:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Accent, 0.24))
		case i == t.selected:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Accent, 0.14))
		case i == t.hovered:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Routine, 0.1))
		}
		for _, c := range inView {
			column, at := t.columns[c], t.spans[c]
			cell := column.Cell(t.rows[i])
			if column.Numeric && cell.Text != "" && t.cuts(c, cell) {
				cell.Text = "…" // part of a number would mislead
			}
			drawCell(k, p, cell, at, y, column.Numeric)
		}
	}
}

// cuts reports whether part of a number is out of sight, or in a column that the user made too narrow for it.
func (t *Table[T]) cuts(column int, number Cell) bool {
	at, visibleFrom := t.spans[column], float32(0)
	if t.pinned > 0 {
		visibleFrom = t.spans[0].edge()
	}
	end := at.x + at.width
	return t.left > 0 && end-float32(number.chars())*codeCharWidth() < visibleFrom || t.overflow > 0 && end > t.Size().Width ||
		t.layout.Widths[t.columns[column].Title] > 0 && number.chars() > at.chars()
}

func (t *Table[T]) drawHeader(k *drawList, c int) {
	p, column, at := Palette(), t.columns[c], t.spans[c]
	if column.Title == "" {
		return
	}
	k.rect(at.edge(), 6, 1, headerHeight-12, 0, p.Wash(diagram.Routine, 0.3))
	title := captionFace.clip(column.Title, at.width+columnGap/2)
	x, titleWidth, tone := at.x, captionFace.measure(title).Width, diagram.Routine
	if column.Numeric {
		x += at.width - titleWidth
	}
	if c == t.sortColumn {
		tone = diagram.Accent
		arrow := "▴"
		if t.descending {
			arrow = "▾"
		}
		k.text(arrow, x+titleWidth+1, 0, headerHeight, codeFace, p.Color(tone))
	}
	k.text(title, x, 0, headerHeight, captionFace, p.Color(tone))
}

// chars returns how many characters have room.
func (s span) chars() int { return int(s.width/codeCharWidth() + 0.05) }

// textSpan returns the part of its column that a cell's text has.
func (c Cell) textSpan(at span) span {
	if !c.Nested {
		return at
	}
	return span{at.x + c.indent(at) + foldWidth, at.width - c.indent(at) - foldWidth}
}

// indent returns where a nested cell's fold handle starts, leaving most of a narrow column to the text.
func (c Cell) indent(at span) float32 { return min(float32(c.Depth)*indentWidth, at.width*0.6) }

func drawCell(k *drawList, p *diagram.Palette, cell Cell, at span, y float32, right bool) {
	if cell.Share > 0 {
		k.rect(at.x-2, y+3, max(2, (at.width+4)*min(1, cell.Share)), rowHeight-6, 2, p.Wash(diagram.Accent, 0.2))
	}
	if cell.Nested {
		indent := cell.indent(at)
		for x := float32(0); x+indentWidth <= indent; x += indentWidth {
			k.rect(at.x+x+4, y, 1, rowHeight, 0, p.Wash(diagram.Routine, 0.22))
		}
		handle := [...]string{diagram.NoFold: "", diagram.Unfolded: "▾", diagram.Folded: "▸"}[cell.Fold]
		k.text(handle, at.x+indent, y, rowHeight, face{size: 15, style: codeFace.style}, p.Color(diagram.Routine))
	}
	at = cell.textSpan(at)
	drawWires(k, p, cell.Wires, at, y)
	drawSpans(k, p, cell.Spans, at, y)
	if cell.Text == "" {
		return
	}
	text, f := cell.Text, codeFace.bold(cell.Bold)
	if right {
		at.x += at.width - f.measure(text).Width // a number spills into the gap, since a shortened one would mislead
	} else {
		text = words.Fit(text, at.chars())
	}
	k.text(text, at.x, y, rowHeight, f, p.Color(cell.Tone))
}

// sideThumb returns the handle of the sideways scroll bar.
func (t *Table[T]) sideThumb() span {
	track := t.Size().Width
	width := min(track, max(28, track*track/max(1, track+t.overflow)))
	return span{(track - width) * t.left / max(1, t.overflow), width}
}

// thumb returns the scroll bar's handle, if the rows overflow.
func (t *Table[T]) thumb() (y, height float32, ok bool) {
	hidden := len(t.rows) - t.visibleRows()
	if hidden <= 0 {
		return 0, 0, false
	}
	track := t.rowsHeight()
	height = min(track, max(28, track*float32(t.visibleRows())/float32(len(t.rows))))
	return headerHeight + (track-height)*float32(t.top)/float32(hidden), height, true
}
