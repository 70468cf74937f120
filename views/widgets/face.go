package widgets

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// The sizes of text in the window.
const (
	textSize    = 13
	captionSize = 11
	codeSize    = 12
)

var (
	proseFace   = face{size: textSize}
	labelFace   = face{size: codeSize}
	captionFace = face{size: captionSize, style: fyne.TextStyle{Bold: true}}
	codeFace    = face{size: codeSize, style: fyne.TextStyle{Monospace: true}}
)

// face is a size and style of text.
type face struct {
	size  float32
	style fyne.TextStyle
}

func (f face) bold(on bool) face {
	f.style.Bold = f.style.Bold || on
	return f
}

func (f face) measure(text string) fyne.Size {
	if f.style.Monospace && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		// Counting spares the shaping of long lines that may never be scrolled to.
		const sample = "0000000000000000000000000000000000000000"
		size := fyne.MeasureText(sample, f.size, f.style)
		return fyne.NewSize(size.Width*float32(len(text))/float32(len(sample)), size.Height)
	}
	return fyne.MeasureText(text, f.size, f.style)
}

// codeCharWidth returns the width of one character of codeFace.
func codeCharWidth() float32 { return codeFace.measure("0").Width }

func (f face) lineHeight() float32 { return float32(int(f.size*1.4 + 0.5)) }

// width returns the room that text needs so as not to be wrapped.
func (f face) width(text string) (width float32) {
	for _, r := range text {
		width += f.measure(string(r)).Width
	}
	return width
}

// fitting returns how many characters have room. It adds their widths up, which is far cheaper than shaping each
// candidate line, and kerning only makes a line shorter.
func (f face) fitting(text []rune, width float32) int {
	for i, r := range text {
		if width -= f.measure(string(r)).Width; width < 0 {
			return i
		}
	}
	return len(text)
}

// wrap breaks text into lines no wider than width.
func wrap(text string, f face, width float32) []string {
	return diagram.Wrap(text, func(rest []rune) int { return f.fitting(rest, width) })
}

// clip ends a text that is wider than width with an ellipsis.
func (f face) clip(text string, width float32) string {
	runes := []rune(text)
	if fits := f.fitting(runes, width); fits < len(runes) {
		return string(runes[:max(0, fits-1)]) + "…"
	}
	return text
}
