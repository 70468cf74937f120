package layout

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
)

// drawing is the part of Graphviz's json0 output that holds geometry. Its y grows upwards.
type drawing struct {
	Bounds string `json:"bb"`
	// Nodes come in the order in which they were declared; edges don't.
	Nodes []struct {
		Pos string `json:"pos"`
	} `json:"objects"`
	Edges []struct {
		ID  int    `json:"id,string"`
		Pos string `json:"pos"`
	} `json:"edges"`
}

// readGeometry turns the json0 of dotText(g) into a Result.
func readGeometry(reply []byte, g Graph) (Result, error) {
	var d drawing
	if err := json.Unmarshal(reply, &d); err != nil {
		return Result{}, err
	}
	if len(d.Nodes) != len(g.Nodes) || len(d.Edges) != len(g.Edges) {
		return Result{}, fmt.Errorf("it has %d of %d nodes and %d of %d edges",
			len(d.Nodes), len(g.Nodes), len(d.Edges), len(g.Edges))
	}
	var f frame
	if _, err := fmt.Sscanf(d.Bounds, "%g,%g,%g,%g", &f.left, new(float32), new(float32), &f.top); err != nil {
		return Result{}, fmt.Errorf("bounds %q: %w", d.Bounds, err)
	}
	result := Result{Nodes: make([]diagram.Rect, len(g.Nodes)), Edges: make([]Route, len(g.Edges))}
	for i, size := range g.Nodes {
		center, err := f.point(d.Nodes[i].Pos)
		if err != nil {
			return Result{}, fmt.Errorf("node %d: %w", i, err)
		}
		result.Nodes[i] = diagram.Rect{X: center.X - size.W/2, Y: center.Y - size.H/2, W: size.W, H: size.H}
	}
	for _, edge := range d.Edges {
		if edge.ID < 0 || edge.ID >= len(g.Edges) {
			return Result{}, fmt.Errorf("it has an unknown edge %d", edge.ID)
		}
		var err error
		if edge.Pos == "" {
			ends := g.Edges[edge.ID]
			result.Edges[edge.ID] = straightRoute(result.Nodes[ends.From], result.Nodes[ends.To])
		} else if result.Edges[edge.ID], err = f.route(edge.Pos); err != nil {
			return Result{}, fmt.Errorf("edge %d: %w", edge.ID, err)
		}
	}
	return result, nil
}

// frame is the top left corner of a drawing, in Graphviz's coordinates.
type frame struct{ left, top float32 }

func (f frame) point(text string) (diagram.Point, error) {
	var x, y float32
	if _, err := fmt.Sscanf(text, "%g,%g", &x, &y); err != nil {
		return diagram.Point{}, fmt.Errorf("point %q: %w", text, err)
	}
	return diagram.Point{X: x - f.left, Y: f.top - y}, nil
}

// route reads "e,TIP START C1 C2 END...", whose curve stops short to leave room for the arrowhead, and carries the
// curve on to the tip.
func (f frame) route(text string) (Route, error) {
	spline, hasTip := strings.CutPrefix(text, "e,")
	var points []diagram.Point
	for field := range strings.FieldsSeq(spline) {
		point, err := f.point(field)
		if err != nil {
			return Route{}, err
		}
		points = append(points, point)
	}
	if !hasTip || len(points)%3 != 2 {
		return Route{}, fmt.Errorf("%q is not a curve with an arrow", text)
	}
	tip, last := points[0], points[len(points)-1]
	return Route{Points: append(points[1:], last.Towards(tip, 1.0/3), last.Towards(tip, 2.0/3), tip), Curved: true}, nil
}

// straightRoute joins two boxes from outline to outline. It stands in for an edge that dot could not route.
func straightRoute(from, to diagram.Rect) Route {
	return Route{Points: []diagram.Point{outlineTowards(from, to.Center()), outlineTowards(to, from.Center())}}
}

func outlineTowards(r diagram.Rect, target diagram.Point) diagram.Point {
	center := r.Center()
	dx, dy := target.X-center.X, target.Y-center.Y
	return center.Towards(target, 1/max(2*max(dx, -dx)/r.W, 2*max(dy, -dy)/r.H, 1))
}
