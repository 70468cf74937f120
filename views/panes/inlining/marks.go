package inlining

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// markBlocks lists the traps, eliminations and branches at a call and in its body, each as a link to its line.
func (p *Pane) markBlocks(marks inlinefig.Marks) []widgets.Block {
	const most = 25
	var blocks []widgets.Block
	where := func(frames []jit.Frame) string {
		if len(frames) == 0 {
			return "place unknown"
		}
		return words.FrameText(frames[0])
	}
	for i, site := range marks.Fired {
		if i == 0 {
			blocks = append(blocks, widgets.Heading("Traps that fired"))
		}
		text := fmt.Sprintf("%s: %s / %s ×%d", where(site.Frames), site.Reason, site.Action, site.Count)
		blocks = append(blocks, widgets.Code(text).Toned(diagram.Trouble).Linked(func() { p.excerpt.Set(site.At) }))
	}
	for _, section := range []struct {
		kind    jit.AnnotationKind
		heading string
		text    func(jit.Annotation) string
	}{
		{jit.EliminatedAllocation, "Eliminated allocations", func(a jit.Annotation) string { return words.ShortClass(a.Class) }},
		{jit.EliminatedLock, "Eliminated locks", func(a jit.Annotation) string { return a.Reason }},
		{jit.Branch, "Branch profiles", func(a jit.Annotation) string {
			return fmt.Sprintf("to %d in %s of %s", a.TargetBCI, words.Percent(a.Taken, a.Taken+a.NotTaken), words.Number(a.Taken+a.NotTaken))
		}},
		{jit.PlantedTrap, "Traps that were planted", func(a jit.Annotation) string { return a.Reason + " / " + a.Action }},
	} {
		noted := slices.DeleteFunc(slices.Clone(marks.Noted), func(a jit.Annotation) bool { return a.Kind != section.kind })
		if len(noted) > 0 {
			blocks = append(blocks, widgets.Heading(section.heading))
		}
		for _, annotation := range noted[:min(most, len(noted))] {
			blocks = append(blocks, widgets.Code(where(annotation.Frames)+": "+section.text(annotation)).Linked(func() { p.excerpt.Set(annotation.At) }))
		}
		blocks = append(blocks, widgets.AndMore(len(noted)-most)...)
	}
	return blocks
}
