package inlining

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// markBlocks lists the traps, eliminations and branches at a call and in its body, each as a link to its line.
func (p *Pane) markBlocks(marks inlinefig.Marks) []report.Block {
	const most = 25
	var blocks []report.Block
	where := func(frames []jit.Frame) string {
		if len(frames) == 0 {
			return "place unknown"
		}
		return words.FrameText(frames[0])
	}
	for i, site := range marks.Fired {
		if i == 0 {
			blocks = append(blocks, report.Heading("Traps that fired"))
		}
		text := fmt.Sprintf("%s: %s / %s ×%d", where(site.Frames), site.Reason, site.Action, site.Count)
		blocks = append(blocks, report.Code(text).Toned(diagram.Trouble).Linked(report.Evidence(site.At)))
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
			blocks = append(blocks, report.Heading(section.heading))
		}
		for _, annotation := range noted[:min(most, len(noted))] {
			blocks = append(blocks, report.Code(where(annotation.Frames)+": "+section.text(annotation)).Linked(report.Evidence(annotation.At)))
		}
		blocks = append(blocks, report.AndMore(len(noted)-most)...)
	}
	return blocks
}
