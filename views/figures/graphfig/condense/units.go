package condense

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// UnitKind is what holds the boxes of a Unit together.
type UnitKind uint8

// The kinds of unit.
const (
	Whole UnitKind = iota
	Loop
	Inlined
	Stretch // consecutive small parts of a unit
)

// Unit is boxes that can fold into one. They are consecutive in an order of the control flow, so however units are
// folded, only back edges make cycles.
type Unit struct {
	Kind UnitKind
	// Key tells it from the other units, in other phases too.
	Key      string
	Parent   *Unit
	Children []*Unit
	// Loop is its place in the Flow's loops, or that of the innermost loop around it, or ir.Unknown.
	Loop int32
	// Method is the method that it is or is in, and Depth the number of calls that lead there.
	Method jvm.Method
	Depth  int
	// Path is the nodes with a box through which control flows, with those of its children.
	Path []int32
}

// Parts returns how many boxes the unit's path has if its children are folded.
func (u *Unit) Parts() int {
	parts := len(u.Path)
	for _, child := range u.Children {
		parts -= len(child.Path) - 1
	}
	return parts
}

// The sizes of units, in boxes on their paths.
const (
	leastInlined = 3
	mostParts    = 24
)

// scope is a loop or an inlined call, with those around it.
type scope struct {
	unit   Unit // as yet without boxes
	parent *scope
	level  int
	inner  map[string]*scope
}

func (s *scope) enter(unit Unit) *scope {
	if s.inner[unit.Key] == nil {
		s.inner[unit.Key] = &scope{unit: unit, parent: s, level: s.level + 1, inner: map[string]*scope{}}
	}
	return s.inner[unit.Key]
}

// within returns the scope at a level that holds this one, or this one if it is no deeper.
func (s *scope) within(level int) *scope {
	for s.level > level {
		s = s.parent
	}
	return s
}

func sharedLevel(a, b *scope) int {
	a, b = a.within(b.level), b.within(a.level)
	for a != b {
		a, b = a.parent, b.parent
	}
	return a.level
}

type unitFinder struct {
	*Graph
	// next holds the forward links of control from each node, the most frequent first.
	next    [][]int32
	frames  [][]ir.Frame
	scopeOf []*scope
	keys    map[string]int
	unitOf  []*Unit
}

// Units returns the whole graph's unit, and the innermost one of each node that has a box.
func (g *Graph) Units() (whole *Unit, unitOf []*Unit) {
	n := len(g.Nodes)
	f := unitFinder{
		Graph: g, next: make([][]int32, n), frames: make([][]ir.Frame, n), scopeOf: make([]*scope, n),
		keys: map[string]int{}, unitOf: make([]*Unit, n),
	}
	path := lists.Filter(g.order, func(node int32) bool { return g.Boxes[node] != nil })
	for _, link := range g.Links {
		// The units are those of the later graph, and what a difference removed hangs on.
		moved := link.Change == ir.Removed && g.NodeChange(link.To) != ir.Removed
		if link.Control && !moved && g.rank[link.From] < g.rank[link.To] {
			f.next[link.From] = append(f.next[link.From], link.To)
		}
	}
	top := f.findScopes(path)
	whole = &top.unit
	whole.Path = f.arrange(path, top)
	f.fill(whole, top)
	f.placeValues(whole)
	return whole, f.unitOf
}

// sharedCalls returns how many inlined calls two chains of frames start with alike, from the outside.
func sharedCalls(a, b []ir.Frame) (calls int) {
	for i, j := len(a)-1, len(b)-1; i > 0 && j > 0 && a[i].BCI == b[j].BCI && a[i-1].Method == b[j-1].Method; i, j = i-1, j-1 {
		calls++
	}
	return calls
}

// findScopes puts each box in its loops and inlined calls. A loop belongs to the method that has all of it.
func (f *unitFinder) findScopes(path []int32) *scope {
	top := &scope{unit: Unit{Loop: ir.Unknown}, inner: map[string]*scope{}}
	owners := make([][]ir.Frame, len(f.Flow.Loops))
	for _, node := range path {
		if own := f.Nodes[node].Frames; len(own) > 0 {
			f.frames[node], top.unit.Method = own, own[len(own)-1].Method
			for l := f.Flow.LoopOf[node]; l != ir.Unknown; l = f.Flow.Loops[l].Parent {
				if owners[l] == nil {
					owners[l] = own
				}
				owners[l] = own[len(own)-1-sharedCalls(owners[l], own):]
			}
		}
		for _, next := range f.next[node] {
			if f.frames[next] == nil || len(f.frames[node]) < len(f.frames[next]) {
				f.frames[next] = f.frames[node]
			}
		}
	}
	var inLoop func(l int32, frames []ir.Frame) *scope
	inLoop = func(l int32, frames []ir.Frame) *scope {
		s := top
		if l != ir.Unknown {
			loop, key := f.Flow.Loops[l], "loop"
			if loop.Head != ir.Unknown {
				key += " " + f.Nodes[loop.Head].ID
			}
			s = inLoop(loop.Parent, owners[l])
			s = s.enter(Unit{Kind: Loop, Key: key, Loop: l, Method: s.unit.Method, Depth: s.unit.Depth})
			if sharedCalls(owners[l], frames) < s.unit.Depth {
				return s
			}
		}
		for i := len(frames) - 1 - s.unit.Depth; i > 0; i-- {
			callee := frames[i-1].Method
			key := s.unit.Key + " @" + strconv.Itoa(frames[i].BCI) + " " + callee.String()
			s = s.enter(Unit{Kind: Inlined, Key: key, Loop: l, Method: callee, Depth: s.unit.Depth + 1})
		}
		return s
	}
	for _, node := range path {
		if f.scopeOf[node] == nil {
			f.scopeOf[node] = inLoop(f.Flow.LoopOf[node], f.frames[node])
		}
		for _, next := range f.next[node] {
			if f.NodeChange(next) == ir.Removed {
				f.scopeOf[next] = f.scopeOf[node]
			}
		}
	}
	return top
}

// arrange orders the boxes along the flow, and stays in a scope for as long as it can. A rare branch comes right after
// its test.
func (f *unitFinder) arrange(path []int32, current *scope) (order []int32) {
	waiting := make([]int, len(f.Nodes))
	for _, node := range path {
		slices.SortStableFunc(f.next[node], func(a, b int32) int { return cmp.Compare(f.frequency[b], f.frequency[a]) })
		for _, next := range f.next[node] {
			waiting[next]++
		}
	}
	ready := slices.DeleteFunc(slices.Clone(path), func(node int32) bool { return waiting[node] > 0 })
	for len(ready) > 0 {
		best := 0
		for i, node := range ready {
			if sharedLevel(current, f.scopeOf[node]) >= sharedLevel(current, f.scopeOf[ready[best]]) {
				best = i
			}
		}
		node := ready[best]
		order, ready, current = append(order, node), slices.Delete(ready, best, best+1), f.scopeOf[node]
		for _, next := range f.next[node] {
			if waiting[next]--; waiting[next] == 0 {
				ready = append(ready, next)
			}
		}
	}
	return order
}

// part is a unit, or a single box.
type part struct {
	path []int32
	unit *Unit
}

// partsOf cuts boxes, which are all in a scope, into the units of the scopes inside it and the rest.
func (f *unitFinder) partsOf(path []int32, s *scope) (parts []part) {
	for whole := len(path); len(path) > 0; {
		inner, length := f.scopeOf[path[0]].within(s.level+1), 1
		for inner != s && length < len(path) && f.scopeOf[path[length]].within(inner.level) == inner {
			length++
		}
		run := path[:length]
		switch path = path[length:]; {
		case inner == s:
			parts = append(parts, part{path: run})
		case inner.unit.Kind == Inlined && (length < leastInlined || length == whole):
			parts = append(parts, f.partsOf(run, inner)...) // too small, or no less than the unit around it
		default:
			unit := inner.unit
			if unit.Path = run; f.keys[unit.Key] > 0 {
				unit.Key += " " + strconv.Itoa(f.keys[unit.Key])
			}
			f.keys[inner.unit.Key]++
			f.fill(&unit, inner)
			parts = append(parts, part{run, &unit})
		}
	}
	return parts
}

func (f *unitFinder) fill(u *Unit, s *scope) {
	parts := f.partsOf(u.Path, s)
	if len(parts) > mostParts || len(parts) > leastInlined && slices.ContainsFunc(parts, func(p part) bool { return p.unit != nil }) {
		parts = f.stretches(u, parts)
	}
	f.adopt(u, parts)
}

func (f *unitFinder) adopt(u *Unit, parts []part) {
	for _, p := range parts {
		if p.unit == nil {
			f.unitOf[p.path[0]] = u
		} else {
			p.unit.Parent, u.Children = u, append(u.Children, p.unit)
		}
	}
}

func hasLoop(u *Unit) bool { return u.Kind == Loop || slices.ContainsFunc(u.Children, hasLoop) }

// stretches gathers runs of small parts, and cuts them where the fewest edges cross. Loops, large calls, and the two
// ends of the graph stay apart.
func (f *unitFinder) stretches(u *Unit, parts []part) (gathered []part) {
	place, crossing := map[int32]int{}, make([]int, len(parts)+1)
	for i, p := range parts {
		for _, node := range p.path {
			place[node] = i
		}
	}
	for node, from := range place {
		for _, next := range f.next[node] {
			for i := from + 1; i <= place[next]; i++ {
				crossing[i]++
			}
		}
	}
	apart := func(i int) bool {
		p := parts[i]
		return u.Kind == Whole && (i == 0 || i == len(parts)-1) || p.unit != nil && (hasLoop(p.unit) || len(p.path) > len(u.Path)/mostParts*2)
	}
	most := max(mostParts*2/3, len(parts)/8)
	for start, end := 0, 0; start < len(parts); start = end {
		for end = start + 1; end < len(parts) && end-start < most && !apart(start) && !apart(end); {
			end++
		}
		for cut := end; end-start > most/2 && end < len(parts) && !apart(end) && cut > start+most/2; cut-- {
			if crossing[cut] < crossing[end] {
				end = cut
			}
		}
		if end-start < 2 || end-start == len(parts) {
			gathered = append(gathered, parts[start:end]...)
			continue
		}
		stretch := &Unit{Kind: Stretch, Key: "from " + f.Nodes[parts[start].path[0]].ID, Loop: u.Loop}
		for _, p := range parts[start:end] {
			stretch.Path = append(stretch.Path, p.path...)
		}
		common := f.scopeOf[stretch.Path[0]]
		for _, node := range stretch.Path {
			common = common.within(sharedLevel(common, f.scopeOf[node]))
		}
		stretch.Method, stretch.Depth = common.unit.Method, common.unit.Depth
		f.adopt(stretch, parts[start:end])
		gathered = append(gathered, part{stretch.Path, stretch})
	}
	return gathered
}

// loopOfValue returns the loop that the schedule has a value in. The schedule keeps a load early, so one that isn't
// pinned is taken out of the loops that don't use it.
func (f *unitFinder) loopOfValue(node int32) int32 {
	n, loop := &f.Nodes[node], f.Flow.LoopOf[node]
	if !f.Flow.Inferred || n.Category != ir.Data || slices.ContainsFunc(n.In, func(e int32) bool { return f.Edges[e].Kind == ir.ControlEdge }) {
		return loop
	}
	isInLoop := func(e int32) bool {
		l := f.Flow.LoopOf[f.Edges[e].To]
		for l != ir.Unknown && l != loop {
			l = f.Flow.Loops[l].Parent
		}
		return l == loop
	}
	for loop != ir.Unknown && !slices.ContainsFunc(n.Out, isInLoop) {
		loop = f.Flow.Loops[loop].Parent
	}
	return loop
}

// placeValues puts each value with the next box on the path in its block, or as near to it as its loop allows.
func (f *unitFinder) placeValues(whole *Unit) {
	for _, block := range f.Flow.Blocks {
		near := int32(ir.Unknown)
		for _, node := range block.Nodes {
			if f.onPath[node] {
				near = f.Holder[node]
			}
		}
		for _, node := range slices.Backward(block.Nodes) {
			switch box := f.Boxes[node]; {
			case box == nil || near == ir.Unknown:
			case box.OnPath:
				near = node
			case box.Merge != ir.Unknown:
				f.unitOf[node] = f.unitOf[box.Merge]
			default:
				u, frames, loop := f.unitOf[near], f.Nodes[node].Frames, f.loopOfValue(node)
				for u != whole && (u.Loop != loop || u.Kind == Inlined && len(frames) > 0 && sharedCalls(frames, f.frames[near]) < u.Depth) {
					u = u.Parent
				}
				f.unitOf[node] = u
			}
		}
	}
	for node, box := range f.Boxes {
		if box != nil && f.unitOf[node] == nil {
			f.unitOf[node] = whole
		}
	}
}
