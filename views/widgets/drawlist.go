package widgets

import (
	"image/color"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// drawList collects the text and rectangles of a widget on each layout, reusing the Fyne objects. The dense widgets
// use it in place of nested labels, whose padding and layout passes cost too much room and time. A nil
// drawList draws nothing, which serves for measuring.
type drawList struct {
	objects      []fyne.CanvasObject
	texts        []*canvas.Text
	rects        []*canvas.Rectangle
	nText, nRect int
}

func (k *drawList) clear() { k.objects, k.nText, k.nRect = k.objects[:0], 0, 0 }

// text draws one line, centred vertically in a row that starts at y.
func (k *drawList) text(s string, x, y, rowHeight float32, f face, c color.Color) {
	if k == nil {
		return
	}
	if k.nText == len(k.texts) {
		k.texts = append(k.texts, canvas.NewText("", c))
	}
	t := k.texts[k.nText]
	k.nText++
	t.Text, t.Color, t.TextSize, t.TextStyle = printable(s), c, f.size, f.style
	size := f.measure(t.Text)
	t.Resize(size)
	t.Move(fyne.NewPos(x, y+(rowHeight-size.Height)/2))
	k.objects = append(k.objects, t)
}

func (k *drawList) rect(x, y, width, height, radius float32, c color.Color) {
	if k == nil {
		return
	}
	if k.nRect == len(k.rects) {
		k.rects = append(k.rects, canvas.NewRectangle(c))
	}
	r := k.rects[k.nRect]
	k.nRect++
	r.FillColor, r.CornerRadius = c, radius
	r.Resize(fyne.NewSize(width, height))
	r.Move(fyne.NewPos(x, y))
	k.objects = append(k.objects, r)
}

// printable keeps a log's control characters and broken bytes away from the text shaper.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r):
			return '·'
		}
		return r
	}, s)
}

// drawListRenderer renders a widget that draws itself into a drawList.
type drawListRenderer struct {
	drawList
	owner   fyne.Widget
	draw    func(k *drawList, size fyne.Size)
	minSize func() fyne.Size
}

func (r *drawListRenderer) Layout(size fyne.Size) {
	defer Guard()
	r.clear()
	r.draw(&r.drawList, size)
}

func (r *drawListRenderer) Refresh() {
	r.Layout(r.owner.Size())
	canvas.Refresh(r.owner)
}

func (r *drawListRenderer) MinSize() fyne.Size           { return r.minSize() }
func (r *drawListRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *drawListRenderer) Destroy()                     {}
