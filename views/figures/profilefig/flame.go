// Package profilefig draws profiles: the flame graph and the warm-up strip. It is part of the Hotlens program, not of
// its public interface.
package profilefig

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// Flame is a call tree, laid out. It never changes.
type Flame struct {
	*profile.Tree
	Words Wording

	layout *layout.Icicle
	names  [][3]string // of each label
	legend []diagram.LegendEntry
	doubts []string
}

// Scene draws a selection's whole flame graph for a file, with the reasons to doubt it in its subtitle.
func Scene(s *profile.Selection, shape profile.Shape) *diagram.Scene {
	return NewFlame(s.Tree(shape)).Icicle(nil).Export()
}

// NewFlame lays a tree out.
func NewFlame(tree *profile.Tree) *Flame {
	f := &Flame{Tree: tree, Words: WordingOf(tree.Selection), names: make([][3]string, len(tree.Labels)), doubts: tree.Doubts()}
	weighted := make([]layout.WeightedNode, len(tree.Nodes))
	var ways profile.Mix
	var byOptimized, byOthers bool
	for i := range tree.Nodes {
		node := &tree.Nodes[i]
		weighted[i] = layout.WeightedNode{Parent: int(node.Parent), Self: float64(node.Total)}
		if i > 0 {
			weighted[node.Parent].Self -= float64(node.Total)
		}
		if tree.Labels[node.Label].Kind == profile.MethodLabel {
			ways[node.Way]++
		}
		byOptimized, byOthers = byOptimized || node.CalledByOptimized > 0, byOthers || node.Called > node.CalledByOptimized
	}
	f.layout = layout.NewIcicle(weighted)
	for i, label := range tree.Labels {
		f.names[i] = Names(label)
	}
	for way, nodes := range ways {
		if nodes > 0 {
			f.legend = append(f.legend, diagram.LegendEntry{Label: f.Words.Way(profile.Way(way)), Style: looks[way].Style})
		}
	}
	if byOptimized {
		f.legend = append(f.legend, diagram.LegendEntry{Label: "✗ call from " + f.Words.Optimizer, Style: optimizedCall, Edge: true})
	}
	if byOthers {
		label := "call from C1"
		if ways[profile.InCompiled]+ways[profile.InlinedInCompiled] > 0 {
			label = "call from other compiled code"
			if !byOptimized {
				label = "call from compiled code"
			}
		}
		f.legend = append(f.legend, diagram.LegendEntry{Label: label, Style: otherCall, Edge: true})
	}
	return f
}

// Key returns the key of a node's box. It holds in this Flame only.
func Key(node int) diagram.Key { return diagram.Key(strconv.Itoa(node)) }

// Node returns the node that has a key.
func (f *Flame) Node(key diagram.Key) (int, bool) {
	node, err := strconv.Atoi(string(key))
	return node, err == nil && node >= 0 && node < len(f.Nodes)
}

// Names returns the Names of a node's label.
func (f *Flame) Names(node int) [3]string { return f.names[f.Nodes[node].Label] }

// Highlight is the boxes of some labels.
type Highlight struct {
	// Nodes has the heaviest first.
	Nodes []int
	// Weight counts each stack that has any of the labels once.
	Weight int64

	labels []bool
}

// Highlight finds the labels that match, given with their longest name.
func (f *Flame) Highlight(matches func(label profile.Label, name string) bool) *Highlight {
	h := &Highlight{labels: make([]bool, len(f.Labels))}
	for i := 1; i < len(f.Labels); i++ {
		h.labels[i] = matches(f.Labels[i], f.names[i][0])
	}
	for i := range f.Nodes {
		if h.labels[f.Nodes[i].Label] {
			h.Nodes = append(h.Nodes, i)
		}
	}
	slices.SortFunc(h.Nodes, func(a, b int) int { return cmp.Or(cmp.Compare(f.Nodes[b].Total, f.Nodes[a].Total), a-b) })
	h.Weight = f.Matching(h.labels)
	return h
}

// Icicle returns the picture, in which the boxes of a highlight are solid. The highlight may be nil.
func (f *Flame) Icicle(h *Highlight) *figures.Icicle {
	const tallRows, mostNotable = 16, 100
	icicle := &figures.Icicle{
		Icicle: f.layout, Title: "CPU samples", Subtitle: f.Words.Extent(), Legend: slices.Clip(f.legend), Noun: "frame",
		Find: f.Node, Dense: f.layout.Rows() > tallRows,
		Describe: func(node int) figures.IcicleNode { return f.describe(node, h) },
	}
	if f.Scope.Allocations {
		icicle.Title = "Allocated bytes"
	}
	if f.Shape.BottomUp {
		icicle.Title += ", bottom-up"
	}
	if f.Shape.ByThread {
		icicle.Title += ", by thread"
	}
	icicle.Subtitle += " · each box shows how most of its samples ran"
	icicle.Caveats = f.doubts
	if h != nil {
		icicle.Notable = slices.Sorted(slices.Values(h.Nodes[:min(len(h.Nodes), mostNotable)]))
		icicle.Subtitle += " · solid boxes are highlighted"
	}
	return icicle
}

func (f *Flame) describe(i int, h *Highlight) figures.IcicleNode {
	node := &f.Nodes[i]
	names := &f.names[node.Label]
	box := figures.IcicleNode{Key: Key(i), Style: groupStyle, Names: names[1:], Detail: f.Words.Percent(node.Total)}
	how := ""
	switch f.Labels[node.Label].Kind {
	case profile.MethodLabel:
		box.Style, how = looks[node.Way].Style, " · "+f.Words.Way(node.Way)
	case profile.TruncatedLabel, profile.NoStackLabel:
		box.Style = gapStyle
	default:
	}
	box.Tip = names[0] + "\n" + box.Detail + " · " + f.Words.Amount(node.Total) + how
	box.Detail += how
	if node.Called > 0 {
		share := func(weight int64) float32 { return float32(weight) / float32(node.Total) }
		box.Rules = [2]figures.Rule{
			{Style: optimizedCall, Share: share(node.CalledByOptimized)}, {Style: otherCall, Share: share(node.Called - node.CalledByOptimized)},
		}
		box.Tip += "\nA real call in " + words.Percent(int(node.Called), int(node.Total)) + " of these"
		if 2*node.CalledByOptimized > node.Total && !f.Shape.BottomUp {
			box.Names = []string{"✗ " + names[1], "✗ " + names[2], names[2]}
		}
	}
	if h != nil && h.labels[node.Label] {
		box.Fill = diagram.Solid
	}
	return box
}
