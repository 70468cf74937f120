package graphfig

import (
	"image"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
)

// BenchmarkLargestGraphFrame paints the whole of an 11,568-node graph, with a box for each node.
func BenchmarkLargestGraphFrame(b *testing.B) {
	ws, err := analysis.Load(b.Context(), analysis.Paths(fixture.Corpus(b, "graph/large.xml.gz")), analysis.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer ws.Close()
	g, err := ws.Runs[0].Graphs[2].Phases[2].Load(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	opts := DefaultOptions()
	opts.Condensed = false
	picture, err := Draw(b.Context(), g, opts)
	if err != nil {
		b.Fatal(err)
	}
	scene := picture.Scene
	bounds, middle := scene.Bounds(), scene.Boxes[len(g.Nodes)/3].Rect.Center()
	img := image.NewRGBA(image.Rect(0, 0, 1600, 1000))
	for name, view := range map[string]diagram.Viewport{
		"fit":  {Zoom: min(1600/bounds.W, 1000/bounds.H)},
		"30%":  {Zoom: 0.3, Origin: diagram.Point{X: middle.X - 2600, Y: middle.Y - 1600}},
		"100%": {Zoom: 1, Origin: diagram.Point{X: middle.X - 800, Y: middle.Y - 500}},
	} {
		b.Run(name, func(b *testing.B) {
			var painter diagram.Painter
			for b.Loop() {
				painter.Paint(img, scene, diagram.Frame{Viewport: view, Palette: diagram.Light, Scale: 1})
			}
		})
	}
}
