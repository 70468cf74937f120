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
	inputs map[nodeKey]*[]input
	size   int
}

func (s *edgeSet) add(to nodeKey, in input) {
	list := s.inputs[to]
	if list == nil {
		list = new(make([]input, 0, usualInputs))
		s.inputs[to] = list
	}
	if at, found := findInput(*list, in); !found {
		*list = slices.Insert(*list, at, in)
		s.size++
	}
}

// usualInputs is enough for all but calls and merges.
const usualInputs = 4

func (s *edgeSet) remove(to nodeKey, in input) {
	if at, found := findInput(s.of(to), in); found {
		*s.inputs[to] = slices.Delete(*s.inputs[to], at, at+1)
		s.size--
	}
}

func (s *edgeSet) of(to nodeKey) []input {
	if list := s.inputs[to]; list != nil {
		return *list
	}
	return nil
}

func findInput(list []input, in input) (at int, found bool) {
	if len(list) == 0 || list[len(list)-1].slot < in.slot { // the order that the JVM writes in
		return len(list), false
	}
	return slices.BinarySearchFunc(list, in, func(a, b input) int {
		return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.from, b.from))
	})
}
