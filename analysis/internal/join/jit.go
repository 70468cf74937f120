package join

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// startsInTree reports whether a log has calls whose compilation it lacks, as when it starts within a tree.
func startsInTree(a *contract.Record) bool {
	all := a.JIT.Compilations
	return a.LastID > 0 && all[len(all)-1].ID == jit.Unknown
}

// rotatedWith reports whether two files are named like pieces of one -Xlog output, as j.log and j.log.0 are.
func rotatedWith(a, b *contract.Record) bool {
	return a.Sequential && a.Clock == b.Clock && a.File.Path != b.File.Path && stemOf(a.File.Path) == stemOf(b.File.Path)
}

// precedes reports whether later can go on where a ends.
func precedes(a, later *contract.Record) bool {
	if a.From == jit.Unknown || later.From == jit.Unknown {
		return rotatedWith(a, later) && a.LastID < later.LastID
	}
	// Threads stamp their lines before they take turns to write them.
	return a.From < later.From && a.To < later.To && a.To <= later.From+timeSlack
}

// mergeRecords gives the group's run its VM and its JIT log.
func (g *group) mergeRecords(ctx context.Context) {
	var records, sideFiles []*contract.Record
	for _, m := range g.members {
		if m.IsSideFile {
			sideFiles = append(sideFiles, m.Records...)
		} else {
			records = append(records, m.Records...)
		}
	}
	records = append(records, sideFiles...) // last, as a log knows more about the code than a task does
	slices.SortStableFunc(records, func(a, b *contract.Record) int { return cmp.Compare(b.Rank, a.Rank) })
	for _, r := range records {
		g.run.VM = mergeVM(g.run.VM, r.VM)
	}
	g.run.JIT = mergeJIT(ctx, records, &g.run.VM)
	g.run.Unconfirmed = g.unconfirmed()
}

func mergeVM(vm, other jvm.VM) jvm.VM {
	vm.Name, vm.Release = cmp.Or(vm.Name, other.Name), cmp.Or(vm.Release, other.Release)
	vm.Command, vm.PID = cmp.Or(vm.Command, other.Command), cmp.Or(vm.PID, other.PID)
	vm.Uptime, vm.Home, vm.ClassPath = cmp.Or(vm.Uptime, other.Uptime), cmp.Or(vm.Home, other.Home), cmp.Or(vm.ClassPath, other.ClassPath)
	vm.Version = vm.Version.Narrow(other.Version)
	if vm.Args == nil {
		vm.Args = other.Args
	}
	if vm.Start.IsZero() {
		vm.Start = other.Start
	}
	return vm
}

// mergeJIT takes facts from the higher rank first, and from fuller text before sparser. Where only a recording
// tells when the JVM started, it corrects that to the clock of the other logs.
func mergeJIT(ctx context.Context, records []*contract.Record, vm *jvm.VM) *jit.Log {
	var outputs []*output
	var pieces []*contract.Record
	for _, r := range records {
		if r.Sequential {
			pieces = append(pieces, r)
		} else if r.Clock != nil {
			outputs = append(outputs, &output{r.JIT, r.Calls, r})
		}
	}
	outputs = append(outputs, chainPieces(pieces)...)
	if len(outputs) == 0 {
		return new(jit.Log)
	}
	slices.SortStableFunc(outputs, func(a, b *output) int { return cmp.Compare(b.newest.Rank, a.newest.Rank) })
	merged, haveTrees := outputs[0].log, outputs[0].calls > 0
	for _, o := range outputs[1:] {
		if ctx.Err() != nil {
			break
		}
		log := *o.log
		if start := o.newest.VM.Start; o.newest.Clock.Skewed {
			shift, measured := skewBetween(merged, o.log)
			if !measured {
				shift = start.Sub(vm.Start)
			} else if vm.Start.Equal(start) {
				vm.Start = start.Add(-shift)
			}
			log = *supplement(o.log, merged, shift)
		}
		if haveTraps := merged.Coverage().Traps == jit.Complete; haveTrees || haveTraps {
			// A better log has these trees or traps too, under their ids.
			log.Compilations = slices.DeleteFunc(slices.Clone(log.Compilations), func(c *jit.Compilation) bool {
				return c.ID == jit.Unknown && (len(c.Traps) == 0 && haveTrees || len(c.Traps) > 0 && haveTraps)
			})
		}
		merged, haveTrees = jit.Merge(merged, &log), haveTrees || o.calls > 0 //nolint:staticcheck // deprecated only for callers outside the loader
	}
	if merged.Coverage().Recording {
		return withImpliedInvalidations(merged)
	}
	return merged
}

// output is one log of a JVM, put together from the pieces that rotation may have cut it into.
type output struct {
	log    *jit.Log
	calls  int
	newest *contract.Record
}

// chainPieces puts consecutive pieces back together, and returns the outputs with the most calls first.
func chainPieces(pieces []*contract.Record) []*output {
	slices.SortStableFunc(pieces, func(a, b *contract.Record) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.LastID, b.LastID))
	})
	var outputs []*output
	for _, piece := range pieces {
		var best *output
		for _, o := range outputs {
			if pieces[0].From == piece.From && piece.From != jit.Unknown {
				break // nothing starts before it
			}
			if o.newest.Clock == piece.Clock && precedes(o.newest, piece) && (best == nil || rotatedWith(o.newest, piece)) {
				best = o
			}
		}
		if best == nil {
			outputs = append(outputs, &output{piece.JIT, piece.Calls, piece})
		} else {
			*best = output{jit.Concat(best.log, piece.JIT), best.calls + piece.Calls, piece} //nolint:staticcheck // deprecated only for callers outside the loader
		}
	}
	slices.SortStableFunc(outputs, func(a, b *output) int { return cmp.Compare(b.calls, a.calls) })
	return outputs
}
