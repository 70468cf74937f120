package diagram

import "math"

// page is an export: a Scene between its heading and its legend and notes.
type page struct {
	size   Size
	layers []layer
}

// layer is a Scene and how it maps to the page.
type layer struct {
	scene *Scene
	view  Viewport
}

func newPage(s *Scene) page {
	const margin, gap, minWidth, maxTextWidth, titleZoom = 24, 16, 560, 1400, 4.0 / 3
	bounds := s.Bounds()
	width := max(bounds.W, minWidth)
	var p page
	y := float32(margin)
	add := func(scene *Scene, corner Point, height, zoom float32) {
		p.layers = append(p.layers, layer{scene, Pinned(corner, Point{margin, y}, zoom)})
		y += float32(math.Ceil(float64(height * zoom)))
	}
	paragraph := func(span Span, zoom float32) {
		if span.Text != "" {
			text := Paragraph(span, Style{Shape: Bare}, min(width, maxTextWidth)/zoom+2*PaddingX)
			add(&Scene{Boxes: []Box{text}}, Point{PaddingX, PaddingY}, text.Rect.H-2*PaddingY, zoom)
		}
	}
	paragraph(Span{Text: s.Title, Bold: true}, titleZoom)
	paragraph(Span{Text: s.Subtitle, Tone: Routine}, 1)
	if len(p.layers) > 0 {
		y += gap
	}
	add(s, Point{bounds.X, bounds.Y}, bounds.H, 1)
	if len(s.Legend) > 0 {
		y += gap
		legend := LegendScene(s.Legend, width)
		add(legend, Point{}, legend.Bounds().Bottom(), 1)
	}
	before := float32(gap)
	for _, note := range s.Notes {
		y, before = y+before, PaddingY
		paragraph(Span{Text: note, Tone: Routine}, 1)
	}
	p.size = Size{float32(math.Ceil(float64(width))) + 2*margin, y + margin}
	return p
}
