package widgets

import (
	"time"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/views/diagram"
)

// tipDelay keeps a tip from covering the rows that the pointer only passes over.
const tipDelay = 400 * time.Millisecond

// tableTip is the whole text of the shortened cell under the pointer.
type tableTip struct {
	column int
	due    bool
	// wait is an animation because its end, unlike a timer's, comes on the UI goroutine.
	wait *fyne.Animation
}

// hover notes the cell under the pointer.
func (t *Table[T]) hover(row, column int) {
	if row == t.hovered && column == t.tip.column {
		return
	}
	if t.tip.wait != nil {
		t.tip.wait.Stop()
	}
	t.hovered, t.tip = row, tableTip{column: column}
	if t.tipText() != "" {
		t.tip.wait = fyne.NewAnimation(tipDelay, func(done float32) {
			if done == 1 {
				t.tip.due = true
				t.Refresh()
			}
		})
		t.tip.wait.Start()
	}
	t.Refresh()
}

func (c Cell) chars() int { return utf8.RuneCountInString(c.Text) + c.Spans.Len() }

// tipText returns the hovered cell's whole text, or "" if all of it is on show.
func (t *Table[T]) tipText() string {
	if t.hovered == noRow || t.tip.column >= len(t.spans) {
		return ""
	}
	cell := t.columns[t.tip.column].Cell(t.rows[t.hovered])
	at := cell.textSpan(t.spans[t.tip.column])
	if cell.chars() <= at.chars() && at.x >= 0 && at.x+float32(cell.chars())*codeCharWidth() <= t.Size().Width {
		return ""
	}
	return cell.whole()
}

// drawTip puts the tip below its row or, for lack of room, above it. It wraps, since nothing shows outside the table.
func (t *Table[T]) drawTip(k *drawList, size fyne.Size) {
	const margin, padding, longest = 4, 6, 600
	if !t.tip.due {
		return
	}
	text, p := diagram.Shorten(t.tipText(), longest), Palette()
	if text == "" {
		return
	}
	room := min(codeFace.measure(text).Width+1, size.Width-2*(margin+padding))
	width, height := room+2*padding, float32(len(wrap(text, codeFace, room)))*codeFace.lineHeight()+padding
	x := max(margin, min(t.spans[t.tip.column].x-padding, size.Width-margin-width))
	y := headerHeight + float32(t.hovered-t.top+1)*rowHeight + 2
	if y+height > size.Height {
		y = max(0, y-rowHeight-height-4)
	}
	k.rect(x-1, y-1, width+2, height+2, 5, p.Color(diagram.Routine))
	k.rect(x, y, width, height, 4, theme.Color(theme.ColorNameHeaderBackground))
	k.paragraph(text, codeFace, diagram.Plain, area{x: x + padding, y: y + padding/2, width: room, palette: p})
}
