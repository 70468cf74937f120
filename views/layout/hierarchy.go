package layout

import (
	"context"
	"slices"
)

// An edge that runs upwards passes its two boxes in lanes on their right, and a self edge passes on the left.
const (
	laneMargin = 9
	lanePitch  = 5
	// maxLanes bounds the lanes that lead into one box; further edges share the last.
	maxLanes = 4
)

// edgesPerWeight makes a chain that many edges share heavy, since each of them has to repeat its bends.
const edgesPerWeight = 16

// The weights of the links that must be vertical. A group's side comes first.
const (
	straightWeight = 1e5
	borderWeight   = 1e9
)

// hierarchy is a graph whose links all join neighbouring layers. Its first vertices are the Graph's nodes. The rest
// are dummies, which keep a place for an edge in each layer that it passes, and last the borders of the groups.
type hierarchy struct {
	vertices           []vertex
	nodes, firstBorder int32
	// If there are groups, nesting has that of every vertex, and outlines has an entry for each.
	nesting
	outlines []outline
	// turnsAbove holds the leftmost offset at which a self edge or an upward one turns above a node.
	turnsAbove map[int32]float32
	// rejoining lists the ports where a path that had to go round another returns to its column.
	rejoining []ends
	// sweeps is how many the search for an order can afford.
	sweeps  int
	compact bool
	// layers lists the vertices of each layer from the left.
	layers [][]int32
	chains []chain
	// courses has an entry for each of the Graph's edges.
	courses []course
}

type vertex struct {
	up, down []link
	// A long dummy is in every layer from layer to last, with its up links in the first and its down links in the last.
	layer, last int32
	// order is the place in a layer: for a long dummy, in the one that was numbered last.
	order int32
	// x is the centre. left and right are the room taken on either side of it, lanes included.
	x, left, right float32
}

// link is one end's view of a piece of an edge.
type link struct {
	to int32
	// near and far are how far right of the centres of this vertex and of the other one it is attached.
	near, far float32
	weight    float32
}

// port is a place on a vertex, right of its centre by offset.
type port struct {
	vertex int32
	offset float32
}

// chain is the run of dummies below a port, which all the edges from there share.
type chain struct {
	port
	// branches holds how many layers below the port each of the dummies ends.
	dummies, branches []int32
	length, edges     int32
	weight            float32
}

// course is the way of an edge: down a chain as far as the layer above its lower end. A self edge has none.
type course struct {
	chain  int
	lower  port
	upward bool
	weight float32
}

func newHierarchy(ctx context.Context, g Graph) (*hierarchy, error) {
	layers := Layers(g)
	h := &hierarchy{
		vertices: make([]vertex, len(g.Nodes)), nodes: int32(len(g.Nodes)),
		layers: make([][]int32, slices.Max(layers)+1), courses: make([]course, len(g.Edges)), turnsAbove: map[int32]float32{}, compact: g.Compact,
	}
	for i, size := range g.Nodes {
		h.vertices[i] = vertex{layer: int32(layers[i]), last: int32(layers[i]), left: size.W / 2, right: size.W / 2}
	}
	h.planCourses(g)
	size := len(g.Nodes) + len(g.Edges)
	for _, c := range h.chains {
		size += 2 * int(c.length)
	}
	h.sweeps = min(orderingBudget/size, maxStarts*sweepsPerStart)
	// Plain sorting never makes two passing edges cross, so without swaps and groups they need no dummy in each layer.
	if err := h.addDummies(ctx, h.sweeps < minSweeps && len(g.Groups) == 0); err != nil {
		return nil, err
	}
	for i, edge := range g.Edges {
		if edge.From != edge.To {
			c := h.courses[i]
			h.join(h.branch(c), c.lower, c.weight)
		}
	}
	h.addOutlines(g, layers)
	h.makeLayers()
	return h, nil
}

// makeLayers gives each layer the room for its vertices.
func (h *hierarchy) makeLayers() {
	growth, width := make([]int, len(h.layers)+1), 0
	for i := range h.vertices {
		growth[h.vertices[i].layer]++
		growth[h.vertices[i].last+1]--
	}
	for i := range h.layers {
		width += growth[i]
		h.layers[i] = make([]int32, 0, width)
	}
}

// ports returns where an edge touches its boxes.
func (g Graph) ports(edge Edge) (leave, enter port) {
	at := func(node int, fraction float32) port {
		if fraction > 0 {
			return port{int32(node), (min(fraction, 1) - 0.5) * g.Nodes[node].W}
		}
		return port{vertex: int32(node)}
	}
	return at(edge.From, edge.Leave), at(edge.To, edge.Enter)
}

// planCourses gives each edge its lanes and its chain, and each chain its length.
func (h *hierarchy) planCourses(g Graph) {
	// Lane 0 is for the edges that leave a box.
	lanesIn := make([]int, h.nodes)
	lane := func(node, number int) port {
		offset := g.Nodes[node].W/2 + laneMargin + float32(number)*lanePitch
		h.vertices[node].right = max(h.vertices[node].right, offset)
		return port{int32(node), offset}
	}
	turnAbove := func(p port) {
		if known, ok := h.turnsAbove[p.vertex]; !ok || p.offset < known {
			h.turnsAbove[p.vertex] = p.offset
		}
	}
	type start struct {
		port
		straight bool
	}
	chainAt, straight := map[start]int{}, h.chooseStraight(g)
	for i, edge := range g.Edges {
		if edge.From == edge.To {
			h.vertices[edge.From].left = g.Nodes[edge.From].W/2 + laneMargin
			turnAbove(port{int32(edge.From), -h.vertices[edge.From].left})
			continue
		}
		upper, lower := g.ports(edge)
		upward := h.vertices[edge.From].layer > h.vertices[edge.To].layer
		if upward {
			turnAbove(lower)
			lanesIn[edge.To] = min(lanesIn[edge.To]+1, maxLanes)
			upper, lower = lane(edge.To, lanesIn[edge.To]), lane(edge.From, 0)
		}
		index, known := chainAt[start{upper, straight[i]}]
		if !known {
			index = len(h.chains)
			chainAt[start{upper, straight[i]}] = index
			h.chains = append(h.chains, chain{port: upper})
		}
		c := &h.chains[index]
		if passed := h.passed(*c, lower); passed > 0 {
			c.length, c.branches = max(c.length, passed), append(c.branches, passed)
		}
		c.edges++
		weight := float32(max(edge.Weight, 1))
		if straight[i] {
			weight = straightWeight
		}
		c.weight = max(c.weight, weight, float32(c.edges/edgesPerWeight))
		h.courses[i] = course{index, lower, upward, weight}
	}
}

// passed returns how many layers an edge passes on its way down a chain to a port.
func (h *hierarchy) passed(c chain, lower port) int32 {
	return h.vertices[lower.vertex].layer - h.vertices[c.vertex].layer - 1
}

// branch returns the place where a course leaves its chain, in the layer above its lower end.
func (h *hierarchy) branch(c course) port {
	chain := &h.chains[c.chain]
	i, found := slices.BinarySearch(chain.branches, h.passed(*chain, c.lower))
	if !found {
		return chain.port
	}
	return port{vertex: chain.dummies[i]}
}

// addDummies makes the chains. If long, a dummy reaches down to where the next edge branches off; otherwise there is
// one in every layer.
func (h *hierarchy) addDummies(ctx context.Context, long bool) error {
	count := 0
	for i := range h.chains {
		c := &h.chains[i]
		if !long {
			c.branches = c.branches[:0]
			for depth := range c.length {
				c.branches = append(c.branches, depth+1)
			}
		}
		slices.Sort(c.branches)
		c.branches = slices.Compact(c.branches)
		count += len(c.branches)
	}
	h.vertices = slices.Grow(h.vertices, count)
	// Most dummies have one link each way, so one allocation serves them all.
	links := make([]link, 2*count)
	for i := range h.chains {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := &h.chains[i]
		above, start := c.port, h.vertices[c.vertex].layer
		for _, depth := range c.branches {
			dummy := port{vertex: int32(len(h.vertices))}
			h.vertices = append(h.vertices, vertex{layer: h.vertices[above.vertex].last + 1, last: start + depth, up: links[:0:1], down: links[1:1:2]})
			h.join(above, dummy, c.weight)
			above, links, c.dummies = dummy, links[2:], append(c.dummies, dummy.vertex)
		}
	}
	return nil
}

func (h *hierarchy) join(upper, lower port, weight float32) {
	u, l := &h.vertices[upper.vertex], &h.vertices[lower.vertex]
	u.down = append(u.down, link{lower.vertex, upper.offset, lower.offset, weight})
	l.up = append(l.up, link{upper.vertex, lower.offset, upper.offset, weight})
}

func (h *hierarchy) isDummy(v int32) bool { return v >= h.nodes }
