package canvas

import (
	"image"
	"image/draw"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of the head, in points.
const (
	headLine    = 22
	headInset   = 8
	stripRow    = 7
	stripLeast  = 22
	stripMost   = 48
	stripMargin = 4
)

// Step is one box on the way from a tree's root.
type Step struct {
	Key diagram.Key
	// Short stands in for Name where room is scarce.
	Name, Short string
}

// head is what lies above the picture and tells where you are: a title or a path, and any strip.
type head struct {
	// strip shows all of the tree that the picture shows a part of, in place of the minimap.
	strip  *figures.Icicle
	hidden bool
	// scene is nil until the head is next needed.
	scene *diagram.Scene
	// selected is the key that scene was made for.
	selected diagram.Key
}

// SetStrip puts an icicle above the picture, until the next ShowScene. Its keys are the picture's, and a click on it
// calls OnSelect even for one that the picture lacks.
func (c *Canvas) SetStrip(strip *figures.Icicle) {
	c.head.strip, c.head.scene = strip, nil
	c.Refresh()
}

func (c *Canvas) stripRect() diagram.Rect {
	if c.head.strip == nil || c.head.hidden {
		return diagram.Rect{}
	}
	height := min(max(float32(c.head.strip.Rows()*stripRow), stripLeast), stripMost)
	return diagram.Rect{X: headInset, Y: headLine + 1, W: c.area.W - 2*headInset, H: height}
}

func (c *Canvas) headHeight() float32 {
	switch strip := c.stripRect(); {
	case c.blank() || c.scene.Title == "":
		return 0
	case strip.H > 0:
		return strip.Bottom() + stripMargin
	}
	return headLine
}

func (c *Canvas) headScene() *diagram.Scene {
	h := &c.head
	if h.scene != nil && h.selected == c.selected {
		return h.scene
	}
	h.scene, h.selected = &diagram.Scene{}, c.selected
	var path []Step
	if c.Path != nil {
		path = c.Path(c.selected)
	}
	columns := int((c.area.W - 2*headInset) / diagram.CharWidth)
	if len(path) > 0 {
		h.scene.Boxes = pathBoxes(path, columns)
	} else {
		h.scene.Boxes = []diagram.Box{titleBox(c.scene, columns)}
	}
	if r := c.stripRect(); r.H > 0 {
		for _, box := range h.strip.Strip(diagram.Size{W: r.W, H: r.H}, c.wantedKeys()...).Boxes {
			box.Rect.X, box.Rect.Y = box.Rect.X+r.X, box.Rect.Y+r.Y
			h.scene.Boxes = append(h.scene.Boxes, box)
		}
	}
	return h.scene
}

// wantedKeys returns the boxes that an icicle must draw however narrow they are.
func (c *Canvas) wantedKeys() []diagram.Key {
	keys := slices.Sorted(maps.Keys(c.marked))
	if !c.marked[c.selected] {
		keys = append(keys, c.selected)
	}
	return keys
}

func headText(column int, line diagram.Line) diagram.Box {
	return diagram.CenteredLabel(diagram.Rect{X: headInset + float32(column)*diagram.CharWidth, W: line.Width(), H: headLine}, line)
}

func titleBox(scene *diagram.Scene, columns int) diagram.Box {
	box := headText(0, diagram.Line{{Text: words.Fit(scene.Title, columns), Bold: true}})
	box.Tip = strings.TrimSpace(scene.Title + "\n" + scene.Subtitle)
	return box
}

// pathBoxes writes a path on one line. Where it is too long, the steps between its ends go by their short names, then
// the ends do, and then those nearest the root give way to an ellipsis, which leads to the last of them.
func pathBoxes(path []Step, columns int) []diagram.Box {
	const between = " › "
	texts, last := make([]string, len(path)), len(path)-1
	tooLong := func() bool { return diagram.Text(strings.Join(texts, between), diagram.Plain).Len() > columns }
	for i, step := range path {
		texts[i] = step.Name
	}
	for i := 1; i < last && tooLong(); i++ {
		texts[i] = path[i].Short
	}
	if tooLong() {
		texts[last] = path[last].Short
	}
	if tooLong() && last > 0 && len(path[0].Name) > columns/3 {
		texts[0] = path[0].Short
	}
	path = slices.Clone(path)
	for tooLong() && len(path) > 2 && (texts[1] != "…" || len(path) > 3) {
		if texts[1] == "…" {
			path[2].Name = path[1].Name + between + path[2].Name
			path, texts = slices.Delete(path, 1, 2), slices.Delete(texts, 1, 2)
		}
		texts[1] = "…"
	}
	var boxes []diagram.Box
	column := 0
	for i, step := range path {
		span := diagram.Span{Text: texts[i], Tone: diagram.Accent}
		if i == len(path)-1 {
			span.Tone, span.Bold = diagram.Plain, true
		}
		box := headText(column, diagram.Line{span})
		box.Key, box.Tip = step.Key, step.Name
		boxes, column = append(boxes, box), column+box.Lines[0].Len()
		if i < len(path)-1 {
			separator := headText(column, diagram.Text(between, diagram.Routine))
			boxes, column = append(boxes, separator), column+separator.Lines[0].Len()
		}
	}
	return boxes
}

// headBox returns the box of the head at a point that lies above the picture, or nil. In the strip, that is the
// nearest one, since many are too thin to hit.
func (c *Canvas) headBox(at diagram.Point) *diagram.Box {
	at.Y += c.headHeight()
	scene := c.headScene()
	if i := scene.BoxAt(at); i != diagram.NoBox && (at.Y < headLine || scene.Boxes[i].Key != "") {
		return &scene.Boxes[i]
	}
	var nearest *diagram.Box
	least := c.area.W
	for i := range scene.Boxes {
		box := &scene.Boxes[i]
		r := box.Rect
		distance := 4*max(0, r.X-at.X, at.X-r.Right()) + max(0, r.Y-at.Y, at.Y-r.Bottom())
		if at.Y >= headLine && r.Y >= headLine && box.Key != "" && distance < least {
			nearest, least = box, distance
		}
	}
	return nearest
}

// followHead goes to the step of the path, or the box of the strip, that is under the pointer.
func (c *Canvas) followHead(at diagram.Point) {
	box := c.headBox(at)
	if box == nil || box.Key == "" || box.Key == c.selected {
		return
	}
	key := box.Key
	c.framing = nil
	if c.icicle.Icicle != nil && c.icicle.span.Width() < 1 {
		c.zoomToBox(key)
	}
	c.notify(c.OnSelect, key)
}

func (c *Canvas) paintHead(img *image.RGBA, painter *diagram.Painter, frame diagram.Frame) {
	scene, palette := c.headScene(), frame.Palette
	painter.Paint(img, scene, frame)
	rule := img.Rect
	rule.Min.Y = rule.Max.Y - max(1, int(frame.Scale))
	draw.Draw(img, rule, image.NewUniform(palette.Wash(diagram.Routine, 0.3)), image.Point{}, draw.Src)
	strip := c.stripRect()
	if strip.H == 0 {
		return
	}
	window, back := c.stripWindow(strip), palette.Background
	veil := image.NewUniform(diagram.Translucent(back, 0x88))
	all, inView := toPixels(strip, frame), toPixels(window.Grow(1), frame)
	draw.Draw(img, image.Rect(0, all.Min.Y, inView.Min.X, all.Max.Y), veil, image.Point{}, draw.Over)
	draw.Draw(img, image.Rect(inView.Max.X, all.Min.Y, img.Rect.Max.X, all.Max.Y), veil, image.Point{}, draw.Over)
	drawBorder(img, inView, max(1, int(frame.Scale+0.5)), palette.Color(diagram.Plain))
	var ringed diagram.Scene
	for _, box := range scene.Boxes {
		if box.Rect.Y >= headLine && box.Key != "" && (box.Key == c.selected || c.marked[box.Key]) {
			ringed.Boxes = append(ringed.Boxes, box)
		}
	}
	frame.Selected, frame.Marked = c.selected, c.marked
	painter.Paint(img, &ringed, frame)
}

// stripWindow returns the part of the strip that is in view. The rows of an indented tree run along it in order.
func (c *Canvas) stripWindow(strip diagram.Rect) diagram.Rect {
	visible, from, to := c.view.Visible(c.area), -1.0, 1.0
	for i := range c.scene.Boxes {
		box := &c.scene.Boxes[i]
		node, ok := c.head.strip.Find(box.Key)
		if !ok || box.Rect.Bottom() < visible.Y {
			continue
		}
		start := c.head.strip.Cell(node).From
		if from < 0 {
			from = start
		}
		if box.Rect.Y > visible.Bottom() {
			to = start
			break
		}
	}
	from = max(from, 0)
	strip.X, strip.W = strip.X+strip.W*float32(from), max(strip.W*float32(to-from), stripMargin)
	return strip
}
