package diagram

// Point is a place in a Scene.
type Point struct{ X, Y float32 }

// Size is a width and a height.
type Size struct{ W, H float32 }

// Rect is a rectangle by its top left corner and its size.
type Rect struct{ X, Y, W, H float32 }

// Right returns the x of the right side.
func (r Rect) Right() float32 { return r.X + r.W }

// Bottom returns the y of the lower side.
func (r Rect) Bottom() float32 { return r.Y + r.H }

// Center returns the middle.
func (r Rect) Center() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }
