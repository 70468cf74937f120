package idealtext

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/ideal"
	"github.com/hotlens/hotlens/analysis/internal/read/jvms"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
)

// builder makes a graph of a listing's lines. Its nodes are in the order of the lines until it links them.
type builder struct {
	*listing
	graph  ir.Graph
	line   nodeLine // reused
	place  map[nodeKey]int32
	inputs [][]input
	// blockOf holds the block of each node that is in one. A node without a line has that of the line it is a user of.
	blockOf map[nodeKey]int32
}

func (l *listing) load(ctx context.Context) (*ir.Graph, error) {
	b := builder{listing: l, place: make(map[nodeKey]int32, l.nodes), blockOf: map[nodeKey]int32{}}
	b.graph.Nodes, b.graph.Edges = make([]ir.Node, 0, l.nodes), make([]ir.Edge, 0, l.edges)
	if err := l.text.Reread(ctx, l.spans, l.escaped, b.add); err != nil {
		return nil, err
	}
	b.addEdges()
	b.addSuccessors()
	ideal.Finish(&b.graph, false)
	return new(b.graph), nil
}

func (b *builder) add(text []byte, offset int64) {
	if b.line.parse(text) == whole {
		b.addNode(&b.line, b.text.File.At(offset))
	} else if number, ok := parseBlockHeading(trimEnd(text)); ok && b.layout == byBlock {
		b.graph.Blocks = append(b.graph.Blocks, ir.Block{Name: strconv.Itoa(number)})
	}
}

func (b *builder) addNode(line *nodeLine, at source.Pos) {
	dump := string(line.dump)
	spec, orig, madeAt := splitDetails(dump[len(dump)-len(line.details):])
	dump = strings.TrimRight(dump, " ") // as mailers and journals do
	frames, _ := jvms.Parse[ir.Frame](jvms.OfNode(spec, madeAt))
	node := ir.Node{
		ID: line.key.String(), Idx: line.key.idx(), Name: string(line.name), Spec: spec, Dump: dump,
		Frames: frames, Frequency: ir.Unknown, At: at,
	}
	// The names are those of the XML, so that a graph reads the same from both.
	note := func(name, value string) {
		if value != "" && value != "_" {
			node.Properties = append(node.Properties, ir.Property{Name: name, Value: value})
		}
	}
	note("name", node.Name)
	note("idx", node.ID)
	note("dump_spec", spec)
	note("debug_orig", orig)
	note("jvms", madeAt)
	names := b.columns
	if b.layout == byBlock {
		names = []string{"reg"}
	}
	if values := splitColumns(line.columns); len(values) >= len(names) {
		for i, value := range values[len(values)-len(names):] {
			note(names[i], value)
		}
	}
	b.place[line.key] = int32(len(b.graph.Nodes))
	b.graph.Nodes, b.inputs = append(b.graph.Nodes, node), append(b.inputs, slices.Clone(line.inputs))
	if len(b.graph.Blocks) > 0 {
		b.addToBlock(line)
	}
}

func (b *builder) addEdges() {
	for to, inputs := range b.inputs {
		for _, in := range inputs {
			if from, listed := b.place[in.key]; listed {
				b.graph.Edges = append(b.graph.Edges, ir.Edge{From: from, To: int32(to), Slot: in.slot, Precedence: in.precedence})
			} else {
				b.graph.Dropped++
			}
		}
	}
}
