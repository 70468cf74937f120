package diagram

import (
	"image"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Frame says how to paint a Scene.
type Frame struct {
	Viewport
	// Scale is the number of pixels in a point of the surface.
	Scale   float32
	Palette *Palette
	// Selected rings every box with that key.
	Selected Key
	// Hovered, if not nil, points into Scene.Boxes at the box whose edges and neighbours light up.
	Hovered *Box
	// Marked holds the keys to highlight, such as the hits of a search.
	Marked map[Key]bool
}

// An image is painted in bands of rows that fit a core's cache, several at once.
const (
	bandPixels  = 256 << 10
	minBandRows = 64
	maxWorkers  = 4 // each has a glyph cache to fill
)

// Painter draws Scenes as pixels, and keeps glyphs and buffers between frames. Its zero value is ready for use by
// one goroutine.
type Painter struct {
	visibleScene visibleScene
	workers      [maxWorkers]bandPainter
}

// Paint draws the Scene over what the image holds, which must be opaque.
func (p *Painter) Paint(img *image.RGBA, s *Scene, frame Frame) {
	p.paintBands(img, s, frame, max(bandPixels/max(img.Rect.Dx(), 1), minBandRows))
}

func (p *Painter) paintBands(img *image.RGBA, s *Scene, frame Frame, rows int) {
	whole := newSurface(img)
	p.visibleScene.set(s, frame, whole)
	bands := (whole.h + rows - 1) / rows
	var taken atomic.Int64
	work := func(worker *bandPainter) {
		for i := int(taken.Add(1)); i <= bands; i = int(taken.Add(1)) {
			worker.paint(&p.visibleScene, whole.rows((i-1)*rows, i*rows))
		}
	}
	var others sync.WaitGroup
	for i := 1; i < min(bands, runtime.GOMAXPROCS(0), maxWorkers); i++ {
		others.Go(func() { work(&p.workers[i]) })
	}
	work(&p.workers[0])
	others.Wait()
}

// visibleScene is the part of a Scene that a frame shows. Bands only read it.
type visibleScene struct {
	frame    Frame
	view     Viewport // to pixels
	dense    bool
	boxes    []shownBox
	edges    []shownEdge
	litEdges []*Edge
}

type shownBox struct {
	*Box
	lit bool
}

type shownEdge struct {
	*Edge
	hull Rect
}

func (st *visibleScene) set(s *Scene, frame Frame, whole surface) {
	st.frame, st.view = frame, Viewport{frame.Origin, frame.Zoom * frame.Scale}
	st.dense = len(s.Edges) >= denseEdgeCount && st.view.Zoom < textZoom
	st.boxes, st.edges, st.litEdges = st.boxes[:0], st.edges[:0], st.litEdges[:0]
	visible, hovered := st.reaching(whole), NoBox
	var neighbours []int
	for i := range s.Boxes {
		if &s.Boxes[i] == frame.Hovered {
			hovered, neighbours = i, s.neighbours(i)
		}
	}
	for i := range s.Boxes {
		if box := &s.Boxes[i]; box.Rect.Overlaps(visible) {
			_, near := slices.BinarySearch(neighbours, i)
			st.boxes = append(st.boxes, shownBox{box, near || i == hovered})
		}
	}
	isSelected := func(box int) bool { return box != NoBox && frame.Selected != "" && s.Boxes[box].Key == frame.Selected }
	for i := range s.Edges {
		edge := &s.Edges[i]
		if len(edge.Points) < 2 {
			continue
		}
		hull := hull(edge.Points)
		if !hull.Overlaps(visible) {
			continue
		}
		if edge.Stroke != NoStroke {
			st.edges = append(st.edges, shownEdge{edge, hull})
		}
		if hovered != NoBox && (edge.From == hovered || edge.To == hovered) || edge.Stroke == NoStroke && (isSelected(edge.From) || isSelected(edge.To)) {
			st.litEdges = append(st.litEdges, edge)
		}
	}
}

// reaching returns the part of the Scene from which a ring, handle or arrowhead can reach the surface's rows.
func (st *visibleScene) reaching(s surface) Rect {
	corner := st.view.ToScene(Point{0, float32(s.top)})
	shown := Rect{corner.X, corner.Y, float32(s.w) / st.view.Zoom, float32(s.bottom-s.top) / st.view.Zoom}
	return shown.Grow(handleRadius + 8/st.frame.Zoom)
}
