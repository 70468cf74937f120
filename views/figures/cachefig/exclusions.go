package cachefig

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

var (
	rootCauseStyle    = diagram.Style{Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Thick}
	routineCauseStyle = diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Stroke: diagram.Thick}
	casualtyStyle     = diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dashed}
)

const (
	// maxClassName is the most characters of a class's name or of a reason that a box shows on the screen.
	maxClassName = 56
	chainWidth   = maxClassName*diagram.CharWidth + 2*diagram.PaddingX
)

// ExclusionChain draws why a class is or is not cached: from the class down to the root cause, then the explanation.
// A box's key is its class. Only exports use it.
func ExclusionChain(v aot.Verdict) *diagram.Scene {
	scene := &diagram.Scene{Title: "Why " + v.Class + " is " + v.Presence.String()}
	if v.Presence == aot.PresenceUnknown {
		scene.Title = "Is " + v.Class + " cached?"
	}
	if len(v.Causes) == 0 {
		stackBox(scene, presenceBox(v), 0)
	}
	for i, cause := range v.Causes {
		box := exclusionBox(cause, i == len(v.Causes)-1, figures.Export)
		if i == 0 {
			stackBox(scene, box, 0)
			continue
		}
		above := len(scene.Boxes) - 1
		label := diagram.Text(cmp.Or(v.Causes[i-1].Relation, "dependency"), diagram.Routine)
		const indent, gap = 28, 8
		stackBox(scene, diagram.LabelAt(indent, 0, label), gap)
		stackBox(scene, box, gap)
		arrowToLast(scene, above, indent, diagram.Style{Tone: diagram.Routine})
	}
	if len(v.Causes) > 1 {
		scene.Subtitle = "From the class down to the root cause"
	}
	endChain(scene, v.Explanation, exclusionLegend)
	return scene
}

// stackBox puts a box at a gap below the last one.
func stackBox(scene *diagram.Scene, box diagram.Box, gap float32) {
	if last := len(scene.Boxes) - 1; last >= 0 {
		box.Rect.Y = scene.Boxes[last].Rect.Bottom() + gap
	}
	size := diagram.Measure(box.Lines...)
	box.Rect.W, box.Rect.H = size.W, size.H
	scene.Add(box)
}

// arrowToLast draws an arrow at x, from a box down to the last one.
func arrowToLast(scene *diagram.Scene, from int, x float32, style diagram.Style) {
	to := len(scene.Boxes) - 1
	points := []diagram.Point{{X: x, Y: scene.Boxes[from].Rect.Bottom()}, {X: x, Y: scene.Boxes[to].Rect.Y}}
	scene.Edges = append(scene.Edges, diagram.Edge{From: from, To: to, Tone: style.Tone, Stroke: style.Stroke, Arrow: true, Points: points})
}

// endChain puts any explanation below the stacked boxes, lines up their right sides, and adds their legend.
func endChain(scene *diagram.Scene, explanation string, legend []diagram.LegendEntry) {
	if explanation != "" {
		stackBox(scene, diagram.Paragraph(diagram.Span{Text: explanation}, diagram.Style{Shape: diagram.Bare}, chainWidth), 12)
	}
	right := max(chainWidth, scene.Bounds().Right())
	for i := range scene.Boxes {
		scene.Boxes[i].Rect.W = right - scene.Boxes[i].Rect.X
	}
	scene.Legend = figures.LegendFor(scene.Boxes, legend)
}

func presenceBox(v aot.Verdict) diagram.Box {
	switch v.Presence {
	case aot.Cached:
		return classVerdictBox(v.Class, "✓ cached", diagram.Style{Tone: diagram.Good}, figures.Export)
	case aot.NotCached:
		return classVerdictBox(v.Class, "✗ not cached, and no log line says why", diagram.Style{Tone: diagram.Caution, Shape: diagram.Square}, figures.Export)
	}
	return classVerdictBox(v.Class, "? unknown", diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow, Stroke: diagram.Dotted}, figures.Export)
}

func classVerdictBox(class, verdict string, style diagram.Style, medium figures.Medium) diagram.Box {
	return diagram.Box{Key: diagram.Key(class), Style: style, Tip: class + "\n" + verdict, Lines: []diagram.Line{
		{{Text: medium.Fit(class, maxClassName), Bold: true}},
		diagram.Text(medium.Shorten(verdict, maxClassName), style.Tone),
	}}
}

// exclusionBox returns the box of an excluded class. The last class of a cycle is not marked as the root cause.
func exclusionBox(x aot.Exclusion, last bool, medium figures.Medium) diagram.Box {
	if !last || x.Cause != "" {
		box := classVerdictBox(x.Class, "✗ "+cmp.Or(x.Relation, "dependency")+" is excluded", casualtyStyle, medium)
		box.Tip = x.Class + "\n" + x.Reason
		return box
	}
	style := rootCauseStyle
	if _, _, routine := aot.ExplainExclusion(x.Reason); routine {
		style = routineCauseStyle
	}
	reason := cmp.Or(x.Reason, "its own reason is not in the log")
	if x.Version > 0 && x.IsRoot() {
		reason = fmt.Sprintf("old class file, version %d", x.Version)
	}
	return classVerdictBox(x.Class, "✗ "+reason, style, medium)
}

var exclusionLegend = []diagram.LegendEntry{
	{Label: "root cause", Style: rootCauseStyle},
	{Label: "routine exclusion", Style: routineCauseStyle},
	{Label: "excluded because of another", Style: casualtyStyle},
}

// Casualties draws a root cause and all the classes that are excluded because of it. A box's key is its class.
func Casualties(root *aot.Casualty) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return casualties(root, medium) })
}

func casualties(root *aot.Casualty, medium figures.Medium) *diagram.Scene {
	var t figures.Tree
	var add func(parent int, casualty *aot.Casualty)
	add = func(parent int, casualty *aot.Casualty) {
		box := exclusionBox(casualty.Exclusion, casualty == root, medium)
		if casualty.Total > 1 {
			box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " · takes " + words.Count(casualty.Total-1, "class"), Tone: diagram.Routine})
		}
		index := t.Add(parent, box, diagram.Edge{Tone: diagram.Routine, Arrow: true})
		for _, taken := range casualty.Taken {
			add(index, taken)
		}
	}
	add(diagram.NoBox, root)
	scene := t.Scene()
	scene.Title, scene.Subtitle = root.Class+" is left out of the cache", "No other class was skipped because of it"
	if root.Total > 1 {
		scene.Title = "What " + root.Class + " keeps out of the cache"
		scene.Subtitle = words.Count(root.Total-1, "other class") + " skipped because of it"
	} else if root.MayBeOld() && root.Version == 0 && !root.IsProxy() {
		scene.Subtitle = "The cause may be a supertype: open the jars to see"
	}
	scene.Legend = figures.LegendFor(scene.Boxes, exclusionLegend)
	return scene
}
