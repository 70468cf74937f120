package igv

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
)

// maxEmptySlots is far more empty input slots than a real graph has. Past it a gap is written as one "_", so that a
// wild slot number costs no memory.
const maxEmptySlots = 4 << 20

// dumper composes the lines that HotSpot would print for the nodes of a graph.
type dumper struct {
	graph      *ir.Graph
	line       []byte
	emptySlots int
}

func composeDumps(g *ir.Graph) {
	d := dumper{graph: g}
	for i := range g.Nodes {
		g.Nodes[i].Dump = d.compose(&g.Nodes[i])
	}
}

func (d *dumper) compose(n *ir.Node) string {
	d.line = d.line[:0]
	d.idx(n)
	d.write(" ", n.Name, "  === ")
	d.inputs(n)
	d.write(" [[ ")
	for _, e := range n.Out {
		d.idx(&d.graph.Nodes[d.graph.Edges[e].To])
	}
	d.write("]] ", n.Spec)
	if orig := n.Property("debug_orig"); orig != "" {
		d.write(" !orig=", orig)
	}
	if jvms := n.Property("jvms"); jvms != "" {
		d.write(" !jvms: ", jvms)
	} else {
		for line := range strings.FieldsSeq(n.Property("line")) {
			if line != "_" {
				d.write(" (line ", line, ")")
			}
		}
	}
	return string(d.line)
}

func (d *dumper) inputs(n *ir.Node) {
	next := 0
	for _, i := range n.In {
		e := d.graph.Edges[i]
		gap := max(0, int(e.Slot)-next)
		if gap > maxEmptySlots-d.emptySlots {
			gap = 1
		}
		for range gap {
			d.write("_ ")
		}
		d.emptySlots = min(d.emptySlots+gap, maxEmptySlots)
		d.idx(&d.graph.Nodes[e.From])
		next = int(e.Slot) + 1
	}
}

// idx writes a node's number, or its id if it has none, and a space.
func (d *dumper) idx(n *ir.Node) {
	if n.Idx == ir.Unknown {
		d.write(n.ID, " ")
		return
	}
	d.line = append(strconv.AppendInt(d.line, int64(n.Idx), 10), ' ')
}

func (d *dumper) write(texts ...string) {
	for _, text := range texts {
		d.line = append(d.line, text...)
	}
}
