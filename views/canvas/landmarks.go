package canvas

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

const (
	// landmarkZoom is the zoom below which the picture's own text can't be read.
	landmarkZoom   = 0.55
	mostLandmarks  = 16
	landmarkLength = 36
	landmarkHeight = diagram.LineHeight + 2
	landmarkGap    = 14
)

// landmarks names some boxes of a picture that is zoomed far out.
type landmarks struct {
	// order holds the boxes that have text, the most telling first. It is nil until it is needed.
	order []int
	// labels is what was last painted, in the points of the area, and boxes says what each of them names.
	labels diagram.Scene
	boxes  []int
}

// rankBoxes puts the boxes that ask to be landmarks and the subject first, then trouble, then groups, and then the boxes with the most edges.
func rankBoxes(scene *diagram.Scene) []int {
	const subject, trouble, group = 3 << 20, 2 << 20, 1 << 20
	order, ranks := []int{}, make([]int, len(scene.Boxes))
	for i := range scene.Edges {
		if edge := &scene.Edges[i]; edge.From != diagram.NoBox && edge.To != diagram.NoBox {
			ranks[edge.From]++
			ranks[edge.To]++
		}
	}
	for i := range scene.Boxes {
		box := &scene.Boxes[i]
		switch {
		case len(box.Lines) == 0 || box.Key == "" && !box.Backdrop:
			continue
		case box.Landmark > 0:
			ranks[i] += subject * int(box.Landmark)
		case box.Tone == diagram.Accent && box.Stroke == diagram.Thick:
			ranks[i] += subject
		case box.Tone == diagram.Trouble && box.Shape != diagram.Pill:
			ranks[i] += trouble
		case box.Backdrop:
			ranks[i] += group
		}
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[b], ranks[a]) })
	return order
}

// placeLandmarks labels the selected box, the marked ones and then the others by rank, as far as the labels keep apart.
func (c *Canvas) placeLandmarks() *diagram.Scene {
	l := &c.landmarks
	l.labels.Boxes, l.labels.Edges, l.boxes = l.labels.Boxes[:0], l.labels.Edges[:0], l.boxes[:0]
	if c.view.Zoom >= landmarkZoom {
		return &l.labels
	}
	if l.order == nil {
		l.order = rankBoxes(c.scene)
	}
	if c.placeCallouts() {
		return &l.labels
	}
	visible := c.view.Visible(c.area)
	crowded := func(r diagram.Rect) bool {
		return slices.ContainsFunc(l.labels.Boxes, func(other diagram.Box) bool { return other.Rect.Overlaps(r.Grow(landmarkGap)) })
	}
	try := func(i int) {
		box := &c.scene.Boxes[i]
		if len(l.boxes) == mostLandmarks || len(box.Lines) == 0 || !box.Rect.Overlaps(visible) {
			return
		}
		shown := c.view.Project(box.Rect)
		r := diagram.Rect{X: shown.X, Y: min(max(shown.Y+(min(shown.H, landmarkHeight)-landmarkHeight)/2, 0), c.area.H-landmarkHeight), H: landmarkHeight}
		if c.indented {
			r.X = shown.Right() + 4
		}
		if crowded(r) {
			return
		}
		line := diagram.Text(words.Fit(landmarkText(box), landmarkLength), diagram.Plain)
		r.W = diagram.Measure(line).W - diagram.PaddingX
		if r.X = max(min(r.X, c.area.W-r.W), 0); line.Len() > 0 && !crowded(r) {
			l.add(i, box, line, r)
		}
	}
	if c.current != diagram.NoBox {
		try(c.current)
	}
	for _, i := range l.order {
		if len(c.marked) > 0 && c.marked[c.scene.Boxes[i].Key] {
			try(i)
		}
	}
	for _, i := range l.order {
		try(i)
	}
	return &l.labels
}

func (l *landmarks) add(i int, box *diagram.Box, line diagram.Line, r diagram.Rect) {
	style := diagram.Style{Tone: box.Tone, Stroke: box.Stroke, Shape: diagram.Square, Fill: diagram.Hollow}
	if box.Landmark > 0 && box.Fill == diagram.Solid {
		style.Fill = diagram.Solid
	}
	l.labels.Boxes = append(l.labels.Boxes, diagram.Box{Key: box.Key, Rect: r, Style: style, Lines: []diagram.Line{line}, Centered: true})
	l.boxes = append(l.boxes, i)
}

// placeCallouts names the boxes that ask for it in the margins of a narrow picture, where they hide none of it: groups
// on the left and the others on the right, as far as there is room. It reports whether the picture suits that.
func (c *Canvas) placeCallouts() bool {
	const leastMargin, leader = 150, 10
	l, picture := &c.landmarks, c.view.Project(c.bounds)
	rooms := map[bool]float32{true: picture.X - leader, false: c.area.W - picture.Right() - leader}
	if len(l.order) == 0 || c.scene.Boxes[l.order[0]].Landmark == 0 || min(rooms[true], rooms[false]) < leastMargin {
		return false
	}
	try := func(i int) {
		box := &c.scene.Boxes[i]
		shown := c.view.Project(box.Rect)
		y := shown.Center().Y
		if box.Backdrop {
			y = shown.Y
		}
		if y < 0 || y > c.area.H || slices.Contains(l.boxes, i) {
			return
		}
		for _, left := range []bool{box.Backdrop, !box.Backdrop} {
			line := diagram.Text(words.Fit(landmarkText(box), int((rooms[left]-diagram.PaddingX)/diagram.CharWidth)), diagram.Plain)
			r := diagram.Rect{X: picture.Right() + leader, W: diagram.Measure(line).W - diagram.PaddingX, H: landmarkHeight}
			from, to := diagram.Point{X: shown.Right(), Y: y}, diagram.Point{X: r.X}
			if left {
				from.X, to.X, r.X = shown.X, picture.X-leader, picture.X-leader-r.W
			}
			for _, shift := range []float32{0, -0.5, 0.5, -1, 1} {
				to.Y = y + shift*(landmarkHeight+2)
				r.Y = to.Y - landmarkHeight/2
				if !slices.ContainsFunc(l.labels.Boxes, func(other diagram.Box) bool { return other.Rect.Overlaps(r.Grow(1)) }) {
					l.add(i, box, line, r)
					points := []diagram.Point{from, to}
					l.labels.Edges = append(l.labels.Edges, diagram.Edge{From: diagram.NoBox, To: diagram.NoBox, Points: points, Tone: box.Tone, Stroke: diagram.Dotted})
					return
				}
			}
		}
	}
	if c.current != diagram.NoBox && len(c.scene.Boxes[c.current].Lines) > 0 {
		try(c.current)
	}
	for _, marked := range []bool{true, false} {
		for _, i := range l.order {
			if box := &c.scene.Boxes[i]; marked && c.marked[box.Key] || !marked && box.Landmark > 0 {
				try(i)
			}
		}
	}
	return true
}

// landmarkText returns a box's first line, as far as its name if that is in bold.
func landmarkText(box *diagram.Box) string {
	line := box.Lines[0]
	if name := slices.IndexFunc(line, func(span diagram.Span) bool { return span.Bold }); name >= 0 {
		line = line[:name+1]
	}
	return strings.TrimSpace(line.String())
}

// boxAt returns the box that is at a point of the area, or whose landmark is.
func (c *Canvas) boxAt(at diagram.Point) int {
	if label := c.landmarks.labels.BoxAt(at); label != diagram.NoBox {
		return c.landmarks.boxes[label]
	}
	return c.scene.BoxAt(c.view.ToScene(at))
}
