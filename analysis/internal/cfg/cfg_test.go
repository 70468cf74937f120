package cfg

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A block dominates just those that the start no longer reaches without it. Many of the graphs are irreducible.
func TestDominatorsAgreeWithTheirDefinition(t *testing.T) {
	const blocks = 12
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		successors := make([][]int, blocks)
		for range 2 * blocks {
			from := random.IntN(blocks)
			successors[from] = append(successors[from], random.IntN(blocks))
		}
		reached, dominators := NewSearch(successors, 0).Preorder, NewSearch(successors).Complete().Dominators()
		for _, a := range reached {
			cut := slices.Clone(successors)
			cut[a] = nil
			without := NewSearch(cut, 0).Preorder
			for _, b := range reached {
				if want := a == b || !slices.Contains(without, b); dominators.Dominates(a, b) != want {
					t.Fatalf("in %v, that %d dominates %d should be %v", successors, a, b, want)
				}
			}
		}
	}
}
