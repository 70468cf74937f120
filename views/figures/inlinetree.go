package figures

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
)

// InlineTree draws what a compilation inlined and what it refused.
func InlineTree(c *jit.Compilation, opts InlineOptions) *diagram.Scene {
	var t tree
	marked := func(box diagram.Box) diagram.Box {
		box.Lines = append(box.Lines, opts.Marks[box.Key].lines()...)
		return box
	}
	parents := []int{t.add(diagram.NoBox, marked(compilationBox(c)), diagram.Edge{})}
	rows, shown := InlineRows(c, opts), 0
	for _, row := range rows {
		edge := diagram.Edge{Tone: diagram.Routine}
		switch {
		case row.Call.ParentInferred:
			edge.Stroke, edge.Tone = diagram.Dotted, diagram.Caution
		case row.Call.Late == jit.Late:
			edge.Stroke, edge.Tone = diagram.Thick, diagram.Late
		}
		parents = append(parents[:row.Depth+1], t.add(parents[row.Depth], marked(rowBox(row, c.Compiler, opts.Filter)), edge))
		if shown++; row.Fold == diagram.Folded {
			shown += row.Below
		}
	}
	scene := t.scene()
	scene.Title = "Inlining in " + FullName(c.Method)
	scene.Subtitle = CompileID(c) + " · " + Kind(c) + " · " + TallyText(c.Tree.Tally())
	if hidden := c.Tree.Tally().Total() - shown; hidden > 0 {
		scene.Subtitle += " · " + Number(hidden) + " hidden by filters"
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

// TallyText returns "12 inlined, 1 intrinsic, 3 not inlined".
func TallyText(tally jit.Tally) string {
	var parts []string
	for _, part := range []struct {
		count int
		look  Look
	}{{tally.Inlined, inlinedLook}, {tally.Intrinsic, intrinsicLook}, {tally.Devirtualized, boundLook}, {tally.Failed, refusedLook}} {
		if part.count > 0 {
			parts = append(parts, Number(part.count)+" "+part.look.Word)
		}
	}
	if len(parts) == 0 {
		return "no calls"
	}
	return strings.Join(parts, ", ")
}

func compilationBox(c *jit.Compilation) diagram.Box {
	facts := CompileID(c) + " " + Kind(c)
	if c.BytecodeSize != jit.Unknown {
		facts += " · " + CalleeSize(int32(c.BytecodeSize))
	}
	box := diagram.Box{Key: RootKey, Style: subjectStyle, Tip: FullName(c.Method), Lines: []diagram.Line{
		{{Text: diagram.Shorten(ShortName(c.Method), maxName), Bold: true}},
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

func rowBox(row InlineRow, compiler jit.Compiler, filter InlineFilter) diagram.Box {
	call := row.Call
	box := callBox(call.Callee.Short(), call, compiler)
	box.Key, box.Fold, box.Tip = row.Key, row.Fold, call.Callee.String()
	box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " · " + CalleeSize(call.Size), Tone: diagram.Routine})
	if row.Fold == diagram.Folded {
		box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " +" + Number(row.Below), Tone: diagram.Accent, Bold: true})
	}
	for _, receiver := range Shares(call) {
		box.Lines = append(box.Lines, diagram.Text(diagram.Shorten(Share(receiver, call.Profile), maxName), diagram.Plain))
		box.Share += float32(receiver.Count) / float32(call.Profile.Total)
	}
	if !row.Passes && filter.Narrows() {
		box.Style = contextStyle
	}
	return box
}
