package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
)

// One unit of a Scene is one of Graphviz's points.
const pointsPerInch = 72

// dotText writes a graph as DOT, with node i named n<i> and edge i given the id i.
func dotText(g Graph) string {
	rankdir, exit, entry := "TB", "s", "n"
	if g.LeftToRight {
		rankdir, exit, entry = "LR", "e", "w"
	}
	var edges strings.Builder
	ports := make([][]int, len(g.Nodes))
	end := func(node int, fraction float32, side string) string {
		if fraction <= 0 {
			return fmt.Sprintf("n%d", node)
		}
		length, _ := g.sides(g.Nodes[node])
		at := min(int(fraction*float32(length)), length-1)
		ports[node] = append(ports[node], at)
		return fmt.Sprintf("n%d:p%d:%s", node, at, side)
	}
	for i, edge := range g.Edges {
		fmt.Fprintf(&edges, "%s -> %s [id=%d weight=%d constraint=%t]\n",
			end(edge.From, edge.Leave, exit), end(edge.To, edge.Enter, entry), i, max(edge.Weight, 1), !edge.Back)
	}

	var text strings.Builder
	fmt.Fprintf(&text, "digraph {\ngraph [rankdir=%s nodesep=0.2 ranksep=0.42 %s]\n", rankdir, effort(len(g.Nodes)))
	text.WriteString("node [shape=box fixedsize=true margin=0]\nedge [arrowsize=0.7]\n")
	for i, size := range g.Nodes {
		fmt.Fprintf(&text, "n%d [width=%.4f height=%.4f label=%s]\n",
			i, size.W/pointsPerInch, size.H/pointsPerInch, g.label(size, ports[i]))
	}
	return text.String() + edges.String() + "}\n"
}

// effort returns the settings that keep dot interactive for a graph of that many nodes.
func effort(nodes int) string {
	switch {
	case nodes <= 200:
		return ""
	case nodes <= 500:
		return "nslimit=1 nslimit1=1 mclimit=0.1 remincross=false searchsize=10"
	case nodes <= 1000:
		return "nslimit=0 nslimit1=1 mclimit=0.01 remincross=false"
	default:
		return "nslimit=0 nslimit1=1 mclimit=0.01 remincross=false splines=false"
	}
}

// sides returns, in whole points, the length of the sides of a box that edges touch, and of the other two.
func (g Graph) sides(size diagram.Size) (length, depth int) {
	w, h := max(int(size.W), 1), max(int(size.H), 1)
	if g.LeftToRight {
		return h, w
	}
	return w, h
}

// label returns a blank label for a box. Graphviz can attach an edge only to a part of a label, so a box with ports
// gets a table that fills it, with a cell one point thick named p<at> at each of them.
func (g Graph) label(size diagram.Size, ports []int) string {
	if len(ports) == 0 {
		return `" "`
	}
	length, depth := g.sides(size)
	along, across, separator := "width", "height", ""
	if g.LeftToRight {
		along, across, separator = "height", "width", "</tr><tr>"
	}
	var cells []string
	filled := 0
	fillTo := func(end int) {
		if end > filled {
			cells = append(cells, fmt.Sprintf(`<td port="p%d" fixedsize="true" %s="%d" %s="%d"></td>`,
				filled, along, end-filled, across, depth))
			filled = end
		}
	}
	slices.Sort(ports)
	for _, at := range ports {
		fillTo(at)
		fillTo(at + 1)
	}
	fillTo(length)
	return `<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr>` +
		strings.Join(cells, separator) + `</tr></table>>`
}
