package idealtext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const finalCode = "FINAL_CODE"

// orderedPhases is the phases that a compilation passes at most once, in their order.
var orderedPhases = []string{
	"BEFORE_STRINGOPTS", "AFTER_STRINGOPTS", "AFTER_PARSING", "ITER_GVN1", "PHASEIDEALLOOP1", "PHASEIDEALLOOP2",
	"PHASEIDEALLOOP3", "CCP1", "ITER_GVN2", "OPTIMIZE_FINISHED", "print_ideal", "BEFORE_MATCHING", "MATCHING",
	"GLOBAL_CODE_MOTION", finalCode, "END",
}

// compilationKey tells concurrent compilations apart: by id or, without one, by what they compile.
type compilationKey struct {
	id     int
	method jvm.Method
	osr    bool
}

// openCompilation is a compilation with the rank of the last of orderedPhases that it has passed.
type openCompilation struct {
	*ir.Compilation
	passed int
}

// group makes compilations of listings. A method is taken to be compiled anew when its phases start over.
func group(listings []*listing) []*ir.Compilation {
	var compilations []*ir.Compilation
	latest := map[compilationKey]*openCompilation{}
	for _, l := range listings {
		key, known := l.compilationKey()
		rank := slices.Index(orderedPhases, l.phase) + 1
		p := latest[key]
		if !known || p == nil || l.compileID == ir.Unknown && p.isPast(rank) {
			p = &openCompilation{Compilation: &ir.Compilation{ID: l.compileID, At: l.at}}
			compilations, latest[key] = append(compilations, p.Compilation), p
		}
		if p.Method == nil {
			p.Method = l.method
		}
		p.OSR, p.passed = p.OSR || l.osr, max(p.passed, rank)
		p.Phases = append(p.Phases, ir.Phase{
			Name: l.phase, Nodes: l.nodes, Edges: l.edges, HasBlocks: l.layout == byBlock, At: l.at, Load: l.load,
		})
	}
	return compilations
}

// isPast reports whether a phase can no longer come. Its rank in orderedPhases counts from 1, and is 0 if it has none.
func (p *openCompilation) isPast(rank int) bool {
	if rank == 0 {
		return p.passed > slices.Index(orderedPhases, finalCode)
	}
	return rank <= p.passed
}

// compilationKey is unknown for fragments and dump_bfs listings, which may be from any moment of any compilation.
func (l *listing) compilationKey() (key compilationKey, known bool) {
	switch {
	case l.compileID != ir.Unknown:
		return compilationKey{id: l.compileID}, true
	case l.method == nil || l.layout == bare || l.layout == byDistance:
		return compilationKey{id: ir.Unknown}, false
	}
	return compilationKey{ir.Unknown, *l.method, l.osr}, true
}
