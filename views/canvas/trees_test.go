package canvas

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
)

// numberedTree returns a full tree in depth-first order, in which each node weighs 1.
func numberedTree(fanOut, depth int) []layout.WeightedNode {
	var nodes []layout.WeightedNode
	var add func(parent, depth int)
	add = func(parent, depth int) {
		self := len(nodes)
		nodes = append(nodes, layout.WeightedNode{Parent: parent, Self: 1})
		for i := 0; i < fanOut && depth > 0; i++ {
			add(self, depth-1)
		}
	}
	add(-1, depth)
	return nodes
}

func numberKey(node int) diagram.Key { return diagram.Key(strconv.Itoa(node)) }

func numberedIcicle(nodes []layout.WeightedNode) *figures.Icicle {
	return &figures.Icicle{
		Icicle: layout.NewIcicle(nodes), Title: "numbers", Noun: "node",
		Describe: func(node int) figures.IcicleNode {
			return figures.IcicleNode{Key: numberKey(node), Names: []string{"node " + strconv.Itoa(node)}}
		},
		Find: func(key diagram.Key) (int, bool) { node, err := strconv.Atoi(string(key)); return node, err == nil },
	}
}

func indentedScene(nodes []layout.WeightedNode) *diagram.Scene {
	var tree figures.Tree
	for i, node := range nodes {
		line := diagram.Line{{Text: fmt.Sprint("node ", i), Bold: true}, {Text: strings.Repeat(".", i*37%85)}}
		tree.Add(node.Parent, diagram.Box{Key: numberKey(i), Lines: slices.Repeat([]diagram.Line{line}, 1+i%9/8)}, diagram.Edge{})
	}
	scene := tree.Indented()
	scene.Title = "numbers"
	return scene
}

func (c *Canvas) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		c.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

func TestADeepCallOpensAmongManyAndNoneIsCut(t *testing.T) {
	c, window, _ := openCanvas(t, 1, "")
	window.Resize(fyne.NewSize(750, 645))
	nodes := numberedTree(2, 8)
	for focus := 0; focus < len(nodes); focus += 17 {
		c.ShowScene(indentedScene(nodes), numberKey(focus))
		c.SetStrip(numberedIcicle(nodes))
		area, whole := diagram.Rect{W: c.area.W, H: c.area.H}, 0
		for _, box := range c.scene.Boxes {
			if r := c.view.Project(box.Rect); area.Contains(diagram.Point{X: r.X, Y: r.Y}) && area.Contains(diagram.Point{X: r.Right(), Y: r.Bottom()}) {
				whole++
			} else if r.Overlaps(area) {
				t.Errorf("around %d, %s is cut at %v", focus, box.Key, r)
			}
		}
		if whole < 26 || !c.inView(numberKey(focus)) {
			t.Errorf("around %d, %d boxes show at %v", focus, whole, c.view)
		}
	}
}

func TestRowsAreWalkedAndTheHeadLeadsSomewhere(t *testing.T) {
	c, _, events := openCanvas(t, 1, "")
	nodes := numberedTree(3, 4) // the root's children are 1, 41 and 81
	c.Path = func(key diagram.Key) []Step { return []Step{{Key: "0", Name: "root"}, {Key: key, Name: "here"}} }
	c.ShowScene(indentedScene(nodes), "0")
	c.SetStrip(numberedIcicle(nodes))
	c.Select("41")
	c.press(fyne.KeyUp, fyne.KeyLeft, fyne.KeyRight, fyne.KeyDown)
	strip := c.stripRect()
	window := c.stripWindow(strip)
	if at := strip.X + strip.W*39/121; window.X > at || window.Right() < at || window.W > strip.W/4 {
		t.Errorf("the strip %v has %v in view", strip, window)
	}
	c.clickAt(diagram.Point{X: headInset + 5, Y: headLine / 2})
	c.clickAt(diagram.Point{X: strip.X + strip.W*0.9, Y: strip.Y + stripRow*1.5})
	if want := []string{"select 40", "select 37", "select 38", "select 39", "select 0", "select 81"}; !slices.Equal(*events, want) {
		t.Errorf("got %q, want %q", *events, want)
	}
	if _, minimap := c.minimapRect(); minimap {
		t.Error("there is a minimap beside the strip")
	}
}

func TestALongPathKeepsItsEnds(t *testing.T) {
	var path []Step
	for _, name := range []string{"round", "readValue", "deserialize", "parse", "nextToken"} {
		path = append(path, Step{Key: diagram.Key(name), Name: "Work::" + name, Short: name})
	}
	for columns, want := range map[int]string{
		70: "Work::round › readValue › deserialize › Work::parse › Work::nextToken",
		40: "Work::round › … › parse › nextToken",
		10: "round › … › nextToken",
	} {
		got := ""
		for _, box := range pathBoxes(path, columns) {
			got += boxText(&box)
		}
		if got != want {
			t.Errorf("in %d columns: got %q, want %q", columns, got, want)
		}
	}
}

func TestAnIcicleFillsTheWidthAndZoomsToABox(t *testing.T) {
	c, window, events := openCanvas(t, 1, "")
	c.ShowIcicle(numberedIcicle(numberedTree(10, 4))) // the root's children are 1, 1112, …
	window.Resize(fyne.NewSize(900, 400))
	fills := func(key diagram.Key) bool { return c.shownAt(key).W > c.area.W-2*icicleMargin-2 }
	if !fills("0") || len(c.scene.Boxes) > 400 || c.scene.Find("4") != diagram.NoBox {
		t.Fatalf("the root is at %v, among %d boxes", c.shownAt("0"), len(c.scene.Boxes))
	}
	at := c.shownAt("1112").Center()
	at.Y += c.headHeight()
	c.clickAt(at)
	if c.clickAt(at); !fills("1112") || c.inView("1") && c.shownAt("1").W > 1 {
		t.Errorf("zoomed to %v", c.icicle.span)
	}
	if c.press(fyne.KeyReturn); c.icicle.span != layout.Whole {
		t.Errorf("zoomed back to %v", c.icicle.span)
	}
	c.press(fyne.KeyLeft, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyRight, fyne.KeyUp)
	if want := []string{"select 1112", "select 1", "select 2", "select 3", "select 4", "select 5", "select 3"}; !slices.Equal(*events, want) {
		t.Errorf("got %q, want %q", *events, want)
	}
}

func TestZoomedOutLandmarksAreReadableAndCanBeClicked(t *testing.T) {
	c, _, _ := openCanvas(t, 1, "")
	c.ShowScene(indentedScene(numberedTree(3, 4)), "0")
	if labels := c.placeLandmarks().Boxes; len(labels) > 0 {
		t.Errorf("%d landmarks over readable text", len(labels))
	}
	c.Select("60")
	c.Fit()
	labels := c.placeLandmarks().Boxes
	if len(labels) < 5 || boxText(&labels[0]) != "node 60" {
		t.Fatalf("landmarks: %v", labels)
	}
	second := labels[1]
	if c.clickAt(diagram.Point{X: second.Rect.Center().X, Y: second.Rect.Center().Y + c.headHeight()}); c.Selected() != second.Key {
		t.Errorf("a click on %s selected %s", second.Key, c.Selected())
	}
}

func BenchmarkPaintAnIcicleOfAMillionNodes(b *testing.B) {
	icicle, img := numberedIcicle(numberedTree(2, 19)), image.NewRGBA(image.Rect(0, 0, 1400, 800))
	var painter diagram.Painter
	for b.Loop() {
		diagram.Light.Clear(img)
		scene := icicle.Scene(layout.Whole, diagram.Size{W: 1400, H: 800})
		painter.Paint(img, scene, diagram.Frame{Viewport: diagram.Viewport{Zoom: 1}, Scale: 1, Palette: diagram.Light})
	}
}
