package graphs

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// mostHits bounds the list of hits. The counts go on.
const mostHits = 10_000

// hit is a node that a search found. It holds copies, so that its graph need not stay in memory.
type hit struct {
	row                      *phaseRow
	idx                      int
	id, name, detail, origin string
}

func hitsIn(row *phaseRow, g *ir.Graph, nodes []int32) []hit {
	hits := make([]hit, min(len(nodes), mostHits))
	for i := range hits {
		node := &g.Nodes[nodes[i]]
		hits[i] = hit{row: row, idx: node.Idx, id: strings.Clone(node.ID), name: strings.Clone(node.Name), detail: strings.Clone(node.Detail)}
		if len(node.Frames) > 0 && node.Frames[0].Method.Name != "" {
			hits[i].origin = node.Frames[0].Method.Brief() + " @" + strconv.Itoa(node.Frames[0].BCI)
		}
	}
	return hits
}

func compareHits(a, b hit) int {
	return cmp.Or(cmp.Compare(a.row.phase.Index, b.row.phase.Index), cmp.Compare(a.idx, b.idx))
}

// newHitTable returns the list of hits, which names their graphs if they can be in several.
func newHitTable(several func() bool) *widgets.Table[hit] {
	return widgets.NewTable(
		widgets.Column[hit]{
			Title: "idx", Chars: 5, Numeric: true, Compare: func(a, b hit) int { return cmp.Compare(a.idx, b.idx) },
			Cell: func(h hit) widgets.Cell { return widgets.Cell{Text: strconv.Itoa(h.idx), Tone: diagram.Routine} },
		},
		widgets.Column[hit]{
			Title: "node", Chars: 10, Grow: 1,
			Compare: func(a, b hit) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.detail, b.detail)) },
			Cell: func(h hit) widgets.Cell {
				return widgets.Cell{Spans: diagram.Line{{Text: h.name}, {Text: " " + h.detail, Tone: diagram.Routine}}}
			},
		},
		widgets.Column[hit]{
			Title: "graph", Chars: 16, Grow: 1, When: several, Compare: compareHits,
			Cell: func(h hit) widgets.Cell {
				c := h.row.compilation
				name := "#" + strconv.Itoa(c.ID)
				if c.ID == ir.Unknown {
					name = words.GraphsName(c, words.ShortName)
				}
				return widgets.Cell{Text: name + " " + words.PhaseName(h.row.phase), Full: h.row.title()}
			},
		},
		widgets.TextColumn("bytecode", 14, 0, func(h hit) widgets.Cell { return widgets.Cell{Text: h.origin} }).AsOptional(),
	)
}
