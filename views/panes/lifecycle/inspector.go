package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// inspect makes a method, and one of its versions or none, the subject of all but the story.
func (p *Pane) inspect(life *jit.Life, v *jit.Version) {
	p.life, p.version = life, v
	p.timeline.selectVersion(life, v)
	p.methods.Select(func(row *lifeRow) bool { return row.Life == life })
	blocks := views.MethodBlocks(life.Method)
	var lines []source.Pos
	for _, refusal := range life.NotCompilable {
		tier := "any tier"
		if refusal.Tier != jit.Unknown {
			tier = fmt.Sprint("tier ", refusal.Tier)
		}
		blocks, lines = append(blocks, widgets.Callout("Made not compilable at "+tier, refusal.Reason, diagram.Trouble)), append(lines, refusal.At)
	}
	if v != nil {
		blocks = slices.Concat(blocks, endingBlocks(v), p.trapBlocks(v), views.LinkBlocks(p.linksOf(v)...), versionBlocks(v))
		lines = append(evidenceOf(v), lines...)
	}
	p.inspector.Set(append(blocks, p.historyBlocks(life)...)...)
	p.excerpt.Set(lines...)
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

func endingBlocks(v *jit.Version) []widgets.Block {
	name, ending := words.CompileID(v.Compilation), v.Ending
	switch {
	case v.State == jit.Failed:
		return []widgets.Block{widgets.Callout(name+" failed", v.Failure, diagram.Trouble)}
	case ending == nil && v.State == jit.Installed:
		return []widgets.Block{widgets.Callout(name+" was never invalidated", "", diagram.Good)}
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
	blocks := []widgets.Block{widgets.Callout(name+" ended: "+words.EndingText(ending), meaning, tone)}
	if broken := ending.Dependency; broken != nil {
		blocks = append(blocks, widgets.Heading("The assumption that broke"), widgets.Field("Broken by", cmp.Or(broken.Witness, "unknown")), widgets.Field("Kind", broken.Type))
		if broken.Context != "" {
			blocks = append(blocks, widgets.Field("About", broken.Context))
		}
		if broken.Method != nil {
			blocks = append(blocks, widgets.Field("Method", broken.Method.Short()))
		}
		blocks = append(blocks, widgets.Prose(jit.ExplainDependency(broken.Type)))
	}
	return blocks
}

func (p *Pane) trapBlocks(v *jit.Version) []widgets.Block {
	const most = 8
	var blocks []widgets.Block
	sites := v.TrapSites()
	for _, site := range sites[:min(most, len(sites))] {
		meaning, advice := jit.ExplainTrap(site.Reason)
		blocks = append(blocks, widgets.Heading("Trap, fired "+words.Count(site.Count, "time")), widgets.Callout(site.Reason, meaning, diagram.Caution))
		for i, frame := range site.Frames {
			text := "in " + words.FrameText(frame)
			if i > 0 {
				text = "inlined into " + words.FrameText(frame)
			}
			block := widgets.Code(text)
			if path, ok := v.LocateCall(site.Frames[i:]); ok {
				block = block.Linked(views.LinkTo(p.host, "", views.Inlining, views.Compilation{ID: v.ID, Path: path}).Follow)
			}
			blocks = append(blocks, block)
		}
		if i := slices.IndexFunc(v.Traps, func(t jit.FiredTrap) bool { return t.At == site.At }); i >= 0 && v.Traps[i].Class != "" {
			blocks = append(blocks, widgets.Field("Missing", v.Traps[i].Class))
		}
		blocks = append(blocks, widgets.Prose("Action "+site.Action+": "+jit.ExplainAction(site.Action)).Toned(diagram.Routine), widgets.Prose(advice))
	}
	return append(blocks, widgets.AndMore(len(sites)-most)...)
}

func versionBlocks(v *jit.Version) []widgets.Block {
	blocks := []widgets.Block{widgets.Heading("Compilation " + words.CompileID(v.Compilation)), widgets.Field("By", words.Kind(v.Compilation))}
	moment := func(label string, at time.Duration) {
		if at != jit.Unknown {
			blocks = append(blocks, widgets.Field(label, words.Uptime(at)))
		}
	}
	moment("Queued", v.Queued)
	moment("Started", v.Started)
	moment("Finished", v.Finished)
	if v.Invalidation != nil {
		moment("Invalidated", v.Invalidation.Time)
	}
	if v.State != jit.Installed {
		blocks = append(blocks, widgets.Field("State", v.State.String()))
	}
	other, changes := timefig.InlinedDifferently(v, v.Life.Versions[:slices.Index(v.Life.Versions, v)])
	if len(changes) > 0 {
		blocks = append(blocks, widgets.Heading("Inlining against "+words.CompileID(other.Compilation)))
	}
	const most = 30
	for _, change := range changes[:min(most, len(changes))] {
		blocks = append(blocks, widgets.Code(change.Text).Toned(change.Tone))
	}
	return append(blocks, widgets.AndMore(len(changes)-most)...)
}

func (p *Pane) historyBlocks(life *jit.Life) []widgets.Block {
	const most = 40
	blocks := []widgets.Block{widgets.Heading(words.Count(len(life.Versions), "version"))}
	for _, v := range life.Versions[:min(most, len(life.Versions))] {
		end := v.State.String()
		if v.Ending != nil {
			end = words.EndingText(v.Ending)
		}
		blocks = append(blocks, widgets.Code(words.CompileID(v.Compilation)+" "+words.ShortKind(v.Compilation)+": "+end).Linked(func() { p.pick(life, v) }))
	}
	return append(blocks, widgets.AndMore(len(life.Versions)-most)...)
}

// linksOf returns where to go from a version. The first is what a double-click follows.
func (p *Pane) linksOf(v *jit.Version) []views.Link {
	if v == nil {
		return nil
	}
	var frames []jit.Frame
	if v.Ending != nil && v.Ending.Trap != nil {
		frames = v.Ending.Trap.Frames
	} else if len(v.Traps) > 0 {
		frames = v.Traps[0].Frames
	}
	return p.host.ShowIn(views.CompilationSpot(v.Compilation, frames...))
}
