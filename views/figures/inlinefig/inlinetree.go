// Package inlinefig draws inline trees, callers, and the changes between two trees. It is part of the Hotlens program,
// not of its public interface.
package inlinefig

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// Tree draws what a compilation inlined and what it refused.
func Tree(c *jit.Compilation, opts Options) *diagram.Scene {
	var t figures.Tree
	marked := func(box diagram.Box) diagram.Box {
		box.Lines = append(box.Lines, opts.Marks[box.Key].lines()...)
		return box
	}
	parents := []int{t.Add(diagram.NoBox, marked(compilationBox(c)), diagram.Edge{})}
	rows, shown := Rows(c, opts), 0
	for _, row := range rows {
		edge := diagram.Edge{Tone: diagram.Routine}
		switch {
		case row.Call.ParentInferred:
			edge.Stroke, edge.Tone = diagram.Dotted, diagram.Caution
		case row.Call.Late == jit.Late:
			edge.Stroke, edge.Tone = diagram.Thick, diagram.Late
		}
		parents = append(parents[:row.Depth+1], t.Add(parents[row.Depth], marked(rowBox(row, words.LookOf(row.Call, c.Compiler, opts.VM), opts.Filter)), edge))
		if shown++; row.Fold == diagram.Folded {
			shown += row.Below
		}
	}
	scene := t.Scene()
	scene.Title = "Inlining in " + words.FullName(c.Method)
	scene.Subtitle = words.CompileID(c) + " · " + words.Kind(c) + " · " + words.TallyText(c.Tree.Tally())
	if hidden := c.Tree.Tally().Total() - shown; hidden > 0 {
		scene.Subtitle += " · " + words.Number(hidden) + " hidden by filters"
	}
	scene.Legend = outcomeLegend(scene.Boxes)
	for _, row := range rows {
		if row.Call.ParentInferred {
			scene.Legend = append(scene.Legend, diagram.LegendEntry{
				Label: "caller inferred", Edge: true, Style: diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted},
			})
			break
		}
	}
	return scene
}

func compilationBox(c *jit.Compilation) diagram.Box {
	facts := words.CompileID(c) + " " + words.Kind(c)
	if c.BytecodeSize != jit.Unknown {
		facts += " · " + words.CalleeSize(int32(c.BytecodeSize))
	}
	box := diagram.Box{Key: figures.RootKey, Style: figures.SubjectStyle, Tip: words.FullName(c.Method), Lines: []diagram.Line{
		{{Text: diagram.Shorten(words.ShortName(c.Method), figures.MaxName), Bold: true}},
		diagram.Text(facts, diagram.Routine),
	}}
	if c.State == jit.Unfinished || c.State == jit.Failed {
		box.Lines = append(box.Lines, diagram.Text("! "+c.State.String(), diagram.Trouble))
	}
	if c.Tree != nil && c.Tree.Uncertain != "" {
		box.Lines = append(box.Lines, diagram.Line{{Text: "? uncertain tree", Tone: diagram.Caution, Bold: true}})
	}
	return box
}

func rowBox(row Row, look words.Look, filter Filter) diagram.Box {
	call := row.Call
	box := callBox(call.Callee.Short(), call, look)
	box.Key, box.Fold, box.Tip = row.Key, row.Fold, call.Callee.String()
	box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " · " + words.CalleeSize(call.Size), Tone: diagram.Routine})
	if row.Fold == diagram.Folded {
		box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " +" + words.Number(row.Below), Tone: diagram.Accent, Bold: true})
	}
	for _, receiver := range words.Shares(call) {
		box.Lines = append(box.Lines, diagram.Text(diagram.Shorten(words.Share(receiver, call.Profile), figures.MaxName), diagram.Plain))
		box.Share += float32(receiver.Count) / float32(call.Profile.Total)
	}
	if !row.Passes && filter.Narrows() {
		box.Style = figures.ContextStyle
	}
	return box
}
