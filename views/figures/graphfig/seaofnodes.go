package graphfig

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// longEdge is the number of layers from which an edge is cut.
const longEdge = 10

// seaOfNodes gives each node a box, with its inputs in the order of their slots from left to right.
func seaOfNodes(ctx context.Context, paths *condense.Paths, opts Options) (Picture, error) {
	s := sea{g: paths, looks: looks{opts: opts, profiled: paths.Profiled}, shown: opts.Shown(paths.Graph)}
	for i, e := range paths.Edges {
		s.partial = s.partial || paths.Likely[i] && (!s.shown[e.From] || !s.shown[e.To])
	}
	s.Graph.Compact = !s.partial
	s.addLoops()
	s.addNodes()
	s.addEdges()
	if opts.CutLongEdges {
		s.cutLongEdges()
	}
	scene, err := s.Arrange(ctx)
	if err != nil {
		return Picture{}, err
	}
	scene.Title, scene.Subtitle, scene.Legend = opts.Title, HiddenText(s.shown), s.legend()
	return Picture{Scene: scene}, nil
}

type sea struct {
	figures.Network
	looks
	g     *condense.Paths
	shown ir.NodeSet
	// partial is set if some of the likely path is not shown.
	partial bool

	boxOf     []int   // for each node; NoBox for one that is hidden or copied
	nodeOf    []int32 // for each box
	isControl []bool  // for each edge of the picture
}

var stubStyle = diagram.Style{Tone: diagram.Routine, Shape: diagram.Pill, Fill: diagram.Hollow, Stroke: diagram.Dotted}

func isProjection(n *ir.Node) bool { return n.Role == ir.Projection || n.Role == ir.Parameter }

// addLoops adds a group for each loop, at the loop's own index.
func (s *sea) addLoops() {
	if s.partial {
		return // a part of a graph has only parts of its loops
	}
	for i := range s.g.Flow.Loops {
		loop, style := s.g.Flow.Loops[i], loopStyle
		if s.opts.Difference != nil {
			style.Tone = diagram.Routine
		}
		title := diagram.Line{{Text: words.LoopName(s.g.Graph, loop), Tone: style.Tone, Bold: true}}
		s.AddGroup(diagram.Box{Style: style, Lines: []diagram.Line{title}, Landmark: firstLandmark}, int(loop.Parent))
	}
}

// putWith puts a box in the loop of a node.
func (s *sea) putWith(node int32, box int) int {
	if len(s.Graph.Groups) > 0 {
		s.PutIn(int(s.g.Flow.LoopOf[node]), box)
	}
	return box
}

func (s *sea) addNodes() {
	s.boxOf = make([]int, len(s.g.Nodes))
	for i := range s.g.Nodes {
		node := &s.g.Nodes[i]
		used := func(e int32) bool { return s.shown[s.g.Edges[e].To] }
		copied := s.opts.CopyConstants && (node.Role == ir.Constant || node.Role == ir.Parameter) && slices.ContainsFunc(node.Out, used)
		if s.boxOf[i] = diagram.NoBox; s.shown[i] && !copied {
			s.boxOf[i] = s.putWith(int32(i), s.addNode(int32(i), false))
		}
	}
}

func (s *sea) addNode(i int32, isCopy bool) int {
	node := &s.g.Nodes[i]
	box := diagram.Box{Key: NodeKey(node), Centered: true, Tip: diagram.Shorten(node.Dump, 160)}
	if box.Lines = nodeLines(node, isCopy || isProjection(node), s.opts.Medium); !isCopy {
		box.Lines = withType(box.Lines, node, s.opts)
	}
	s.paint(&box, node, s.g.NodeChange(i))
	hidden := 0
	if s.opts.Growable && !isCopy {
		hidden = s.hiddenEdges(node)
	}
	if hidden > 0 && s.opts.Medium == figures.Export {
		box.Lines = append(box.Lines, diagram.Text(words.Count(hidden, "more edge"), diagram.Routine))
	}
	size := diagram.Measure(box.Lines...)
	switch {
	case isCopy:
		box.Shape, size.H = diagram.Pill, diagram.LineHeight+4
	case hidden > 0:
		box.Fold, size.W = diagram.Folded, size.W+8
	}
	s.nodeOf = append(s.nodeOf, i)
	return s.AddBox(box, size)
}

// hiddenEdges counts the node's edges to the nodes that growing it would show.
func (s *sea) hiddenEdges(node *ir.Node) (count int) {
	for _, e := range slices.Concat(node.In, node.Out) {
		other := s.g.Edges[e].From
		if &s.g.Nodes[other] == node {
			other = s.g.Edges[e].To
		}
		if !s.shown[other] && (!s.opts.HideFiller || !s.g.Nodes[other].Filler) {
			count++
		}
	}
	return count
}

func (s *sea) addEdges() {
	for i := range s.g.Nodes {
		to := s.boxOf[i]
		if to == diagram.NoBox {
			continue
		}
		inputs := slices.DeleteFunc(slices.Clone(s.g.Nodes[i].In), func(e int32) bool {
			from := int(s.g.Edges[e].From)
			return !s.shown[from] || s.opts.HideFiller && from == i
		})
		straight := slices.IndexFunc(inputs, func(e int32) bool { return s.g.Likely[e] && !s.g.Back[e] && !s.partial })
		// Many inputs need room to arrive side by side, and have only half a side if the likely path comes first.
		room := 9 * float32(len(inputs))
		if straight >= 0 {
			room *= 2
		}
		s.Graph.Nodes[to].W = max(s.Graph.Nodes[to].W, min(600, room))
		copies := map[int32]int{}
		for place, e := range inputs {
			edge := s.g.Edges[e]
			from := s.boxOf[edge.From]
			if from == diagram.NoBox {
				if _, made := copies[edge.From]; !made {
					copies[edge.From] = s.putWith(int32(i), s.addNode(edge.From, true))
				}
				from = copies[edge.From]
			}
			link := condense.Link{Kind: edge.Kind, Control: s.g.Control[e], Back: s.g.Back[e], Likely: s.g.Likely[e], Change: s.g.EdgeChange(e)}
			course := layout.Edge{From: from, To: to, Enter: portOf(place, len(inputs), straight)}
			course.Back = link.Back || s.g.Nodes[i].IsRoot() || s.g.IsMoved(e) && s.g.NodeChange(edge.From) != ir.Removed
			course.Straight = link.Likely && !s.partial
			switch {
			case s.g.Nodes[edge.From].Part == ir.Trap:
				// What follows gives way to the next trap's inputs, or a row of traps would spread like a staircase.
			case isProjection(&s.g.Nodes[i]):
				course.Weight = 24 // it belongs right below the node whose result it is
			case link.Control:
				course.Weight = 8
			}
			s.AddEdge(course, s.edge(link))
			s.isControl = append(s.isControl, link.Control)
		}
	}
}

// portOf returns where one of a node's inputs arrives. The one at the place straight, unless that is -1, has the middle.
func portOf(place, inputs, straight int) float32 {
	switch {
	case straight < 0:
		return (float32(place) + 0.5) / float32(inputs)
	case place <= straight:
		return 0.5 * float32(place+1) / float32(straight+1)
	}
	return 0.5 + 0.5*float32(place-straight)/float32(inputs-straight)
}

// cutLongEdges gives each user of a distant value a stub that names it, and the value one stub for them all. The
// control flow is never cut.
func (s *sea) cutLongEdges() {
	layers := layout.Layers(s.Graph)
	type pair struct{ from, to int }
	arrivals, users := map[pair]int{}, map[int][]int{}
	var sources []int
	looks := map[int]diagram.Edge{}
	for i := range s.Graph.Edges {
		course := &s.Graph.Edges[i]
		from, to := course.From, course.To
		if span := layers[to] - layers[from]; s.isControl[i] || max(span, -span) < longEdge {
			continue
		}
		if _, made := arrivals[pair{from, to}]; !made {
			arrivals[pair{from, to}] = s.putWith(s.nodeOf[to], s.addStub(s.nodeOf[from], "from "+words.NodeName(&s.g.Nodes[s.nodeOf[from]])))
			if users[from] = append(users[from], to); len(users[from]) == 1 {
				sources, looks[from] = append(sources, from), s.Edges[i]
			}
		}
		course.From, course.Back = arrivals[pair{from, to}], false
	}
	for _, from := range sources {
		first := s.nodeOf[users[from][0]]
		label := "to " + words.NodeName(&s.g.Nodes[first])
		if more := len(users[from]) - 1; more > 0 {
			label += s.opts.Medium.Folded(more, "user").Text
		}
		s.AddEdge(layout.Edge{From: from, To: s.putWith(s.nodeOf[from], s.addStub(first, label)), Weight: 4}, looks[from])
		s.edgeLegend.Use("cut edge", stubStyle, false)
	}
}

// StubSuffix follows a node's key in the key of a stub that stands for it.
const StubSuffix = " stub"

func (s *sea) addStub(node int32, label string) int {
	line := diagram.Text(s.opts.Medium.Shorten(label, 24), diagram.Routine)
	box := diagram.Box{Key: NodeKey(&s.g.Nodes[node]) + StubSuffix, Style: stubStyle, Centered: true, Lines: []diagram.Line{line}}
	return s.AddBox(box, diagram.Size{W: diagram.Measure(line).W, H: diagram.LineHeight + 4})
}
