// Package graphfig draws a compiler's graphs. It is part of the Hotlens program, not of its public interface.
package graphfig

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// longEdge is the number of layers from which an edge is cut.
const longEdge = 10

// SeaOfNodes draws a graph top down, with each node's inputs in the order of their slots from left to right.
func SeaOfNodes(ctx context.Context, g *ir.Graph, opts Options) (*diagram.Scene, error) {
	opts.Only, opts.Subject = slices.Clone(opts.Only), slices.Clone(opts.Subject)
	return opts.Medium.DrawContext(ctx, func(ctx context.Context, medium figures.Medium) (*diagram.Scene, error) {
		opts := opts
		opts.Medium = medium
		return seaOfNodes(ctx, g, opts)
	})
}

func seaOfNodes(ctx context.Context, g *ir.Graph, opts Options) (*diagram.Scene, error) {
	s := sea{g: g, opts: opts, shown: opts.Shown(g), back: g.BackEdges(), control: g.ControlEdges()}
	s.addNodes()
	s.addEdges()
	if opts.CutLongEdges {
		s.cutLongEdges()
	}
	scene, err := s.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	scene.Title, scene.Subtitle, scene.Legend = opts.Title, HiddenText(s.shown), slices.Concat(s.nodeLegend, s.edgeLegend)
	return scene, nil
}

type sea struct {
	figures.Network
	g     *ir.Graph
	opts  Options
	shown ir.NodeSet
	// For each of the graph's edges.
	back, control []bool

	boxOf                  []int   // for each node; NoBox for one that is hidden or copied
	nodeOf                 []int32 // for each box
	isControl              []bool  // for each edge of the picture
	nodeLegend, edgeLegend figures.Legend
}

var (
	stubStyle   = diagram.Style{Tone: diagram.Routine, Shape: diagram.Pill, Fill: diagram.Hollow, Stroke: diagram.Dotted}
	changeLooks = [...]words.Look{
		ir.Unchanged: {Sign: "", Word: "unchanged", Style: diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow}},
		ir.Added:     {Sign: "+ ", Word: "added", Style: diagram.Style{Tone: diagram.Good, Stroke: diagram.Thick}},
		ir.Removed:   {Sign: "− ", Word: "removed", Style: diagram.Style{Tone: diagram.Trouble, Stroke: diagram.Dashed}},
		ir.Changed:   {Sign: "~ ", Word: "changed", Style: diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}},
	}
)

// ChangeLook returns how a change is shown.
func ChangeLook(change ir.Change) words.Look { return changeLooks[change] }

func isProjection(n *ir.Node) bool { return n.Role == ir.Projection || n.Role == ir.Parameter }

func (s *sea) addNodes() {
	s.boxOf = make([]int, len(s.g.Nodes))
	for i := range s.g.Nodes {
		node := &s.g.Nodes[i]
		used := func(e int32) bool { return s.shown[s.g.Edges[e].To] }
		copied := s.opts.CopyConstants && (node.Role == ir.Constant || node.Role == ir.Parameter) && slices.ContainsFunc(node.Out, used)
		if s.boxOf[i] = diagram.NoBox; s.shown[i] && !copied {
			s.boxOf[i] = s.addNode(int32(i), false)
		}
	}
}

func (s *sea) addNode(i int32, isCopy bool) int {
	node := &s.g.Nodes[i]
	box := diagram.Box{Key: NodeKey(node), Style: categoryStyles[node.Category], Centered: true, Tip: diagram.Shorten(node.Dump, 160)}
	box.Lines = nodeLines(node, isCopy || isProjection(node), s.opts.Medium)
	switch {
	case s.opts.Difference != nil:
		look := changeLooks[s.opts.Difference.Nodes[i]]
		box.Tone, box.Fill, box.Stroke = look.Tone, look.Fill, look.Stroke
		box.Lines[0] = slices.Insert(box.Lines[0], 0, diagram.Span{Text: look.Sign, Tone: look.Tone, Bold: true})
		s.nodeLegend.Use(look.Word, look.Style, false)
	case s.opts.ByFrequency:
		var label string
		label, box.Tone, box.Fill = heatOf(node.Frequency)
		s.nodeLegend.Use(label, diagram.Style{Tone: box.Tone, Fill: box.Fill}, false)
	default:
		s.nodeLegend.Use(node.Category.String(), box.Style, false)
	}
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
		// Many inputs need room to arrive side by side.
		s.Graph.Nodes[to].W = max(s.Graph.Nodes[to].W, min(600, 9*float32(len(inputs))))
		copies := map[int32]int{}
		for place, e := range inputs {
			edge := s.g.Edges[e]
			from := s.boxOf[edge.From]
			if from == diagram.NoBox {
				if _, made := copies[edge.From]; !made {
					copies[edge.From] = s.addNode(edge.From, true)
				}
				from = copies[edge.From]
			}
			control := s.control[e]
			course := layout.Edge{From: from, To: to, Enter: (float32(place) + 0.5) / float32(len(inputs)), Back: s.back[e] || s.g.Nodes[i].IsRoot()}
			switch {
			case isProjection(&s.g.Nodes[i]):
				course.Weight = 24 // it belongs right below the node whose result it is
			case control:
				course.Weight = 8
			}
			s.AddEdge(course, s.edgeLook(e, control))
			s.isControl = append(s.isControl, control)
		}
	}
}

func (s *sea) edgeLook(e int32, control bool) diagram.Edge {
	label, style := "value", diagram.Style{Tone: diagram.Accent}
	switch kind := s.g.Edges[e].Kind; {
	case s.opts.Difference != nil:
		look := changeLooks[s.opts.Difference.Edges[e]]
		return diagram.Edge{Tone: look.Tone, Stroke: look.Stroke}
	case s.back[e]:
		label, style = "back edge", figures.BackEdgeStyle
	case control:
		label, style = "control flow", diagram.Style{Tone: diagram.Caution, Stroke: diagram.Thick}
	case kind == ir.ControlEdge:
		label, style = "pinned", diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted}
	case kind == ir.MemoryEdge:
		label, style = "memory state", diagram.Style{Tone: diagram.Special, Stroke: diagram.Dashed}
	case kind == ir.OtherEdge:
		return diagram.Edge{Tone: diagram.Routine, Stroke: diagram.Dotted}
	}
	s.edgeLegend.Use(label, style, true)
	return diagram.Edge{Tone: style.Tone, Stroke: style.Stroke}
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
			arrivals[pair{from, to}] = s.addStub(s.nodeOf[from], "from "+words.NodeName(&s.g.Nodes[s.nodeOf[from]]))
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
		s.AddEdge(layout.Edge{From: from, To: s.addStub(first, label), Weight: 4}, looks[from])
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
