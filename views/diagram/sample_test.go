package diagram

import (
	"fmt"
	"image"
	"math/rand/v2"
)

// gallery has a box of every shape, fill and stroke, each at the end of an edge from the root.
func gallery() *Scene {
	root := []Line{{{Text: "JitDemo::", Tone: Routine}, {Text: "sizes", Bold: true}}, Text("C2  140 bytes", Routine)}
	s := &Scene{Title: "Inlining of JitDemo::sizes", Subtitle: "batch.log · JDK 25 · compilation 140"}
	s.Boxes = []Box{{Key: "root", Rect: Rect{0, 160, 130, 40}, Style: Style{Tone: Accent}, Lines: root, Fold: Unfolded}}
	for i := range 16 {
		style := Style{Shape(i % 6), Tone(i % 8), Fill(i / 6), Stroke(i % 5)}
		lines := []Line{{{Text: "@12 ", Tone: Routine}, {Text: "String::<init>", Bold: true}}, Text("hot 漢 method", style.Tone)}
		r := Rect{float32(200 + i/8*260), float32(i % 8 * 50), 180, 40}
		s.Boxes = append(s.Boxes, Box{
			Key: Key(fmt.Sprint(i)), Rect: r, Style: style, Lines: lines, Centered: style.Shape == Diamond,
			Fold: Fold(i % 3), Share: float32(i%4) / 4,
		})
		from := max(0, i-7)
		a, b := Point{s.Boxes[from].Rect.Right(), s.Boxes[from].Rect.Center().Y}, Point{r.X, r.Center().Y}
		x := (a.X + b.X) / 2
		s.Edges = append(s.Edges, Edge{
			From: from, To: i + 1, Points: []Point{a, {x, a.Y}, {x, b.Y}, b},
			Curved: i < 7, Tone: style.Tone, Stroke: Stroke(i % 4), Arrow: i > 3,
		})
		s.Legend = append(s.Legend, LegendEntry{Label: fmt.Sprint("look ", i), Style: style, Edge: i > 12})
	}
	s.Boxes = append(s.Boxes, Box{Rect: Rect{445, -24, 215, 426}, Backdrop: true, Lines: []Line{Text("group", Routine)}})
	return s
}

// layered is a graph in rows whose curved edges reach up to three rows down and five columns aside. They are
// listed node by node, as a figure lists them.
func layered(nodes, edges int) *Scene {
	const columns = 56
	random, s := rand.New(rand.NewPCG(1, 2)), &Scene{}
	for i := range nodes {
		s.Boxes = append(s.Boxes, Box{
			Key: Key(fmt.Sprint(i)), Rect: Rect{float32(i % columns * 150), float32(i / columns * 80), 130, 40},
			Style: Style{Tone: Tone(i * 7 % 11 % 8)},
			Lines: []Line{{{Text: fmt.Sprint(i, " LoadRange"), Bold: true}}, Text("int:>=0 #base", Routine)},
		})
	}
	for len(s.Edges) < edges {
		from := len(s.Edges) * (nodes - columns) / edges
		column := from%columns + random.IntN(11) - 5
		to := (from/columns+1+random.IntN(3))*columns + column
		if column < 0 || column >= columns || to >= nodes {
			continue
		}
		a, b := s.Boxes[from].Rect.Center(), s.Boxes[to].Rect.Center()
		a.Y, b.Y = a.Y+20, b.Y-20
		y := (a.Y + b.Y) / 2
		s.Edges = append(s.Edges, Edge{From: from, To: to, Points: []Point{a, {a.X, y}, {b.X, y}, b}, Curved: true, Arrow: true})
	}
	return s
}

// render paints a Scene in the light theme, at 100% unless the frame says otherwise.
func render(s *Scene, w, h int, frame Frame) *image.RGBA {
	if frame.Zoom == 0 {
		frame.Zoom = 1
	}
	frame.Scale, frame.Palette = max(frame.Scale, 1), Light
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	Light.Clear(img)
	new(Painter).Paint(img, s, frame)
	return img
}
