package diagram

// LegendRowHeight is the height of each row of a legend.
const LegendRowHeight = 20

// LegendScene lays the entries out from the origin, as samples with labels, in rows of at most the width.
func LegendScene(entries []LegendEntry, width float32) *Scene {
	const sampleWidth, sampleHeight, gap = 22, 12, 8
	scene := &Scene{}
	var at Point
	for _, entry := range entries {
		label := Text(entry.Label, Plain)
		labelWidth := max(0, min(Measure(label).W-PaddingX/2, width-sampleWidth))
		if at.X > 0 && at.X+sampleWidth+labelWidth > width {
			at = Point{0, at.Y + LegendRowHeight}
		}
		scene.addSample(entry, Rect{at.X, at.Y + (LegendRowHeight-sampleHeight)/2, sampleWidth, sampleHeight})
		scene.Add(CenteredLabel(Rect{at.X + sampleWidth, at.Y, labelWidth, LegendRowHeight}, label))
		at.X += sampleWidth + labelWidth + gap
	}
	return scene
}

func (s *Scene) addSample(entry LegendEntry, r Rect) {
	switch y := r.Center().Y; {
	case entry.Edge:
		s.AddLine(entry.Tone, entry.Stroke, Point{r.X, y}, Point{r.Right(), y})
	case entry.Shape == Bare:
		s.Add(Box{Rect: r, Style: entry.Style, Lines: []Line{Text("Aa", entry.Tone)}, Centered: true})
	default:
		s.Add(Box{Rect: r, Style: entry.Style})
	}
}
