package inlinefig

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// Weights says what the widths of an icicle stand for.
type Weights struct {
	// Name completes "as wide as its".
	Name string
	// Self returns the weight of a call without the calls in it, or that of the compiled method for a Row with no Call.
	Self func(*jit.Compilation, Row) int
	// Text writes a weight.
	Text func(int) string
	// Measured is set where a call of any outcome can have a weight. Those without one are then left out.
	Measured bool
}

// BySamples gives each call the samples in it and below it. Under recursion, a sample goes to the innermost call.
func BySamples(shares *profile.Shares) Weights {
	return Weights{
		Name: "samples", Measured: true,
		Self: func(c *jit.Compilation, row Row) int {
			if row.Call != nil {
				return int(shares.Innermost(row.Call))
			}
			own := shares.Compilation(c).Total
			for _, call := range c.Tree.All() {
				own -= shares.Innermost(call)
			}
			return int(own)
		},
		Text: func(samples int) string { return words.SampleShare(int64(samples), shares.Total) },
	}
}

// ByBytecode gives each call the bytes of bytecode that it brought into the compilation.
var ByBytecode = Weights{
	Name: "bytecode",
	Self: func(c *jit.Compilation, row Row) int {
		switch {
		case row.Call == nil:
			return max(c.BytecodeSize, 1)
		case row.Call.Outcome == jit.Inlined:
			return max(int(row.Call.Size), 1)
		}
		return 0
	},
	Text: func(bytes int) string { return words.Number(bytes) + " B" },
}

// byMethods stands in for ByBytecode in a recording, which has no sizes.
var byMethods = Weights{Name: "inlined code", Self: ByBytecode.Self, Text: func(n int) string { return words.Count(n, "method") }}

// Icicle draws a whole tree in one view. A call that weighs nothing is a stub, in the room that its caller's own weight
// leaves. Calls that the options hide leave a gap, so that every width stays true.
func Icicle(c *jit.Compilation, opts Options, weights Weights) *figures.Icicle {
	if weights.Name == ByBytecode.Name && c.Recorded {
		weights = byMethods
	}
	rows := append([]Row{{Key: figures.RootKey, Depth: -1}}, Rows(c, opts)...)
	totals, note := totalWeights(c, weights), hiddenNote(c, rows[1:])
	if weights.Measured {
		all := len(rows)
		rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Call != nil && totals[row.Key] == 0 })
		note += measuredNote(c, opts, totals, all-len(rows))
	}
	icicle := &figures.Icicle{Icicle: layout.NewIcicle(weightedNodes(rows, totals)), Noun: "call"}
	style := func(row Row) diagram.Style {
		look := words.LookOf(row.Call, c.Compiler, opts.VM)
		if look == words.Refused && !weights.Measured {
			look.Style = refusedStub
		}
		return styleOf(row, look, opts.Filter)
	}
	index, styles := map[diagram.Key]int{figures.RootKey: 0}, make([]diagram.Box, len(rows))
	for i := 1; i < len(rows); i++ {
		index[rows[i].Key], styles[i].Style = i, style(rows[i])
		if styles[i].Fill == diagram.Solid {
			icicle.Notable = append(icicle.Notable, i)
		}
	}
	icicle.Find = func(key diagram.Key) (int, bool) { node, ok := index[key]; return node, ok }
	describe := func(i int) figures.IcicleNode {
		row, total := rows[i], totals[rows[i].Key]
		node := figures.IcicleNode{Key: row.Key, Style: figures.SubjectStyle, Names: names(c.Method), Detail: weights.Text(total)}
		share := "\n" + node.Detail + " of " + weights.Name + " with the calls in it, " + words.Percent(total, totals[figures.RootKey]) + " of all"
		if weights.Measured {
			share += " in this compilation"
		}
		if row.Call == nil {
			node.Tip = words.FullJavaName(c.Method) + share
			return node
		}
		look := words.LookOf(row.Call, c.Compiler, opts.VM)
		verdict, about := words.Verdict(row.Call, look)+words.LateMark(row.Call), facts(c, row, opts)
		for _, receiver := range words.Shares(row.Call) {
			about = append(about, words.Share(receiver, row.Call.Profile))
		}
		node.Style, node.Names = styles[i].Style, names(row.Call.Callee)
		node.Tip = words.FullJavaName(row.Call.Callee) + "\n" + verdict + " · " + strings.Join(about, " · ")
		if total == 0 {
			node.Stub, node.Detail = look.Sign, strings.TrimPrefix(verdict, look.Sign+" ")
		} else {
			node.Tip += share
		}
		return node
	}
	nodes := make([]figures.IcicleNode, len(rows))
	for i := range nodes {
		nodes[i] = describe(i)
	}
	icicle.Describe = func(i int) figures.IcicleNode { return nodes[i] }
	icicle.Title, icicle.Subtitle = heading(c)
	icicle.Subtitle += note
	if opts.Depth > 0 {
		icicle.Subtitle += " · to depth " + words.Number(opts.Depth)
	}
	if c.Tree != nil && c.Tree.Uncertain != "" {
		icicle.Subtitle += " · uncertain tree"
	}
	icicle.Legend = outcomeLegend(styles[1:])
	for i := range icicle.Legend {
		if entry := &icicle.Legend[i]; entry.Style == words.Refused.Style && !weights.Measured {
			entry.Style = refusedStub
		}
	}
	if len(icicle.Legend) > 0 && (weights.Measured || icicle.Legend[0].Style == words.Inlined.Style) {
		icicle.Legend[0].Label += ", as wide as its " + weights.Name
	}
	return icicle
}

// measuredNote says what the widths are, and why they can be less than the calls' shares elsewhere.
func measuredNote(c *jit.Compilation, opts Options, totals map[diagram.Key]int, leftOut int) string {
	note := " · widths are samples" + samplesNote(c, opts)
	if leftOut > 0 {
		note += " · " + words.Count(leftOut, "call") + " with no width left out"
	}
	if slices.ContainsFunc(Rows(c, opts), func(row Row) bool { return int(opts.samples(row.Call)) > totals[row.Key] }) {
		note += " · a recursive sample counts at its innermost call"
	}
	return note
}

// refusedStub is the only round and solid mark, so it is told from the others at any size.
var refusedStub = diagram.Style{Tone: words.Refused.Tone, Shape: diagram.Pill, Stroke: words.Refused.Stroke, Fill: diagram.Solid}

func names(m *jvm.Method) []string {
	if m == nil {
		return []string{words.ShortName(m)}
	}
	return []string{m.Short(), m.Brief()}
}

// totalWeights returns the weight of every call, with all the calls in it.
func totalWeights(c *jit.Compilation, weights Weights) map[diagram.Key]int {
	totals, chain := map[diagram.Key]int{figures.RootKey: weights.Self(c, Row{Key: figures.RootKey})}, []diagram.Key{figures.RootKey}
	for _, row := range Rows(c, Options{}) {
		chain = append(chain[:row.Depth+1], row.Key)
		self := weights.Self(c, row)
		for _, key := range chain {
			totals[key] += self
		}
	}
	return totals
}

// weightedNodes shares out among a call's stubs what its other calls leave of its width.
func weightedNodes(rows []Row, totals map[diagram.Key]int) []layout.WeightedNode {
	nodes, stubs, chain := make([]layout.WeightedNode, len(rows)), make([][]int, len(rows)), []int{-1}
	for i, row := range rows {
		parent, total := chain[row.Depth+1], float64(totals[row.Key])
		nodes[i], chain = layout.WeightedNode{Parent: parent, Self: total}, append(chain[:row.Depth+2], i)
		switch {
		case i == 0:
		case total == 0:
			stubs[parent] = append(stubs[parent], i)
		default:
			nodes[parent].Self -= total
		}
	}
	for parent, children := range stubs {
		room := nodes[parent].Self
		for _, stub := range children {
			nodes[stub].Self, nodes[parent].Self = room/float64(len(children)), 0
		}
	}
	return nodes
}
