package diagram

import (
	"unicode"
	"unicode/utf8"
)

// baseline is the distance from the top of a line of text to where its letters stand.
const baseline = 12

// typeset calls place for each span that fits in the box, with the start of its baseline. Text may use up the
// padding; a line that is longer still ends in an ellipsis.
func (b *Box) typeset(place func(at Point, span Span)) {
	room := Size{b.Rect.W - PaddingX, b.Rect.H - PaddingY}
	if b.Centered {
		room = Size{b.Rect.W, b.Rect.H}
	}
	columns := int(room.W/CharWidth + 0.01)
	rows := min(len(b.Lines), int((room.H+LineHeight-FontSize)/LineHeight))
	if rows < 1 {
		return
	}
	for row, line := range b.Lines[:rows] {
		at := Point{b.Rect.X + PaddingX, b.Rect.Y + PaddingY + baseline + float32(row)*LineHeight}
		count := line.Len()
		if count > columns {
			line, count = line.Clip(columns), columns
		}
		if b.Centered {
			at.X += (b.Rect.W-float32(count)*CharWidth)/2 - PaddingX
		}
		if b.Centered || rows == 1 && b.Rect.H < LineHeight+2*PaddingY {
			at.Y += (b.Rect.H-float32(rows)*LineHeight)/2 - PaddingY
		}
		for _, span := range line {
			place(at, span)
			at.X += float32(utf8.RuneCountInString(span.Text)) * CharWidth
		}
	}
}

// printable replaces a character that has no picture, or would disturb those around it.
func printable(r rune) rune {
	switch {
	case r >= ' ' && r <= '~':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsGraphic(r):
		return r
	default:
		return utf8.RuneError
	}
}
