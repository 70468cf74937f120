package diagram

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

func count(img *image.RGBA, area image.Rectangle, c color.RGBA) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if img.RGBAAt(x, y) == c {
				n++
			}
		}
	}
	return n
}

func inked(img *image.RGBA, area image.Rectangle) int {
	return area.Dx()*area.Dy() - count(img, area, Light.Background)
}

func TestOutlinesAreSharpAtAnyOffsetAndScale(t *testing.T) {
	s := &Scene{Boxes: []Box{{Rect: Rect{10, 10, 40, 20}, Style: Style{Tone: Good}}}}
	for scale := 1; scale <= 2; scale++ {
		img := render(s, 120, 80, Frame{Viewport: Viewport{Point{0.2, 0.2}, 1}, Scale: float32(scale)})
		column := image.Rect(30*scale, 0, 30*scale+1, 80)
		outline, fill := count(img, column, Light.lineColor(Good)), count(img, column, Light.boxColors(&s.Boxes[0]).fill)
		if outline != 2*scale || fill != 18*scale {
			t.Errorf("at %dx a column has %d pixels of outline and %d of fill", scale, outline, fill)
		}
	}
}

func TestShapesHaveTheirArea(t *testing.T) {
	for shape, want := range map[Shape]int{Square: 8000, Rounded: 7986, Pill: 6627, Chamfered: 7928, Diamond: 4000, Bare: 0} {
		s := &Scene{Boxes: []Box{{Rect: Rect{0, 0, 100, 80}, Style: Style{Shape: shape, Fill: Solid}}}}
		img, area := render(s, 100, 80, Frame{}), 0.0
		for i := 0; i < len(img.Pix); i += 4 {
			area += float64(255-img.Pix[i]) / float64(255-Light.Color(Plain).R)
		}
		if abs(float32(area)-float32(want)) > 45 {
			t.Errorf("shape %d covers %.0f pixels, want %d", shape, area, want)
		}
	}
}

func TestEdges(t *testing.T) {
	draw := func(e Edge) int {
		img := render(&Scene{Edges: []Edge{e}}, 80, 40, Frame{})
		return inked(img, img.Rect)
	}
	across := []Point{{-80000, 20}, {80000, 20}}
	for stroke, want := range map[Stroke]int{Thin: 80, Thick: 160, Dashed: 50, NoStroke: 0} {
		if got := draw(Edge{Points: across, Stroke: stroke}); got != want {
			t.Errorf("stroke %d inks %d pixels, want %d", stroke, got, want)
		}
	}
	if got := draw(Edge{Points: []Point{{0, 20}, {70, 20}}, Arrow: true}); got < 85 {
		t.Errorf("a line of 70 with an arrowhead inks %d pixels", got)
	}
	img := render(&Scene{Edges: []Edge{{Points: []Point{{0, 0}, {0, 40}, {80, 40}, {80, 0}}, Curved: true}}}, 80, 40, Frame{})
	if inked(img, image.Rect(39, 29, 41, 31)) == 0 || inked(img, image.Rect(0, 32, 80, 40)) > 0 {
		t.Error("the curve does not turn at three quarters of its control points' depth")
	}
}

func TestALevelCurveIsOnePixelThick(t *testing.T) {
	const y = 20.13
	img := render(&Scene{Edges: []Edge{{Points: []Point{{0, y}, {40, y}, {40, y}, {80, y}}, Curved: true}}}, 80, 40, Frame{})
	if got := inked(img, img.Rect); got != 80 {
		t.Errorf("a curve of 80 inks %d pixels", got)
	}
}

func TestTextStaysInItsBoxAndColumns(t *testing.T) {
	draw := func(text string) *image.RGBA {
		line := Text(text, Plain)
		return render(&Scene{Boxes: []Box{{Rect: Rect{0, 0, 80, 24}, Style: Style{Shape: Bare}, Lines: []Line{line, line}}}}, 160, 60, Frame{})
	}
	long := draw("a line that is far too long")
	if inside := inked(long, image.Rect(0, 0, 80, 24)); inside == 0 || inside != inked(long, long.Rect) {
		t.Errorf("%d of %d inked pixels are in the box", inside, inked(long, long.Rect))
	}
	want := draw("a\uFFFDb")
	for _, text := range []string{"a漢b", "a\x00b", "a\xffb", "a\u202eb"} {
		if !bytes.Equal(draw(text).Pix, want.Pix) {
			t.Errorf("%q is not drawn with one replacement character", text)
		}
	}
}

func TestPanningShowsTheSamePixels(t *testing.T) {
	s := gallery()
	whole := render(s, 700, 420, Frame{})
	part := render(s, 200, 150, Frame{Viewport: Viewport{Point{300, 70}, 1}})
	different := 0
	for y := range 150 {
		for x := range 200 {
			if abs(float32(part.RGBAAt(x, y).G)-float32(whole.RGBAAt(x+300, y+70).G)) > 8 {
				different++
			}
		}
	}
	if different > 30 {
		t.Errorf("%d pixels differ", different)
	}
}

func TestBandsLeaveNoSeam(t *testing.T) {
	for _, s := range []*Scene{gallery(), layered(1000, denseEdgeCount)} {
		for _, zoom := range []float32{0.1, 0.3, 0.5, 1, 2.7} {
			frame := Frame{
				Viewport: Viewport{Point{3.3, 7.7}, zoom}, Scale: 1, Palette: Light,
				Hovered: &s.Boxes[2], Selected: s.Boxes[1].Key, Marked: map[Key]bool{s.Boxes[1].Key: true},
			}
			paint := func(rows int) []byte {
				img := image.NewRGBA(image.Rect(0, 0, 700, 420))
				Light.Clear(img)
				new(Painter).paintBands(img, s, frame, rows)
				return img.Pix
			}
			if !bytes.Equal(paint(420), paint(11)) {
				t.Errorf("%d boxes at zoom %v: bands change the picture", len(s.Boxes), zoom)
			}
		}
	}
}

func TestHighlights(t *testing.T) {
	s := layered(5000, 12000)
	far := Viewport{Zoom: 0.02}
	img := render(s, 200, 200, Frame{Viewport: far, Marked: map[Key]bool{"2000": true}, Selected: "3000"})
	if marked, selected := count(img, img.Rect, marker), count(img, img.Rect, Light.Color(Accent)); marked < 30 || selected < 10 {
		t.Errorf("zoomed far out, a mark takes %d pixels and the selection %d", marked, selected)
	}
	s = gallery()
	plain, hovered := render(s, 700, 420, Frame{}), render(s, 700, 420, Frame{Hovered: &s.Boxes[2]})
	for box, want := range map[int]bool{0: true, 2: true, 10: true, 3: false} {
		above := snap(Rect{s.Boxes[box].Rect.Center().X, s.Boxes[box].Rect.Y - 1, 1, 1})
		if lit := inked(hovered, above) > 0 && hovered.At(above.Min.X, above.Min.Y) != plain.At(above.Min.X, above.Min.Y); lit != want {
			t.Errorf("box %d is lit: %v, want %v", box, lit, want)
		}
	}
}

func TestGlyphCacheIsBounded(t *testing.T) {
	var cache glyphCache
	for quarters := range uint16(400) {
		cache.mask(glyphKey{char: 'M', quarters: 800 + quarters})
	}
	if len(cache.masks) == 400 || cache.bytes > glyphBudget+1<<17 {
		t.Errorf("the cache holds %d glyphs in %d bytes", len(cache.masks), cache.bytes)
	}
}

func BenchmarkFrame(b *testing.B) {
	s := layered(5000, 12000)
	bounds := s.Bounds()
	for _, c := range []struct {
		name string
		zoom float32
	}{{"fit", min(1600/bounds.W, 1000/bounds.H)}, {"30%", 0.3}, {"50%", 0.5}, {"100%", 1}} {
		b.Run(c.name, func(b *testing.B) {
			img := image.NewRGBA(image.Rect(0, 0, 1600, 1000))
			frame := Frame{Viewport: Pinned(bounds.Center(), Point{800, 500}, c.zoom), Scale: 1, Palette: Dark, Selected: "7"}
			var painter Painter
			for b.Loop() {
				frame.Origin.X += 0.1
				Dark.Clear(img)
				painter.Paint(img, s, frame)
			}
		})
	}
}
