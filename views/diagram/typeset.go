package diagram

import (
	"slices"
	"strings"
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

// Clip ends a longer line with an ellipsis in the given column, or drops it if no letter would be left.
func (l Line) Clip(columns int) Line {
	if l.Len() <= columns {
		return l
	}
	if columns < 2 {
		return nil
	}
	for i, span := range l {
		for offset := range span.Text {
			if columns--; columns == 0 {
				span.Text = span.Text[:offset] + "…"
				return append(l[:i:i], span)
			}
		}
	}
	return l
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

// String returns the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Paragraph returns a Scene of one box at the origin, which holds the span wrapped to at most the width.
func Paragraph(span Span, style Style, width float32) *Scene {
	columns := max(1, int((width-2*PaddingX)/CharWidth))
	var lines []Line
	for text := range strings.Lines(span.Text) {
		for rest := []rune(strings.TrimRight(text, "\r\n")); len(rest) > 0; {
			end := breakAt(rest, columns)
			lines = append(lines, Line{{string(rest[:end]), span.Tone, span.Bold}})
			rest = rest[end:]
		}
	}
	size := Measure(lines...)
	return &Scene{Boxes: []Box{{Rect: Rect{W: size.W, H: size.H}, Style: style, Lines: lines}}}
}

// breakAt returns the length of the first line: up to a space in its second half, or before a word that a line can hold.
// A longer word breaks after a comma, if it has one there.
func breakAt(text []rune, columns int) int {
	if len(text) <= columns {
		return len(text)
	}
	for end := columns; end > 0; end-- {
		if text[end-1] != ' ' {
			continue
		}
		if next := text[end:]; end > columns/2 || len(next) <= columns || slices.Contains(next[:columns], ' ') {
			return end
		}
		break
	}
	for end := columns; end > columns/2; end-- {
		if text[end-1] == ',' {
			return end
		}
	}
	return columns
}
