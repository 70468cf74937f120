package diagram

import (
	"strings"
	"unicode/utf8"
)

// The measures of text at 100%. All text in a Scene is monospaced, so it is measured by counting.
const (
	FontSize   = 12
	CharWidth  = FontSize * 1233.0 / 2048 // DejaVu Sans Mono's advance
	LineHeight = 16
	PaddingX   = 8
	PaddingY   = 4
)

// Text returns a line of one span.
func Text(text string, tone Tone) Line { return Line{{Text: text, Tone: tone}} }

// Len returns the number of characters in the line.
func (l Line) Len() int {
	n := 0
	for _, span := range l {
		n += utf8.RuneCountInString(span.Text)
	}
	return n
}

// Width returns the room that the line takes, without padding.
func (l Line) Width() float32 { return float32(l.Len()) * CharWidth }

// String returns the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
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

// Measure returns the size of a box that just holds the lines.
func Measure(lines ...Line) Size {
	longest := 0
	for _, line := range lines {
		longest = max(longest, line.Len())
	}
	return Size{W: float32(longest)*CharWidth + 2*PaddingX, H: float32(len(lines))*LineHeight + 2*PaddingY}
}

// Label returns a box of text alone.
func Label(r Rect, lines ...Line) Box { return Box{Rect: r, Style: Style{Shape: Bare}, Lines: lines} }

// LabelAt is a Label that just holds its lines.
func LabelAt(x, y float32, lines ...Line) Box {
	size := Measure(lines...)
	return Label(Rect{x, y, size.W, size.H}, lines...)
}

// CenteredLabel is a Label with its line in the middle, where it may use the padding.
func CenteredLabel(r Rect, line Line) Box {
	return Box{Rect: r, Style: Style{Shape: Bare}, Lines: []Line{line}, Centered: true}
}

// Shorten cuts the middle out of a text of more than limit characters.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	if limit < 1 {
		return ""
	}
	runes := []rune(text)
	head := (limit - 1) * 2 / 5
	return string(runes[:head]) + "…" + string(runes[len(runes)-(limit-1-head):])
}
