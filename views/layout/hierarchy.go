package layout

import (
	"cmp"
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
	// rejoining lists the straight edges that have to go round another.
	rejoining []Edge
	// layers lists the vertices of each layer from the left.
	layers [][]int32
	chains []chain
	// courses has an entry for each of the Graph's edges.
	courses []course
}

type vertex struct {
	up, down     []link
	layer, order int32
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
	dummies       []int32
	length, edges int32
	weight        float32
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
		layers: make([][]int32, slices.Max(layers)+1), courses: make([]course, len(g.Edges)), turnsAbove: map[int32]float32{},
	}
	for i, size := range g.Nodes {
		h.vertices[i] = vertex{layer: int32(layers[i]), left: size.W / 2, right: size.W / 2}
	}
	h.planCourses(g)
	if err := h.addDummies(ctx); err != nil {
		return nil, err
	}
	for i, edge := range g.Edges {
		if edge.From != edge.To {
			lower := h.courses[i].lower
			c := h.chains[h.courses[i].chain]
			h.join(c.at(h.passed(c, lower)), lower, h.courses[i].weight)
		}
	}
	h.addOutlines(g, layers)
	return h, nil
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
		c.length = max(c.length, h.passed(*c, lower))
		c.edges++
		weight := float32(max(edge.Weight, 1))
		if straight[i] {
			weight = straightWeight
		}
		c.weight = max(c.weight, weight, float32(c.edges/edgesPerWeight))
		h.courses[i] = course{index, lower, upward, weight}
	}
}

// chooseStraight marks the edges that run down a column: at most one out of each node and one into it.
func (h *hierarchy) chooseStraight(g Graph) []bool {
	var wanted []int
	for i, edge := range g.Edges {
		if edge.Straight && !edge.Back && h.vertices[edge.From].layer < h.vertices[edge.To].layer {
			wanted = append(wanted, i)
		}
	}
	n := newNesting(g)
	depth := func(i int) int32 { return n.depth[n.common(n.groupOf[g.Edges[i].From], n.groupOf[g.Edges[i].To])] }
	slices.SortStableFunc(wanted, func(a, b int) int { return cmp.Compare(depth(b), depth(a)) })
	straight, left, entered := make([]bool, len(g.Edges)), make([]bool, h.nodes), make([]bool, h.nodes)
	for _, i := range wanted {
		switch edge := g.Edges[i]; {
		case entered[edge.To]:
		case left[edge.From]:
			h.rejoining, entered[edge.To] = append(h.rejoining, edge), true
		default:
			straight[i], left[edge.From], entered[edge.To] = true, true, true
		}
	}
	return straight
}

// passed returns how many of a chain's dummies an edge passes on its way to a port.
func (h *hierarchy) passed(c chain, lower port) int32 {
	return h.vertices[lower.vertex].layer - h.vertices[c.vertex].layer - 1
}

// at returns the chain's place so many layers below its start.
func (c chain) at(depth int32) port {
	if depth == 0 {
		return c.port
	}
	return port{vertex: c.dummies[depth-1]}
}

// addDummies makes the chains. It goes layer by layer, so that the vertices that later steps visit together are
// together in memory.
func (h *hierarchy) addDummies(ctx context.Context) error {
	starting, count := make([][]*chain, len(h.layers)), 0
	for i := range h.chains {
		c := &h.chains[i]
		c.dummies = make([]int32, 0, c.length)
		layer := h.vertices[c.vertex].layer + 1
		starting[layer] = append(starting[layer], c)
		count += int(c.length)
	}
	h.vertices = append(make([]vertex, 0, len(h.vertices)+count), h.vertices...)
	// Nearly every dummy has one link each way, so one allocation serves them all.
	links := make([]link, 2*count)
	var passing []*chain
	for layer := range h.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		passing = slices.DeleteFunc(append(passing, starting[layer]...), func(c *chain) bool { return len(c.dummies) == int(c.length) })
		for _, c := range passing {
			above, dummy := c.at(int32(len(c.dummies))), int32(len(h.vertices))
			h.vertices = append(h.vertices, vertex{layer: int32(layer), up: links[:0:1], down: links[1:1:2]})
			links, c.dummies = links[2:], append(c.dummies, dummy)
			h.join(above, port{vertex: dummy}, c.weight)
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
