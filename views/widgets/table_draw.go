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

// span is the extent of a column. One that has given way has no width.
type span struct{ x, width float32 }

// CreateRenderer implements fyne.Widget.
func (t *Table[T]) CreateRenderer() fyne.WidgetRenderer {
	return ringed(&drawListRenderer{owner: t, draw: t.draw, minSize: func() fyne.Size {
		chars, count := 0, 0
		for _, column := range t.columns {
			if !column.Optional {
				chars, count = chars+column.Chars, count+1
			}
		}
		return fyne.NewSize(float32(chars)*codeCharWidth()+float32(count)*columnGap+scrollBarWidth, headerHeight+rowHeight)
	}}, &t.focused)
}

// Resize keeps the selected row in view.
func (t *Table[T]) Resize(size fyne.Size) {
	if size != t.Size() {
		unseen := t.visibleRows() < 3
		t.BaseWidget.Resize(size)
		if t.selected != noRow && (unseen || t.selected < t.top || t.selected >= t.top+t.visibleRows()) {
			t.top = t.selected - t.visibleRows()/2
		}
		t.scrollTo(t.top)
		t.Refresh()
	}
}

func (t *Table[T]) placeColumns(width float32) {
	char := codeCharWidth()
	t.spans = make([]span, len(t.columns))
	spare, weights := width-scrollBarWidth, float32(0)
	for i, column := range t.columns {
		t.spans[i].width = float32(column.Chars) * char
		spare -= t.spans[i].width + columnGap
		weights += column.Grow
	}
	for i := len(t.columns) - 1; i >= 0 && spare < 0; i-- {
		if t.columns[i].Optional {
			spare += t.spans[i].width + columnGap
			weights -= t.columns[i].Grow
			t.spans[i].width = 0
		}
	}
	x := float32(columnGap)
	for i, column := range t.columns {
		if t.spans[i].width == 0 {
			continue
		}
		if column.Grow > 0 {
			t.spans[i].width += max(0, spare) * column.Grow / weights
		}
		t.spans[i].x = x
		x += t.spans[i].width + columnGap
	}
}

func (t *Table[T]) draw(k *drawList, size fyne.Size) {
	p := Palette()
	t.placeColumns(size.Width)
	k.rect(0, 0, size.Width, size.Height, 0, p.Background)
	t.drawHeader(k, size.Width)
	if len(t.rows) == 0 {
		for i, line := range wrap(t.Empty, proseFace, size.Width-2*columnGap) {
			k.text(line, columnGap, headerHeight+8+float32(i)*rowHeight, rowHeight, proseFace, p.Color(diagram.Routine))
		}
		return
	}
	char := codeCharWidth()
	for i := t.top; i < min(len(t.rows), t.top+t.visibleRows()); i++ {
		y := headerHeight + float32(i-t.top)*rowHeight
		switch {
		case i == t.selected && t.focused:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Accent, 0.24))
		case i == t.selected:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Accent, 0.14))
		case i == t.hovered:
			k.rect(0, y, size.Width, rowHeight, 0, p.Wash(diagram.Routine, 0.1))
		}
		for c, column := range t.columns {
			if t.spans[c].width > 0 {
				drawCell(k, p, column.Cell(t.rows[i]), t.spans[c], y, char, column.Numeric)
			}
		}
	}
	if y, height, ok := t.thumb(); ok {
		k.rect(size.Width-scrollBarWidth+2, y, scrollBarWidth-4, height, 3, theme.Color(theme.ColorNameScrollBar))
	}
}

func (t *Table[T]) drawHeader(k *drawList, width float32) {
	p := Palette()
	k.rect(0, 0, width, headerHeight, 0, theme.Color(theme.ColorNameHeaderBackground))
	k.rect(0, headerHeight-1, width, 1, 0, theme.Color(theme.ColorNameSeparator))
	for i, column := range t.columns {
		at := t.spans[i]
		if at.width == 0 {
			continue
		}
		x, titleWidth, tone := at.x, captionFace.measure(column.Title).Width, diagram.Routine
		if column.Numeric {
			x += at.width - titleWidth
		}
		if i == t.sortColumn {
			tone = diagram.Accent
			arrow := "▴"
			if t.descending {
				arrow = "▾"
			}
			k.text(arrow, x+titleWidth+1, 0, headerHeight, codeFace, p.Color(tone))
		}
		k.text(column.Title, x, 0, headerHeight, captionFace, p.Color(tone))
	}
}

// indent returns where a nested cell's fold handle starts, leaving most of a narrow column to the text.
func (c Cell) indent(at span) float32 { return min(float32(c.Depth)*indentWidth, at.width*0.6) }

func drawCell(k *drawList, p *diagram.Palette, cell Cell, at span, y, char float32, right bool) {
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
		at = span{at.x + indent + foldWidth, at.width - indent - foldWidth}
	}
	drawWires(k, p, cell.Wires, at, y)
	drawSpans(k, p, cell.Spans, at, y, char)
	if cell.Text == "" {
		return
	}
	text, f := cell.Text, codeFace.bold(cell.Bold)
	if right {
		at.x += at.width - f.measure(text).Width // a number spills into the gap, since a shortened one would mislead
	} else {
		text = words.Fit(text, int(at.width/char+0.05))
	}
	k.text(text, at.x, y, rowHeight, f, p.Color(cell.Tone))
}

// thumb returns the scroll bar's handle, if the rows overflow.
func (t *Table[T]) thumb() (y, height float32, ok bool) {
	hidden := len(t.rows) - t.visibleRows()
	if hidden <= 0 {
		return 0, 0, false
	}
	track := t.Size().Height - headerHeight
	height = min(track, max(28, track*float32(t.visibleRows())/float32(len(t.rows))))
	return headerHeight + (track-height)*float32(t.top)/float32(hidden), height, true
}
