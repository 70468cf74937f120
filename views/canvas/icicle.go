package canvas

import (
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
)

const (
	icicleMargin = 8
	// leastSpan lets one sample in a million fill a good part of the width.
	leastSpan = 1e-6
	// sameSpan allows for rounding.
	sameSpan = 1e-9
)

// icicleView is the state of a Canvas that shows an icicle. Zooming stretches that sideways, so its Scene is drawn
// afresh for each span, and is always shown at 100%.
type icicleView struct {
	*figures.Icicle
	span layout.Span
}

// ShowIcicle puts up an icicle across the whole width, with nothing selected or marked. A double click or Enter zooms
// to a box, and then out again, in place of OnActivate.
func (c *Canvas) ShowIcicle(icicle *figures.Icicle) {
	c.ShowScene(nil, "")
	c.icicle, c.framing = icicleView{Icicle: icicle}, nil
	c.view = diagram.Viewport{Origin: diagram.Point{X: -icicleMargin, Y: -icicleMargin}, Zoom: 1}
	c.showSpan(layout.Whole)
	c.Refresh()
}

// UpdateIcicle replaces the icicle with one of the same layout, and keeps the zoom and the selection.
func (c *Canvas) UpdateIcicle(icicle *figures.Icicle) {
	c.icicle.Icicle = icicle
	c.showSpan(c.icicle.span)
	c.Refresh()
}

// Magnify selects a box of the icicle, and shows as much around it as leaves room for its name.
func (c *Canvas) Magnify(key diagram.Key) {
	const leastShare = 0.16
	if node, ok := c.icicle.Find(key); ok {
		cell := c.icicle.Cell(node)
		width := min(cell.Width()/leastShare, 1)
		c.showSpan(layout.Span{From: (cell.From + cell.To - width) / 2, To: (cell.From + cell.To + width) / 2})
	}
	c.Select(key)
	if r, ok := c.rectOf(key); ok && c.sized() && r.Bottom() > c.view.Origin.Y+c.area.H*3/4 { // what lies below it matters too
		c.centerRow(r)
		c.Refresh()
	}
}

func (c *Canvas) centerRow(r diagram.Rect) {
	c.view.Origin.Y = max(min(r.Center().Y-c.area.H/2, c.bounds.Bottom()+icicleMargin-c.area.H), -icicleMargin)
}

func (c *Canvas) icicleSize() diagram.Size {
	return diagram.Size{W: max(c.area.W-2*icicleMargin, 1), H: c.area.H - 2*icicleMargin}
}

// showSpan draws a span, shifted to lie within the whole.
func (c *Canvas) showSpan(span layout.Span) {
	width := min(max(span.Width(), leastSpan), 1)
	from := min(max(span.From, 0), 1-width)
	c.icicle.span = layout.Span{From: from, To: from + width}
	c.setScene(c.icicle.Scene(c.icicle.span, c.icicleSize(), c.wantedKeys()...))
	c.view.Origin.Y = max(min(c.view.Origin.Y, c.bounds.Bottom()+icicleMargin-c.area.H), -icicleMargin)
}

// panIcicle follows a view that the user has moved.
func (c *Canvas) panIcicle(view diagram.Viewport) {
	span := c.icicle.span
	by := span.Width() * float64((view.Origin.X-c.view.Origin.X)/c.icicleSize().W)
	c.view.Origin.Y = view.Origin.Y
	c.showSpan(layout.Span{From: span.From + by, To: span.To + by})
}

// stretchIcicle widens the boxes by a factor, and leaves what is at x where it is.
func (c *Canvas) stretchIcicle(x, factor float32) {
	span, share := c.icicle.span, float64((x-icicleMargin)/c.icicleSize().W)
	width := max(span.Width()/float64(factor), leastSpan)
	from := span.From + share*(span.Width()-width)
	c.showSpan(layout.Span{From: from, To: from + width})
}

func (c *Canvas) zoomToBox(key diagram.Key) {
	node, ok := c.icicle.Find(key)
	if !ok {
		return
	}
	span := c.icicle.Cell(node).Span
	if now := c.icicle.span; max(span.From-now.From, now.From-span.From, span.To-now.To, now.To-span.To) < sameSpan {
		span = layout.Whole
	}
	c.showSpan(span)
	c.Refresh()
}

// revealInIcicle draws the selected box, however narrow, and pans to it if it is out of view.
func (c *Canvas) revealInIcicle() {
	span := c.icicle.span
	node, ok := c.icicle.Find(c.selected)
	if cell := c.icicle.Cell(node); ok && (cell.To <= span.From+sameSpan || cell.From >= span.To-sameSpan) {
		width := max(span.Width(), cell.Width())
		span = layout.Span{From: (cell.From + cell.To - width) / 2, To: (cell.From + cell.To + width) / 2}
	}
	c.showSpan(span)
	if r, ok := c.rectOf(c.selected); ok && c.sized() {
		top := min(max(c.view.Origin.Y, r.Bottom()+icicleMargin-c.area.H), r.Y-icicleMargin)
		if max(top-c.view.Origin.Y, c.view.Origin.Y-top) > 2*r.H { // a box that is far away comes to the middle
			c.centerRow(r)
		} else {
			c.view.Origin.Y = top
		}
	}
}

// walkIcicle goes up to the parent, down to the widest child, or along the row.
func (c *Canvas) walkIcicle(direction diagram.Point) {
	node, ok := c.icicle.Find(c.selected)
	switch {
	case !ok:
		node = 0
	case direction.X != 0:
		node = c.icicle.Beside(node, int(direction.X))
	case direction.Y < 0:
		node = max(c.icicle.Parent(node), 0)
	case direction.Y > 0:
		widest := -1.0
		for child := range c.icicle.Children(node) {
			if width := c.icicle.Cell(child).Width(); width > widest+sameSpan {
				node, widest = child, width
			}
		}
	}
	c.Select(c.icicle.Describe(node).Key)
	c.pick(c.current)
}
