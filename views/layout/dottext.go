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
	var edges strings.Builder
	ports := make([][]int, len(g.Nodes))
	end := func(node int, fraction float32, side string) string {
		if fraction <= 0 {
			return fmt.Sprintf("n%d", node)
		}
		length := wholePoints(g.Nodes[node].W)
		at := min(int(fraction*float32(length)), length-1)
		ports[node] = append(ports[node], at)
		return fmt.Sprintf("n%d:p%d:%s", node, at, side)
	}
	for i, edge := range g.Edges {
		fmt.Fprintf(&edges, "%s -> %s [id=%d weight=%d constraint=%t]\n",
			end(edge.From, edge.Leave, "s"), end(edge.To, edge.Enter, "n"), i, max(edge.Weight, 1), !edge.Back)
	}

	var text strings.Builder
	text.WriteString("digraph {\ngraph [nodesep=0.2 ranksep=0.42]\n")
	text.WriteString("node [shape=box fixedsize=true margin=0]\nedge [arrowsize=0.7]\n")
	for i, size := range g.Nodes {
		fmt.Fprintf(&text, "n%d [width=%.4f height=%.4f label=%s]\n",
			i, size.W/pointsPerInch, size.H/pointsPerInch, dotLabel(size, ports[i]))
	}
	return text.String() + edges.String() + "}\n"
}

func wholePoints(length float32) int { return max(int(length), 1) }

// dotLabel returns a blank label for a box. Graphviz can attach an edge only to a part of a label, so a box with ports
// gets a table that fills it, with a cell one point thick named p<at> at each of them.
func dotLabel(size diagram.Size, ports []int) string {
	if len(ports) == 0 {
		return `" "`
	}
	var cells []string
	filled := 0
	fillTo := func(end int) {
		if end > filled {
			cells = append(cells, fmt.Sprintf(`<td port="p%d" fixedsize="true" width="%d" height="%d"></td>`, filled, end-filled, wholePoints(size.H)))
			filled = end
		}
	}
	slices.Sort(ports)
	for _, at := range ports {
		fillTo(at)
		fillTo(at + 1)
	}
	fillTo(wholePoints(size.W))
	return `<<table border="0" cellborder="0" cellspacing="0" cellpadding="0"><tr>` +
		strings.Join(cells, "") + `</tr></table>>`
}
