package figures

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of an icicle, in points.
const (
	icicleRow     = 19 // the least, if there are labels
	icicleTallRow = 39 // has room for a second line
	narrowestBox  = 2
	stubSide      = 13
	leastMark     = 6 // of a solid stub
	exportWidth   = 1400
)

// Icicle is a weighted tree that is drawn afresh for each width and zoom. Only the nodes that come out wide enough to
// see are described, so its cost goes with the picture's size and not with the tree's.
type Icicle struct {
	*layout.Icicle
	Title, Subtitle string
	Legend          []diagram.LegendEntry
	// Noun is what a node is called, in the tip of those that are merged.
	Noun string
	// Describe says what a node looks like, and Find returns the node that has a key, if any does.
	Describe func(node int) IcicleNode
	Find     func(diagram.Key) (node int, ok bool)
	// Notable holds the nodes that are drawn however narrow they are, from left to right.
	Notable []int
	// Dense gives the rows of an export one line each, and Caveats follow its subtitle.
	Dense   bool
	Caveats []string
}

// IcicleNode is the look of one node.
type IcicleNode struct {
	Key diagram.Key
	diagram.Style
	// Names are the ways to name it, longest first. None of them is cut.
	Names []string
	// Detail goes with the name where there is room.
	Detail string
	Tip    string
	// Stub, if set, is the sign of a node whose width means nothing. It is drawn as a small mark, with its name beside it.
	Stub string
	// Rules run along the top of the box, one after the other.
	Rules [2]Rule
}

// Rule is a line over a share of a box's width.
type Rule struct {
	diagram.Style
	Share float32
}

// Scene draws a span of the icicle across a size, and below it where its rows need that. The boxes of the keys are
// there however narrow they are.
func (ic *Icicle) Scene(span layout.Span, size diagram.Size, keys ...diagram.Key) *diagram.Scene {
	row := float32(int(min(max(size.H/float32(ic.Rows()), icicleRow), icicleTallRow)))
	scene := ic.draw(span, diagram.Size{W: size.W, H: row}, Screen, keys)
	scene.ForExport = func(context.Context) (*diagram.Scene, error) { return ic.Export(), nil }
	return scene
}

// Export draws the whole icicle for a file. It cuts no name: a box that has no room for one has a number, or only its tip.
func (ic *Icicle) Export() *diagram.Scene {
	row := diagram.Size{W: exportWidth, H: icicleTallRow}
	if ic.Dense {
		row.H = icicleRow
	}
	scene := ic.draw(layout.Whole, row, Export, nil)
	scene.Subtitle += " · a box with no name is too narrow for it"
	for _, caveat := range ic.Caveats {
		scene.Subtitle += "\n" + caveat
	}
	ic.addKey(scene)
	return scene
}

// Strip draws all of the icicle within a size, in solid colours and without names. A stub that was solid already
// keeps its shape.
func (ic *Icicle) Strip(size diagram.Size, keys ...diagram.Key) *diagram.Scene {
	scene, row := &diagram.Scene{}, diagram.Size{W: size.W, H: min(size.H/float32(ic.Rows()), stubSide)}
	for _, cell := range ic.cells(layout.Whole, size.W, keys) {
		node := ic.describe(cell)
		box := diagram.Box{Key: node.Key, Tip: node.Tip, Rect: cellRect(cell, layout.Whole, row)}
		box.Style = diagram.Style{Tone: node.Tone, Shape: diagram.Square, Fill: diagram.Solid}
		switch r := &box.Rect; {
		case node.Stub == "":
		case node.Fill == diagram.Solid:
			box.Shape, r.W, r.H = node.Shape, leastMark, leastMark
		default:
			r.W = min(r.W, narrowestBox+1)
		}
		scene.Add(box)
	}
	return scene
}

func (ic *Icicle) cells(span layout.Span, width float32, keys []diagram.Key) []layout.Cell {
	least := span.Width() * narrowestBox / float64(max(width, 1))
	cells, wanted := ic.Cells(span, least), slices.Clone(ic.Notable)
	for _, key := range keys {
		if node, ok := ic.Find(key); ok && !slices.Contains(ic.Notable, node) {
			wanted = append(wanted, node)
		}
	}
	for _, node := range wanted {
		if cell := ic.Cell(node); cell.Width() < least && cell.To > span.From && cell.From < span.To {
			cells = append(cells, cell)
		}
	}
	return cells
}

func (ic *Icicle) describe(cell layout.Cell) IcicleNode {
	if cell.Merged == 0 {
		return ic.Describe(cell.Node)
	}
	return IcicleNode{Style: mergedStyle, Tip: words.Count(cell.Merged, ic.Noun) + ", each too narrow to draw"}
}

const mergedLabel = "too narrow"

var mergedStyle = diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Stroke: diagram.NoStroke}

// cellRect places a cell in rows of a size. It leaves a gap to its neighbours, if it can spare one.
func cellRect(cell layout.Cell, span layout.Span, row diagram.Size) diagram.Rect {
	x := func(at float64) float32 { return row.W * float32(min(max((at-span.From)/span.Width(), 0), 1)) }
	r := diagram.Rect{X: x(cell.From), Y: float32(cell.Row) * row.H, H: row.H - min(1, row.H/4)}
	r.W = max(x(cell.To)-r.X-1, narrowestBox-1)
	return r
}

func (ic *Icicle) draw(span layout.Span, row diagram.Size, medium Medium, keys []diagram.Key) *diagram.Scene {
	scene, legend := &diagram.Scene{Title: ic.Title, Subtitle: ic.Subtitle}, Legend(slices.Clip(ic.Legend))
	for _, cell := range ic.cells(span, row.W, keys) {
		node := ic.describe(cell)
		if cell.Merged > 0 {
			legend.Use(mergedLabel, mergedStyle, false)
		}
		box := diagram.Box{Key: node.Key, Style: node.Style, Tip: node.Tip, Rect: cellRect(cell, span, row)}
		if node.Stub == "" {
			node.label(&box, medium)
			scene.Boxes = node.rules(append(scene.Boxes, box), box.Rect)
		} else {
			scene.Add(node.stub(box, medium)...)
		}
	}
	if medium == Screen { // a legend that came and went would resize the picture as it is zoomed
		legend.Use(mergedLabel, mergedStyle, false)
	}
	scene.Legend = legend
	return scene
}

// rules appends the lines over a box, as far as they are long enough to see.
func (n *IcicleNode) rules(boxes []diagram.Box, over diagram.Rect) []diagram.Box {
	r := diagram.Rect{X: over.X, Y: over.Y - 1}
	for _, rule := range n.Rules {
		if r.W, r.H = over.W*rule.Share, 1.5; rule.Stroke == diagram.Thick {
			r.H = 3
		}
		if r.W >= 1 {
			boxes = append(boxes, diagram.Box{Rect: r, Style: diagram.Style{Tone: rule.Tone, Shape: diagram.Square, Fill: diagram.Solid}})
			r.X += r.W
		}
	}
	return boxes
}

// name returns the longest name that fits. If none does, the screen shows the start of the shortest.
func (n *IcicleNode) name(columns int, medium Medium) diagram.Line {
	const leastCut = 4
	for i, name := range n.Names {
		line := diagram.Text(name, diagram.Plain)
		if line.Len() <= columns || medium == Screen && columns >= leastCut && i == len(n.Names)-1 {
			return line.Clip(columns)
		}
	}
	return nil
}

func (n *IcicleNode) label(box *diagram.Box, medium Medium) {
	columns := int((box.Rect.W - 4) / diagram.CharWidth)
	name, detail := n.name(columns, medium), diagram.Text(n.Detail, diagram.Routine)
	if name == nil {
		return
	}
	box.Lines = []diagram.Line{name}
	if box.Rect.H >= icicleTallRow-1 && detail.Len() <= columns {
		box.Lines = append(box.Lines, detail)
	}
	// Centred text may use the padding.
	box.Centered = diagram.Measure(box.Lines...).W > box.Rect.W
}

// stubIndent, with the padding, clears a stub's mark.
const stubIndent = " "

func (n *IcicleNode) stubName(slot diagram.Rect, medium Medium) diagram.Line {
	return n.name(int((slot.W-2*diagram.PaddingX)/diagram.CharWidth)-len(stubIndent), medium)
}

// stub returns a mark at the left of a box, and the name that follows it where there is room.
func (n *IcicleNode) stub(slot diagram.Box, medium Medium) []diagram.Box {
	mark := slot
	mark.Rect.W, mark.Rect.H = min(max(slot.Rect.W, narrowestBox+1), stubSide), stubSide
	if n.Fill == diagram.Solid {
		mark.Rect.W = max(mark.Rect.W, leastMark)
		mark.Rect.H = mark.Rect.W
	}
	if mark.Rect.W >= diagram.CharWidth+2 {
		mark.Lines, mark.Centered = []diagram.Line{diagram.Text(n.Stub, n.Tone)}, true
	}
	name := n.stubName(slot.Rect, medium)
	if name == nil {
		return []diagram.Box{mark}
	}
	slot.Shape, slot.Lines = diagram.Bare, []diagram.Line{diagram.Text(stubIndent+name.String(), n.Tone)}
	if detail := diagram.Text(stubIndent+n.Detail, diagram.Routine); slot.Rect.H >= icicleTallRow-1 && diagram.Measure(detail).W <= slot.Rect.W {
		slot.Lines = append(slot.Lines, detail)
	}
	size := diagram.Measure(slot.Lines...)
	slot.Rect.W, slot.Rect.H = size.W, min(slot.Rect.H, size.H)
	mark.Key, mark.Tip, mark.Rect.Y = "", "", slot.Rect.Y+(min(slot.Rect.H, diagram.Measure(name).H)-stubSide)/2
	return []diagram.Box{mark, slot}
}
