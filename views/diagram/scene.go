// Package diagram holds the Scene, a picture made of boxes, edges and text, and draws it as pixels or SVG. It knows
// nothing about the JVM. It is part of the Hotlens program, not of its public interface.
package diagram

import "context"

// Scene is a finished picture in its own units: one unit is one pixel at 100%, and y grows downwards. It is not
// changed once it has been drawn.
type Scene struct {
	// Title and Subtitle head an export.
	Title, Subtitle string
	// Boxes are drawn in order: backdrops, then the edges, then the others.
	Boxes  []Box
	Edges  []Edge
	Legend []LegendEntry
	// Notes close an export, below its legend. They say where its facts come from.
	Notes []string
	// ForExport, if not nil, draws the picture again with no text shortened. An export shows that one, with these Notes.
	ForExport func(context.Context) (*Scene, error)
}

// WithNotes returns a copy of the Scene that has those Notes, or nil for a nil Scene.
func (s *Scene) WithNotes(notes []string) *Scene {
	if s == nil {
		return nil
	}
	noted := *s
	noted.Notes = notes
	return &noted
}

// Add appends boxes.
func (s *Scene) Add(boxes ...Box) { s.Boxes = append(s.Boxes, boxes...) }

// AddLine appends a polyline that touches no box.
func (s *Scene) AddLine(tone Tone, stroke Stroke, points ...Point) {
	s.Edges = append(s.Edges, Edge{From: NoBox, To: NoBox, Points: points, Tone: tone, Stroke: stroke})
}

// Key names what a box stands for. A figure picks keys that outlast a rebuild of its Scene, so that a selection
// carries over. Copies of one thing share a key. A box without one is decoration, and can't be picked.
type Key string

// Box is a shape with lines of text in it.
type Box struct {
	Key  Key
	Rect Rect
	Style
	// Lines run from the top left, inside Padding. What doesn't fit in Rect is clipped.
	Lines []Line
	// Centered centres the lines both ways.
	Centered bool
	// Backdrop puts the box behind the edges, as a group around other boxes.
	Backdrop bool
	// Fold puts a handle on the middle of the box's right side.
	Fold Fold
	// Landmark, if above 0, has the box named when the picture is too small to read, before those with a lower one.
	Landmark uint8
	// Share, if above 0, draws a bar of that fraction of the box's width along its bottom.
	Share float32
	// Tip is shown when the pointer rests on the box, for text that had to be shortened.
	Tip string
}

// Style is the look of a box or of a legend's sample.
type Style struct {
	Shape  Shape
	Tone   Tone
	Fill   Fill
	Stroke Stroke
}

// Shape is a box's outline.
type Shape uint8

// The shapes.
const (
	Rounded Shape = iota
	Square
	Pill
	Chamfered // cut corners
	Diamond
	Bare // text alone
)

// Fill is how strongly a box takes its tone.
type Fill uint8

// The fills.
const (
	Tinted Fill = iota // a pale wash under ordinary text
	Hollow             // the background's colour
	Solid              // the full tone, under contrasting text
	Deep               // between Tinted and Solid, for boxes that touch
)

// Stroke is the line of an outline or an edge.
type Stroke uint8

// The strokes.
const (
	Thin Stroke = iota
	Thick
	Dashed
	Dotted
	NoStroke
	Heavy // for the one path that a picture is about
)

// Fold is the state of a box's fold handle.
type Fold uint8

// The states of a fold handle.
const (
	NoFold Fold = iota
	Unfolded
	Folded
)

// Tone is a colour by its meaning. A Palette turns it into a colour.
type Tone uint8

// The tones. Each has one meaning in every view.
const (
	Plain   Tone = iota // ordinary text and outlines
	Routine             // harmless or secondary: grey
	Good                // it went well: green
	Late                // it happened late, or changed: purple
	Caution             // worth a look: amber
	Trouble             // it went badly: vermilion
	Accent              // the subject of the picture, links and the selection: blue
	Special             // the JVM's own machinery: teal
)

// Line is a row of monospaced text.
type Line []Span

// Span is a run of text in one colour and weight.
type Span struct {
	Text string
	Tone Tone
	Bold bool
}

// Edge is a line between two boxes, or a free one.
type Edge struct {
	// From and To index Scene.Boxes, or are NoBox. They serve hovering and walking; Points alone give the course.
	From, To int
	// Points is a polyline or, if Curved, a start followed by three points for each cubic Bézier segment.
	Points []Point
	Curved bool
	Tone   Tone
	// Stroke can be NoStroke for an edge that shows only while one of its boxes is hovered or selected.
	Stroke Stroke
	// Arrow puts a head on the edge, with its tip at the last point.
	Arrow bool
}

// NoBox is the end of an edge that touches no box.
const NoBox = -1

// LegendEntry explains one look.
type LegendEntry struct {
	Label string
	Style
	// Edge shows the sample as a line.
	Edge bool
}
