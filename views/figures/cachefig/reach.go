package cachefig

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// ReachChain draws the chain of constant-pool entries that leads down to a class, which is the subject.
func ReachChain(reach aot.Reach, subject LinkItem) LinkDiagram {
	return drawLinks(LinkOptions{}, func(opts LinkOptions) LinkDiagram { return reachChain(reach, subject, opts.medium) })
}

func reachChain(reach aot.Reach, subject LinkItem, medium figures.Medium) LinkDiagram {
	const indent, gap = 28, 18
	scene := &diagram.Scene{Title: "Why " + reach.Class + " is in the cache", Subtitle: "References, not the order of loading"}
	items := map[diagram.Key]LinkItem{figures.RootKey: subject}
	addClass := func(key diagram.Key, class string, style diagram.Style) {
		line := diagram.Line{{Text: medium.Fit(class, maxClassName), Bold: true}}
		if len(scene.Boxes) == 0 && reach.FromMain {
			line = append(line, diagram.Span{Text: " · main class (inferred)"})
		}
		stackBox(scene, diagram.Box{Key: key, Style: style, Tip: class, Lines: []diagram.Line{line}}, gap)
		if to := len(scene.Boxes) - 1; to > 0 {
			from := scene.Boxes[to-1]
			scene.Edges = append(scene.Edges, diagram.Edge{From: to - 1, To: to, Tone: from.Tone, Stroke: from.Stroke, Arrow: true, Points: []diagram.Point{
				{X: 2 * indent, Y: from.Rect.Bottom()}, {X: 2 * indent, Y: scene.Boxes[to].Rect.Y},
			}})
		}
	}
	for i, ref := range reach.Chain {
		key, slot, style := diagram.Key(fmt.Sprint("hop ", i)), ref.Slots[0], targetClassStyle
		if jvm.InJDK(ref.Pool.Holder) {
			style = figures.ContextStyle
		}
		addClass(key, ref.Pool.Holder, style)
		stackBox(scene, diagram.Box{Key: slotKey(key, slot), Rect: diagram.Rect{X: indent}, Style: slotStyles[slot.State], Lines: []diagram.Line{slotLine(slot, medium)}}, 0)
		items[key] = LinkItem{Pool: ref.Pool, Asset: ref.Pool.Class, Class: ref.Pool.Holder}
		items[slotKey(key, slot)] = LinkItem{Pool: ref.Pool, Slot: slot, Asset: aot.NoAsset}
	}
	addClass(figures.RootKey, reach.Class, figures.SubjectStyle)
	stackBox(scene, diagram.Paragraph(diagram.Span{Text: words.Reach(reach)}, diagram.Style{Shape: diagram.Bare}, chainWidth).Boxes[0], 12)
	right := max(chainWidth, scene.Bounds().Right())
	drawn := map[diagram.Style]bool{}
	for i := range scene.Boxes {
		scene.Boxes[i].Rect.W, drawn[scene.Boxes[i].Style] = right-scene.Boxes[i].Rect.X, true
	}
	for _, entry := range []diagram.LegendEntry{
		{Label: "program's class", Style: targetClassStyle}, {Label: "JDK class", Style: figures.ContextStyle}, {Label: "archived entry", Style: slotStyles[aot.Archived]},
		{Label: "unresolved entry", Style: slotStyles[aot.Unresolved]}, {Label: "reverted entry", Style: slotStyles[aot.Reverted]},
	} {
		if drawn[entry.Style] {
			scene.Legend = append(scene.Legend, entry)
		}
	}
	return LinkDiagram{Scene: scene, Items: items}
}
