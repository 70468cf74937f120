package igv

import (
	"cmp"
	"slices"
)

// input is an edge as its user sees it.
type input struct {
	from nodeKey
	slot int32
}

// edgeSet holds each user's inputs in the order of their slots, without repeats.
type edgeSet struct {
	inputs map[nodeKey][]input
	size   int
}

func (s *edgeSet) add(to nodeKey, in input) {
	if at, found := findInput(s.inputs[to], in); !found {
		s.inputs[to] = slices.Insert(s.inputs[to], at, in)
		s.size++
	}
}

func (s *edgeSet) remove(to nodeKey, in input) {
	if at, found := findInput(s.inputs[to], in); found {
		s.inputs[to] = slices.Delete(s.inputs[to], at, at+1)
		s.size--
	}
}

func findInput(list []input, in input) (at int, found bool) {
	return slices.BinarySearchFunc(list, in, func(a, b input) int {
		return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.from, b.from))
	})
}
