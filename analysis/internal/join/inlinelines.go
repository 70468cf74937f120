package join

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/ir"
)

// MapInlineLines puts real lines in place of those that Kotlin makes up for the code of inline functions, which the
// JVM passes on to samples, listings and graphs. A run has its own copies of all that is changed here.
func MapInlineLines(runs []*Run, library *classes.Library) {
	if library.Empty() {
		return
	}
	for _, run := range runs {
		if run.Profile != nil {
			run.Profile.Frames = slices.Clone(run.Profile.Frames)
			for i := range run.Profile.Frames {
				f := &run.Profile.Frames[i]
				f.Line = int32(library.OwnLine(f.Method, int(f.BCI), int(f.Line)))
			}
		}
		for _, c := range run.JIT.Compilations {
			for _, guard := range c.Guards {
				guard.Lines = slices.Clone(guard.Lines)
				for i, f := range guard.Frames {
					guard.Lines[i].Number = library.OwnLine(f.Method, f.BCI, guard.Lines[i].Number)
				}
			}
		}
		for _, l := range run.Listings {
			l.Read = thenEdit(l.Read, func(code *asm.Code) {
				for _, in := range code.Instructions {
					for i, f := range in.Scope {
						in.Scope[i].Line = library.OwnLine(&f.Method, f.BCI, f.Line)
					}
				}
			})
		}
		for _, c := range run.Graphs {
			for i := range c.Phases {
				c.Phases[i].Load = thenEdit(c.Phases[i].Load, func(g *ir.Graph) {
					for _, node := range g.Nodes {
						for i, f := range node.Frames {
							node.Frames[i].Line = library.OwnLine(&f.Method, f.BCI, f.Line)
						}
					}
				})
			}
		}
	}
}

// thenEdit returns a load that also edits its result, which each call makes afresh.
func thenEdit[T any](load func(context.Context) (T, error), edit func(T)) func(context.Context) (T, error) {
	return func(ctx context.Context) (T, error) {
		loaded, err := load(ctx)
		if err == nil {
			edit(loaded)
		}
		return loaded, err
	}
}
