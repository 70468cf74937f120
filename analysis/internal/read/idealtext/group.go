package idealtext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const finalCode = "FINAL_CODE"

// milestones is the phases that a compilation passes at most once, in their order.
var milestones = []string{
	"BEFORE_STRINGOPTS", "AFTER_STRINGOPTS", "AFTER_PARSING", "ITER_GVN1", "PHASEIDEALLOOP1", "PHASEIDEALLOOP2",
	"PHASEIDEALLOOP3", "CCP1", "ITER_GVN2", "OPTIMIZE_FINISHED", "print_ideal", "BEFORE_MATCHING", "MATCHING",
	"GLOBAL_CODE_MOTION", finalCode, "END",
}

// subject is what tells one compilation from those that run beside it: its id or, without one, what it compiles.
type subject struct {
	id     int
	method jvm.Method
	osr    bool
}

// progress is a compilation with the number of milestones that lie behind it.
type progress struct {
	*ir.Compilation
	passed int
}

// group makes compilations of listings. A method is taken to be compiled anew when its phases start over.
func group(listings []*listing) []*ir.Compilation {
	var compilations []*ir.Compilation
	latest := map[subject]*progress{}
	for _, l := range listings {
		key, known := l.subject()
		milestone := slices.Index(milestones, l.phase) + 1
		p := latest[key]
		if !known || p == nil || l.compileID == ir.Unknown && p.isPast(milestone) {
			p = &progress{Compilation: &ir.Compilation{ID: l.compileID, At: l.at}}
			compilations, latest[key] = append(compilations, p.Compilation), p
		}
		if p.Method == nil {
			p.Method = l.method
		}
		p.OSR, p.passed = p.OSR || l.osr, max(p.passed, milestone)
		p.Phases = append(p.Phases, ir.Phase{
			Name: l.phase, Nodes: l.nodes, Edges: l.edges, HasBlocks: l.layout == byBlock, At: l.at, Load: l.load,
		})
	}
	return compilations
}

// isPast reports whether a phase can no longer come. Its milestone counts from 1, and is 0 for any other phase.
func (p *progress) isPast(milestone int) bool {
	if milestone == 0 {
		return p.passed > slices.Index(milestones, finalCode)
	}
	return milestone <= p.passed
}

// subject is unknown for fragments and dump_bfs listings, which may be from any moment of any compilation.
func (l *listing) subject() (key subject, known bool) {
	switch {
	case l.compileID != ir.Unknown:
		return subject{id: l.compileID}, true
	case l.method == nil || l.layout == bare || l.layout == byDistance:
		return subject{id: ir.Unknown}, false
	}
	return subject{ir.Unknown, *l.method, l.osr}, true
}
