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
		if from := len(scene.Boxes) - 2; from >= 0 {
			arrowToLast(scene, from, 2*indent, scene.Boxes[from].Style)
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
	endChain(scene, words.Reach(reach), []diagram.LegendEntry{
		{Label: "program's class", Style: targetClassStyle}, {Label: "JDK class", Style: figures.ContextStyle}, {Label: "archived entry", Style: slotStyles[aot.Archived]},
		{Label: "unresolved entry", Style: slotStyles[aot.Unresolved]}, {Label: "reverted entry", Style: slotStyles[aot.Reverted]},
	})
	return LinkDiagram{Scene: scene, Items: items}
}
