package layout

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIcicleMergesNarrowSiblingsUntilZoomedIn(t *testing.T) {
	// Of 64 in all: a child of 32 with a child of 16, three of 1 of which the first has a child, and one of 8.
	tree := NewIcicle([]WeightedNode{{-1, 21}, {0, 16}, {1, 16}, {0, 0}, {3, 1}, {0, 1}, {0, 1}, {0, 8}})
	span := func(from, to float64) Span { return Span{from / 64, to / 64} }
	want := []Cell{{Whole, 0, 0, 0}, {span(0, 32), 1, 1, 0}, {span(32, 35), 3, 1, 3}, {span(35, 43), 7, 1, 0}, {span(0, 16), 2, 2, 0}}
	if got := tree.Cells(Whole, 2.0/64); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	want = []Cell{{Whole, 0, 0, 0}, {span(32, 33), 3, 1, 0}, {span(32, 33), 4, 2, 0}}
	if got := tree.Cells(span(32, 33), 0.001); !slices.Equal(got, want) {
		t.Errorf("zoomed in, got %v, want %v", got, want)
	}
	if tree.Rows() != 3 || tree.Beside(2, 1) != 4 || tree.Beside(2, -1) != 2 {
		t.Errorf("%d rows, and %d is right of 2", tree.Rows(), tree.Beside(2, 1))
	}
}

func BenchmarkIcicleCellsOfAMillionNodes(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	nodes := []WeightedNode{{Parent: -1}}
	for i := 1; i < 1_000_000; i++ {
		nodes = append(nodes, WeightedNode{Parent: i/2 + random.IntN(i-i/2), Self: 1})
	}
	tree := NewIcicle(nodes)
	for b.Loop() {
		tree.Cells(Whole, 1.0/1400)
	}
}
