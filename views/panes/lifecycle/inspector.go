package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// inspect makes a method, and one of its versions or none, the subject of all but the story.
func (p *Pane) inspect(life *jit.Life, v *jit.Version) {
	p.life, p.version = life, v
	p.timeline.selectVersion(life, v)
	p.methods.Select(func(row *lifeRow) bool { return row.Life == life })
	blocks := report.MethodTitle(life.Method)
	var lines []source.Pos
	for _, refusal := range life.NotCompilable {
		tier := "any tier"
		if refusal.Tier != jit.Unknown {
			tier = fmt.Sprint("tier ", refusal.Tier)
		}
		blocks, lines = append(blocks, report.Callout("Made not compilable at "+tier, refusal.Reason, diagram.Trouble)), append(lines, refusal.At)
	}
	if v != nil {
		blocks = slices.Concat(blocks, endingBlocks(v), p.trapBlocks(v), report.GoTo(p.linksOf(v)...), versionBlocks(v))
		lines = append(evidenceOf(v), lines...)
	}
	p.Inspector.Set(append(blocks, historyBlocks(life)...)...)
	p.Excerpt.Set(lines...)
}

// evidenceOf returns a version's lines, the cause of its end first.
func evidenceOf(v *jit.Version) []source.Pos {
	var lines []source.Pos
	if v.Ending != nil && v.Ending.Dependency != nil {
		lines = append(lines, v.Ending.Dependency.At)
	}
	for _, site := range v.TrapSites() {
		lines = append(lines, site.At)
	}
	if v.Invalidation != nil {
		lines = append(lines, v.Invalidation.At)
	}
	return append(lines, v.At)
}

func endingBlocks(v *jit.Version) []report.Block {
	name, ending := words.CompileID(v.Compilation), v.Ending
	switch {
	case v.State == jit.Failed:
		return []report.Block{report.Callout(name+" failed", v.Failure, diagram.Trouble)}
	case ending == nil && v.State == jit.Installed:
		return []report.Block{report.Callout(name+" was never invalidated", "", diagram.Good)}
	case ending == nil:
		return nil
	}
	meaning, _, known := jit.ExplainInvalidation(ending.Reason)
	switch {
	case ending.Reason == "":
		meaning = "Logs before JDK 25 give no reason, and this one holds too little to infer it."
	case !known:
		meaning = "Hotlens doesn't know this reason. It is shown as the JVM wrote it."
	}
	tone := diagram.Trouble
	if ending.Routine {
		tone = diagram.Routine
	}
	blocks := []report.Block{report.Callout(name+" ended: "+words.EndingText(ending), meaning, tone)}
	if broken := ending.Dependency; broken != nil {
		blocks = append(blocks, report.Heading("The assumption that broke"), report.Field("Broken by", cmp.Or(broken.Witness, "unknown")), report.Field("Kind", broken.Type))
		if broken.Context != "" {
			blocks = append(blocks, report.Field("About", broken.Context))
		}
		if broken.Method != nil {
			blocks = append(blocks, report.Field("Method", broken.Method.Short()))
		}
		blocks = append(blocks, report.Prose(jit.ExplainDependency(broken.Type)))
	}
	return blocks
}

func (p *Pane) trapBlocks(v *jit.Version) []report.Block {
	const most = 8
	var blocks []report.Block
	sites := v.TrapSites()
	for _, site := range sites[:min(most, len(sites))] {
		meaning, advice := jit.ExplainTrap(site.Reason)
		blocks = append(blocks, report.Heading("Trap, fired "+words.Count(site.Count, "time")), report.Callout(site.Reason, meaning, diagram.Caution))
		for i, frame := range site.Frames {
			text := "in " + words.FrameText(frame)
			if i > 0 {
				text = "inlined into " + words.FrameText(frame)
			}
			block := report.Code(text)
			if path, ok := v.LocateCall(site.Frames[i:]); ok {
				block = block.Linked(report.At(report.InliningView, report.Compilation{ID: v.ID, Path: path}))
			}
			blocks = append(blocks, block)
		}
		if i := slices.IndexFunc(v.Traps, func(t jit.FiredTrap) bool { return t.At == site.At }); i >= 0 && v.Traps[i].Class != "" {
			blocks = append(blocks, report.Field("Missing", v.Traps[i].Class))
		}
		blocks = append(blocks, report.Prose("Action "+site.Action+": "+jit.ExplainAction(site.Action)).Toned(diagram.Routine), report.Prose(advice))
	}
	return append(blocks, report.AndMore(len(sites)-most)...)
}

func versionBlocks(v *jit.Version) []report.Block {
	blocks := []report.Block{report.Heading("Compilation " + words.CompileID(v.Compilation)), report.Field("By", words.Kind(v.Compilation))}
	moment := func(label string, at time.Duration) {
		if at != jit.Unknown {
			blocks = append(blocks, report.Field(label, words.Uptime(at)))
		}
	}
	moment("Queued", v.Queued)
	moment("Started", v.Started)
	moment("Finished", v.Finished)
	if v.Invalidation != nil {
		moment("Invalidated", v.Invalidation.Time)
	}
	if v.State != jit.Installed {
		blocks = append(blocks, report.Field("State", v.State.String()))
	}
	other, changes := timefig.InlinedDifferently(v, v.Life.Versions[:slices.Index(v.Life.Versions, v)])
	if len(changes) > 0 {
		blocks = append(blocks, report.Heading("Inlining against "+words.CompileID(other.Compilation)))
	}
	const most = 30
	for _, change := range changes[:min(most, len(changes))] {
		blocks = append(blocks, report.Code(change.Text).Toned(change.Tone))
	}
	return append(blocks, report.AndMore(len(changes)-most)...)
}

func historyBlocks(life *jit.Life) []report.Block {
	const most = 40
	blocks := []report.Block{report.Heading(words.Count(len(life.Versions), "version"))}
	for i, v := range life.Versions[:min(most, len(life.Versions))] {
		end := v.State.String()
		if v.Ending != nil {
			end = words.EndingText(v.Ending)
		}
		blocks = append(blocks, report.Code(words.CompileID(v.Compilation)+" "+words.ShortKind(v.Compilation)+": "+end).Linked(report.Here(report.VersionIndex(i))))
	}
	return append(blocks, report.AndMore(len(life.Versions)-most)...)
}

// linksOf returns where to go from a version. The first is what a double-click follows.
func (p *Pane) linksOf(v *jit.Version) []report.Link {
	if v == nil {
		return nil
	}
	var frames []jit.Frame
	if v.Ending != nil && v.Ending.Trap != nil {
		frames = v.Ending.Trap.Frames
	} else if len(v.Traps) > 0 {
		frames = v.Traps[0].Frames
	}
	return p.ShowIn(report.CompilationSpot(v.Compilation, frames...))
}
