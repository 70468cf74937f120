package lifereport

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// mostListed bounds the lists of a method's versions and bans.
const mostListed = 40

// Version describes a method and one of its versions, or none if v is nil. It also returns the lines of the log
// that show them.
func Version(life *jit.Life, v *jit.Version, library *classes.Library, shares *profile.Shares, links []report.Link) ([]report.Block, []source.Pos) {
	blocks := report.Page(report.MethodTitle(life.Method))
	var lines []source.Pos
	for _, refusal := range life.NotCompilable[:min(mostListed, len(life.NotCompilable))] {
		tier := "any tier"
		if refusal.Tier != jit.Unknown {
			tier = fmt.Sprint("tier ", refusal.Tier)
		}
		blocks, lines = append(blocks, report.Callout("Made not compilable at "+tier, refusal.Reason, diagram.Trouble)), append(lines, refusal.At)
	}
	blocks.Add(report.AndMore(len(life.NotCompilable) - mostListed)...)
	if v != nil {
		blocks = slices.Concat(blocks, endingBlocks(v), trapBlocks(v, library), report.GoTo(links...), report.CodeSamples(shares, v.Compilation), versionBlocks(v, library))
		lines = append(evidenceOf(v), lines...)
	}
	return slices.Concat(blocks, historyBlocks(life, v, shares), report.MethodSamples(shares, life.Method)), lines
}

// evidenceOf returns a version's lines, the cause of its end first.
func evidenceOf(v *jit.Version) []source.Pos {
	var lines []source.Pos
	if v.Ending != nil && v.Ending.Dependency != nil {
		lines = append(lines, v.Ending.Dependency.At)
		if load := v.Ending.Implementor; load != nil {
			lines = append(lines, load.At)
		}
	}
	for _, site := range v.TrapSites() {
		lines = append(lines, site.At)
	}
	if v.Invalidation != nil {
		lines = append(lines, v.Invalidation.At)
	}
	if v.Flush != nil && !slices.Contains(lines, v.Flush.At) {
		lines = append(lines, v.Flush.At)
	}
	return append(lines, v.At)
}

func endingBlocks(v *jit.Version) []report.Block {
	name, ending := words.CompileID(v.Compilation), v.Ending
	switch {
	case v.State == jit.Failed:
		return []report.Block{report.Callout(name+" failed", cmp.Or(v.Failure, "These files don't say why."), diagram.Trouble)}
	case ending == nil && v.Flush != nil:
		meaning, _, _ := jit.ExplainInvalidation(words.FlushReason(v.Flush))
		return []report.Block{report.Callout(name+" ended: "+words.FlushReason(v.Flush), meaning, diagram.Routine)}
	case v.FateUnknown && v.Recorded:
		return []report.Block{report.Callout(name+": "+words.NoEnd(v), words.EndsUnrecorded, diagram.Routine)}
	case v.FateUnknown:
		return []report.Block{report.Callout(name+": "+words.NoEnd(v), "These files don't report every invalidation.", diagram.Routine)}
	case ending == nil && v.State == jit.Installed:
		const caveat = "The collector can also remove code. From JDK 21, only -Xlog:codecache=debug shows that."
		return []report.Block{report.Callout(name+" was "+words.NotInvalidated, caveat, diagram.Good)}
	case ending == nil:
		return nil
	}
	meaning, _, known := jit.ExplainInvalidation(ending.Reason)
	switch {
	case ending.ByFlightRecorder():
		meaning = words.FlightRecorderMeaning
	case ending.Reason == "" && v.Invalidation.Implied:
		meaning = "The method was compiled again, so this code was gone by then. A recording doesn't say when or why; -XX:+LogCompilation does."
	case ending.Reason == "":
		meaning = "Logs before JDK 25 give no reason, and this one holds too little to infer it."
	case !known:
		meaning = "Hotlens doesn't know this reason. It is shown as the JVM wrote it."
	}
	blocks := report.Page{report.Callout(name+" ended: "+words.EndingText(ending), meaning, words.EndingTone(ending))}
	if broken := ending.Dependency; broken != nil {
		blocks.Add(report.Heading("The assumption that broke"), report.Field("Broken by", words.Breaker(ending, wholeClass)), report.Field("Kind", broken.Type))
		blocks.FieldIf(broken.Context != "", "About", broken.Context)
		if broken.Method != nil {
			blocks.Add(report.Field("Method", words.JavaName(broken.Method)))
		}
		blocks.Add(report.Prose(jit.ExplainDependency(broken.Type)))
		if broken.Breach() == jit.NewImplementor {
			blocks.Add(report.Prose("The JVM names only the interface. The class is inferred where the run has an -Xlog:class+load log that leaves no choice."))
		}
	}
	blocks.FieldIf(ending.ByFlightRecorder(), "Cause", words.FlightRecorderStart)
	return blocks
}

func trapBlocks(v *jit.Version, library *classes.Library) []report.Block {
	const most = 8
	var blocks report.Page
	sites := v.TrapSites()
	for _, site := range sites[:min(most, len(sites))] {
		meaning, advice := jit.ExplainTrap(site.Reason)
		blocks.Add(report.Heading("Trap, fired "+words.Count(site.Count, "time")), report.Callout(site.Reason, meaning, diagram.Caution))
		for i, frame := range site.Frames {
			place := words.FrameText(frame)
			if line := library.FrameLine(v.Compilation, site.Frames[i:]); line != "" {
				place = fmt.Sprintf("%s (%s, bci %d)", words.ShortName(frame.Method), line, frame.BCI)
			}
			text := "in " + place
			if i > 0 {
				text = "inlined into " + place
			} else if site.Resumed {
				text = "resumed " + text
			}
			block := report.Code(text)
			if path, ok := v.LocateCall(site.Frames[i:]); ok {
				block = block.Linked(report.At(report.InliningView, report.Compilation{ID: v.ID, Path: path}))
			}
			blocks.Add(block)
		}
		if guard := site.Guard; guard != nil {
			blocks.Add(report.Field("Failed guard", guard.Node+" "+guard.Name).Linked(report.At(report.GraphsView, report.Node{Graph: guard.Graph, ID: guard.Node})))
			blocks.FieldIf(guard.Inferred, "Its place", "inferred from the nodes around it, or from the later check whose test it took over")
			blocks.FieldIf(guard.Merged != nil, "Stands for", mergedText(guard))
			if !site.Resumed && len(guard.ResumedAt) > 0 {
				blocks.Add(report.Field("Resumed in", words.FrameText(guard.ResumedAt[0])))
			}
		}
		if site.Resumed {
			blocks.Add(report.Note(resumedMeaning + " " + whereGuardIs(site)))
			blocks.FieldIf(site.DebugID != 0, "Debug id", fmt.Sprint(site.DebugID))
		}
		if i := slices.IndexFunc(v.Traps, func(t jit.FiredTrap) bool { return t.At == site.At }); i >= 0 && v.Traps[i].Class != "" {
			blocks.Add(report.Field("Missing", v.Traps[i].Class))
		}
		blocks.Add(report.Note("Action "+site.Action+": "+jit.ExplainAction(site.Action)), report.Prose(advice))
	}
	return append(blocks, report.AndMore(len(sites)-most)...)
}

func versionBlocks(v *jit.Version, library *classes.Library) []report.Block {
	blocks := report.Page{report.Heading("Compilation " + words.CompileID(v.Compilation)), report.Field("By", words.Kind(v.Compilation))}
	moment := func(label string, at time.Duration) { blocks.FieldIf(at != jit.Unknown, label, words.Uptime(at)) }
	moment("Queued", v.Queued)
	moment("Started", v.Started)
	moment("Finished", v.Finished)
	if v.Invalidation != nil && !v.EndedByFlush() {
		label := "Invalidated"
		if v.Invalidation.Implied {
			label = "Gone by"
		}
		moment(label, v.Invalidation.Time)
	}
	if v.Flush != nil {
		moment("Flushed", v.Flush.Time)
	}
	blocks.FieldIf(v.State != jit.Installed, "State", v.State.String())
	other, changes := timefig.InlinedDifferently(v, v.Life.Versions[:slices.Index(v.Life.Versions, v)], library)
	if len(changes) > 0 {
		blocks.Add(report.Heading("Inlining against " + words.CompileID(other.Compilation)))
	}
	const most = 30
	return append(blocks, report.List(changes, most, func(change diagram.Span) report.Block { return report.Code(change.Text).Toned(change.Tone) })...)
}

// historyBlocks lists the versions around one, which may be nil, with links to those before and after.
func historyBlocks(life *jit.Life, around *jit.Version, shares *profile.Shares) []report.Block {
	count := len(life.Versions)
	from := max(0, min(slices.Index(life.Versions, around)-mostListed/2, count-mostListed))
	to := min(count, from+mostListed)
	blocks := report.Page{report.Heading(words.Count(count, "version"))}
	if from > 0 {
		blocks.Add(report.Prose(words.Number(from) + " earlier").Linked(report.Here(report.VersionIndex(from - 1))))
	}
	for i := from; i < to; i++ {
		link := versionLink(life, i)
		if share := versionShare(life.Versions[i], shares); share != "" {
			link.Text += " · " + share
		}
		blocks.Add(link)
	}
	if to < count {
		blocks.Add(report.Prose(words.Number(count-to) + " later").Linked(report.Here(report.VersionIndex(to))))
	}
	return blocks
}

func versionLink(life *jit.Life, i int) report.Block {
	v := life.Versions[i]
	end := cmp.Or(words.EndText(v), v.State.String())
	return report.Code(words.CompileID(v.Compilation) + " " + words.ShortKind(v.Compilation) + ": " + end).Linked(report.Here(report.VersionIndex(i)))
}

// Fold describes a stretch that a story has folded, with links to versions spread evenly over it.
func Fold(life *jit.Life, fold timefig.Fold) []report.Block {
	blocks := report.Page(report.MethodTitle(life.Method))
	blocks.Add(report.Heading(words.Count(len(fold), "version")+" folded"),
		report.Prose("Pick one to unfold the story around it. A double-click on the fold picks the middle one."))
	first, listed := slices.Index(life.Versions, fold[0]), min(mostListed, len(fold))
	for i := range listed {
		blocks.Add(versionLink(life, first+i*(len(fold)-1)/max(1, listed-1)))
	}
	return blocks
}
