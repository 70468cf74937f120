package diagram

import "testing"

func TestHitTesting(t *testing.T) {
	s := &Scene{Boxes: []Box{
		{Key: "box", Rect: Rect{10, 10, 40, 20}, Fold: Folded},
		{Rect: Rect{10, 10, 10, 10}},
		{Key: "group", Rect: Rect{0, 0, 52, 100}, Backdrop: true},
	}}
	for p, want := range map[Point]int{{15, 15}: 0, {5, 50}: 2, {90, 50}: NoBox} {
		if got := s.BoxAt(p); got != want {
			t.Errorf("BoxAt(%v) = %d, want %d", p, got, want)
		}
	}
	if s.HandleAt(Point{54, 20}, 1) != 0 || s.HandleAt(Point{54, 20}, 0.1) != NoBox {
		t.Error("the handle should be hit only at a zoom that draws it")
	}
	if s.Find("group") != 2 || s.Find("") != NoBox {
		t.Error("Find should find keys, and never decoration")
	}
	if got, want := s.Bounds(), (Rect{0, 0, 56, 100}); got != want {
		t.Errorf("Bounds() = %v, want %v with the handle", got, want)
	}
}

func TestWalk(t *testing.T) {
	s := gallery()
	for _, c := range []struct {
		from      int
		direction Point
		want      int
	}{{1, Point{X: -1}, 0}, {1, Point{Y: 1}, 2}, {2, Point{Y: -1}, 1}, {2, Point{X: 1}, 10}, {0, Point{X: -1}, NoBox}} {
		if got := s.Walk(c.from, c.direction); got != c.want {
			t.Errorf("Walk(%d, %v) = %d, want %d", c.from, c.direction, got, c.want)
		}
	}
}
