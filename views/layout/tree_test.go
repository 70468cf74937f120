package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/views/diagram"
)

var testGap = diagram.Size{W: 30, H: 6}

// treeShapes pick the parent of node i.
var treeShapes = map[string]func(r *rand.Rand, i int) int{
	"bushy":  func(r *rand.Rand, i int) int { return r.IntN(i) },
	"deep":   func(r *rand.Rand, i int) int { return max(0, i-1-r.IntN(4)) },
	"star":   func(*rand.Rand, int) int { return 0 },
	"binary": func(_ *rand.Rand, i int) int { return (i - 1) / 2 },
	// A spine with a leaf at every level is quadratic for a layout that copies or walks whole contours.
	"comb": func(_ *rand.Rand, i int) int { return (i - 1) &^ 1 },
}

func randomTree(shape string, n int, seed uint64) []TreeNode {
	r := rand.New(rand.NewPCG(seed, 0))
	nodes := make([]TreeNode, n)
	for i := range nodes {
		nodes[i] = TreeNode{Size: diagram.Size{W: 20 + 200*r.Float32(), H: 10 + 90*r.Float32()}, Parent: -1}
		if i > 0 {
			nodes[i].Parent = treeShapes[shape](r, i)
		}
	}
	return nodes
}

func TestTreeTucksALeafBesideItsSiblingsChildren(t *testing.T) {
	size := diagram.Size{W: 50, H: 20}
	nodes := []TreeNode{{size, -1}, {diagram.Size{W: 80, H: 20}, 0}, {size, 0}, {size, 1}, {size, 1}, {size, 1}}
	want := []diagram.Rect{
		{X: 0, Y: 45, W: 50, H: 20},
		{X: 60, Y: 30, W: 80, H: 20}, {X: 60, Y: 60, W: 50, H: 20},
		{X: 150, Y: 0, W: 50, H: 20}, {X: 150, Y: 30, W: 50, H: 20}, {X: 150, Y: 60, W: 50, H: 20},
	}
	if diff := cmp.Diff(want, Tree(nodes, diagram.Size{W: 10, H: 10})); diff != "" {
		t.Error(diff)
	}
}

func TestTreeOfNothing(t *testing.T) {
	if rects := Tree(nil, testGap); len(rects) != 0 {
		t.Errorf("got %v", rects)
	}
}

func TestTreeIsTidy(t *testing.T) {
	for shape := range treeShapes {
		t.Run(shape, func(t *testing.T) {
			for n := 1; n <= 200 && !t.Failed(); n++ {
				nodes := randomTree(shape, n, uint64(n))
				checkTidy(t, nodes, Tree(nodes, testGap))
			}
		})
	}
}

// checkTidy walks the tree level by level, which meets each column's boxes from top to bottom.
func checkTidy(t *testing.T, nodes []TreeNode, rects []diagram.Rect) {
	t.Helper()
	const slack = 0.01
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < slack }
	children := make([][]int, len(nodes))
	for i, node := range nodes[1:] {
		children[node.Parent] = append(children[node.Parent], i+1)
	}
	left, top := float32(0), rects[0].Y
	for column := []int{0}; len(column) > 0; {
		var next []int
		right := left
		for row, i := range column {
			r := rects[i]
			if !near(r.X, left) || r.W != nodes[i].Size.W || r.H != nodes[i].Size.H {
				t.Errorf("%d nodes: node %d is %v, want size %v at x %g", len(nodes), i, r, nodes[i].Size, left)
			}
			if row > 0 && r.Y < rects[column[row-1]].Bottom()+testGap.H-slack {
				t.Errorf("%d nodes: node %d is not clear of node %d", len(nodes), i, column[row-1])
			}
			if c := children[i]; len(c) > 0 && !near(r.Center().Y, (rects[c[0]].Center().Y+rects[c[len(c)-1]].Center().Y)/2) {
				t.Errorf("%d nodes: node %d is not centred on its children", len(nodes), i)
			}
			right, top = max(right, r.Right()), min(top, r.Y)
			next = append(next, children[i]...)
		}
		column, left = next, right+testGap.W
	}
	if !near(top, 0) {
		t.Errorf("%d nodes: the top is at %g", len(nodes), top)
	}
}

// BenchmarkTree shows that the time for a node doesn't grow with the tree.
func BenchmarkTree(b *testing.B) {
	for _, shape := range []string{"bushy", "deep", "comb"} {
		for _, n := range []int{1_000, 10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", shape, n), func(b *testing.B) {
				nodes := randomTree(shape, n, 1)
				for b.Loop() {
					Tree(nodes, testGap)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/node")
			})
		}
	}
}
