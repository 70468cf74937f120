package bgv

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/dialect"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/ir"
)

var graal = &dialect.Dialect{
	Compiler: "Graal", SpecProperty: "details", FramesProperty: positionProperty,
	Ignored: map[string]bool{
		"stamp": true, positionProperty: true, // compared as fields of the node
		"nodeToBlock": true, "node-to-block": true, "relativeFrequency": true, "probability": true, // the schedule
		"nodeCostSize": true, "nodeCostCycles": true, "NodeCost-Size": true, "NodeCost-Cycles": true, // estimates
	},
}

const positionProperty = "nodeSourcePosition"

// extent is where a graph's nodes and blocks lie.
type extent struct {
	dump       *dump
	start, end int64
	// hasControl is not set for Truffle's syntax trees and call trees, whose successors are only children.
	hasControl bool
	hasBlocks  bool
}

// builder turns the nodes as they are written into a graph.
type builder struct {
	extent
	*ir.Graph
	// written is parallel to Nodes.
	written []node
	chains  map[*position]chain
	frames  int
}

// maxFrames bounds the frames in a graph's chains, which take far more memory than their positions do in the file.
const maxFrames = 8 << 20

func (e extent) load(ctx context.Context) (*ir.Graph, error) {
	b, err := e.build(ctx)
	if err != nil {
		return nil, err
	}
	return b.Graph, nil
}

func (e extent) build(ctx context.Context) (*builder, error) {
	b := &builder{extent: e, Graph: &ir.Graph{StableIDs: true}, chains: map[*position]chain{}}
	d := e.dump.decoder(ctx, e.start, e.end)
	d.nodes(keepAll, func(n *node) {
		b.written = append(b.written, *n)
		n.links = nil
	})
	blocks := d.blocks()
	if !d.ok() {
		return nil, d.err
	}
	slices.SortFunc(b.written, func(m, n node) int { return cmp.Compare(m.id, n.id) })
	b.Nodes = make([]ir.Node, len(b.written))
	for i := range b.written {
		b.describe(&b.Nodes[i], &b.written[i])
		if b.frames > maxFrames {
			return nil, errors.New("the graph's inlining is too deep to hold in memory")
		}
	}
	b.addEdges()
	if e.hasBlocks {
		b.Blocks = contract.PlaceBlocks(blocks, len(b.Nodes), b.place)
	}
	b.Finish(graal)
	b.setFrequencies()
	for i := range b.Nodes {
		b.describeByEdges(&b.Nodes[i], &b.written[i])
		b.Nodes[i].Dump = b.dumpLine(&b.Nodes[i], &b.written[i])
	}
	return b, ctx.Err()
}

func (b *builder) place(id int32) (int32, bool) {
	i, found := slices.BinarySearchFunc(b.written, id, func(n node, id int32) int { return cmp.Compare(n.id, id) })
	return int32(i), found
}

// addEdges numbers slots as ir expects. Slot 0 has a node's predecessor or a phi's merge. A merge has its ends from
// slot 1 on and then its loop ends, which is the order of its phis' values. Other inputs follow in their ports' order.
func (b *builder) addEdges() {
	paths, loopEnds := make([]int32, len(b.written)), []int32{}
	for i := range int32(len(b.written)) {
		for _, l := range b.written[i].links {
			if l.port.name == "ends" {
				paths[i] = l.index + 1
			}
		}
		if b.written[i].class.name == "LoopEnd" {
			loopEnds = append(loopEnds, i)
		}
	}
	endIndex := func(i int32) int64 { n, _ := b.written[i].properties.value("endIndex").(int64); return n }
	slices.SortStableFunc(loopEnds, func(i, j int32) int { return cmp.Compare(endIndex(i), endIndex(j)) })
	for _, end := range loopEnds {
		for _, l := range b.written[end].links {
			if head, found := b.place(l.to); found && b.written[end].closesLoop(l) {
				paths[head]++
				b.Edges = append(b.Edges, ir.Edge{From: end, To: head, Slot: paths[head], Kind: ir.ControlEdge, ControlInput: true, Name: l.port.name})
			}
		}
	}
	for i := range int32(len(b.written)) {
		n := &b.written[i]
		for _, l := range n.links {
			switch other, found := b.place(l.to); {
			case !found:
				b.Dropped++
			case l.port.successor:
				b.Edges = append(b.Edges, b.successorEdge(i, other, l))
			case !n.closesLoop(l):
				b.Edges = append(b.Edges, b.inputEdge(other, i, l, paths[i]))
			}
		}
	}
}

func (n *node) closesLoop(l link) bool {
	return n.class.name == "LoopEnd" && l.port.name == "loopBegin"
}

func (l link) name() string {
	if l.port.list {
		return l.port.name + "[" + strconv.Itoa(int(l.index)) + "]"
	}
	return l.port.name
}

func (b *builder) successorEdge(from, to int32, l link) ir.Edge {
	e := ir.Edge{From: from, To: to, Name: l.name(), Kind: ir.ValueEdge}
	if b.hasControl {
		e.Kind, e.ControlInput = ir.ControlEdge, true
		e.Name, e.Probability = b.written[from].outcome(l)
	}
	return e
}

func (b *builder) inputEdge(from, to int32, l link, paths int32) ir.Edge {
	e := ir.Edge{From: from, To: to, Slot: paths + l.place + 1, Name: l.name()}
	switch l.port.carries {
	case "Value", "Condition", "Extension":
		e.Kind = ir.ValueEdge
	case "Memory":
		e.Kind = ir.MemoryEdge
	case "State":
		e.State = true
	case "Guard", "Anchor":
		if b.written[from].isFixed() {
			e.Kind = ir.ControlEdge
		}
	}
	switch isPhi := b.Nodes[to].Role == ir.Phi; {
	case l.port.name == "ends":
		e.Slot, e.Kind, e.ControlInput = l.index+1, ir.ControlEdge, true
	case isPhi && l.port.name == "merge":
		e.Slot, e.Kind = 0, ir.ControlEdge
	case isPhi && l.port.list:
		e.Slot = l.index + 1
	case l.port.name == "loopExit", l.port.name == "proxyPoint":
		e.Kind = ir.ControlEdge
	case l.port.name == "address":
		e.Kind = ir.ValueEdge
	}
	return e
}

// setFrequencies scales Graal's executions per call, so that the hottest node has 1.
func (b *builder) setFrequencies() {
	var hottest float64
	for i := range b.Nodes {
		b.Nodes[i].Frequency = ir.Unknown
		if f, known := b.written[i].properties.value("relativeFrequency").(float64); known && f >= 0 && f < 1e300 {
			b.Nodes[i].Frequency, hottest = f, max(hottest, f)
		}
	}
	for i := range b.Nodes {
		if n := &b.Nodes[i]; n.Frequency > 0 {
			n.Frequency /= hottest
		}
	}
}

// chain is a position as frames, and as the text that a search looks at.
type chain struct {
	frames []ir.Frame
	text   string
}

func (n *node) position() *position {
	p, _ := n.properties.value(positionProperty).(*position)
	return p
}

func (b *builder) chainOf(n *node) chain {
	innermost := n.position()
	c, known := b.chains[innermost]
	if known || innermost == nil {
		return c
	}
	var line text
	c.frames = make([]ir.Frame, 0, innermost.depth+1)
	for p := innermost; p != nil; p = p.caller {
		frame := ir.Frame{BCI: max(p.bci, ir.Unknown), Line: p.line.Number}
		if p.method != nil {
			frame.Method = p.method.Method
		}
		if c.frames = append(c.frames, frame); !line.full() {
			line.add(" ", frame.Method.Short(), " @ bci:", strconv.Itoa(frame.BCI))
			if frame.Line != ir.Unknown {
				line.add(" (line ", strconv.Itoa(frame.Line), ")")
			}
		}
	}
	c.text = " !jvms:" + line.String()
	b.chains[innermost], b.frames = c, b.frames+len(c.frames)
	return c
}

// dumpLine writes a node as HotSpot writes one of C2's, so that one pattern serves for both.
func (b *builder) dumpLine(n *ir.Node, written *node) string {
	var line strings.Builder
	number := func(node int32) { line.WriteString(b.Nodes[node].ID + " ") }
	line.WriteString(n.ID + " " + n.Name + "  === ")
	for _, e := range n.In {
		number(b.Edges[e].From)
	}
	line.WriteString(" [[ ")
	for _, e := range n.Out {
		number(b.Edges[e].To)
	}
	line.WriteString("]] ")
	spec := n.Spec
	if label := written.label(); label != n.Name && label != "" {
		if line.WriteString(label); n.Part == ir.Guard || strings.Contains(label, n.Detail) {
			spec = strings.TrimSpace(strings.TrimPrefix(spec, n.Detail))
		}
		if spec != "" {
			line.WriteString("  ")
		}
	}
	line.WriteString(spec + b.chainOf(written).text)
	return strings.TrimSpace(line.String())
}
