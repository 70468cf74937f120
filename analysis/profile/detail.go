package profile

import (
	"iter"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Detail is what the samples say about a node or a method.
type Detail struct {
	Weight
	// Mix is the Total by how the frame ran.
	Mix Mix
	// Arcs holds the calls that lead to the frame, heaviest first. For a node of a bottom-up tree that is below a
	// method's, they are the calls that it makes of that method.
	Arcs []Arc
	// Code is the compilation that most of it ran in, or nil.
	Code *jit.Compilation
	// At is a sample.
	At source.Pos
}

// Detail walks a node's stacks.
func (t *Tree) Detail(node int) Detail {
	n := &t.Nodes[node]
	outwards := t.Shape.BottomUp && n.Parent >= 0 && t.Labels[t.Nodes[n.Parent].Label].Kind == MethodLabel
	return t.Profile.detail(outwards, func(yield func(occurrence) bool) {
		for i := n.from; i < n.to; i++ {
			e := &t.entries[i]
			if _, frame := t.at(e, n.depth); !yield(occurrence{e.stack, frame, e.weight}) {
				return
			}
		}
	})
}

// Detail walks the stacks that have a method of this profile. Of several frames in one stack, the innermost counts.
func (s *Selection) Detail(method *jvm.Method) Detail {
	return s.Profile.detail(false, func(yield func(occurrence) bool) {
		for stack, weight := range s.Stacks() {
			frame := slices.IndexFunc(stack.Frames, func(i int32) bool { return s.Profile.Frames[i].Method == method })
			if frame >= 0 && !yield(occurrence{stack, frame, weight}) {
				return
			}
		}
	})
}

// occurrence is a frame of a stack, or the stack alone if frame is -1.
type occurrence struct {
	stack  *Stack
	frame  int
	weight int64
}

func (p *Profile) detail(outwards bool, occurrences iter.Seq[occurrence]) (d Detail) {
	var arcs arcSet
	var heaviest int64
	code := map[*jit.Compilation]int64{}
	for o := range occurrences {
		if d.Total += o.weight; o.weight > heaviest {
			heaviest, d.At = o.weight, o.stack.At
		}
		frames := o.stack.Frames
		if o.frame < 0 {
			d.Mix[p.runningWay(frames)] += o.weight
			continue
		}
		d.Mix[p.way(frames[o.frame:])] += o.weight
		if o.frame == 0 {
			d.Self += o.weight
		}
		if c := p.Frames[frames[o.frame]].Code; c != nil {
			if code[c] += o.weight; code[c] > code[d.Code] {
				d.Code = c
			}
		}
		if !outwards {
			o.frame++
		}
		if o.frame < len(frames) {
			arcs.add(p, frames, o.frame, o.weight)
		}
	}
	d.Arcs = arcs.sorted()
	return d
}
