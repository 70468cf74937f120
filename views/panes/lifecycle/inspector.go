package lifecycle

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/lifereport"
)

// inspect selects a method, and one of its versions or none, in the timeline, the list and the inspector.
func (p *Pane) inspect(life *jit.Life, v *jit.Version) {
	p.life, p.version = life, v
	p.timeline.selectVersion(life, v)
	p.methods.Select(func(row *lifeRow) bool { return row.Life == life })
	blocks, lines := lifereport.Version(life, v, p.library, p.shares, p.linksOf(v))
	p.Inspect(blocks, lines...)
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
