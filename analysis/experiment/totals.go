package experiment

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Quantity is something that is counted in each run. The values appear in JSON.
type Quantity string

// The quantities. All but the first two are about C2's or JVMCI's code, the invalidated too.
const (
	Compilations          Quantity = "compilations"
	Deoptimizations       Quantity = "deoptimizations"
	OptimizedCompilations Quantity = "optimizedCompilations"
	OptimizedBytes        Quantity = "optimizedBytes"
	InlinedCalls          Quantity = "inlinedCalls"
	RemainingCalls        Quantity = "remainingCalls"
	EliminatedAllocations Quantity = "eliminatedAllocations"
)

var quantities = []Quantity{Compilations, OptimizedCompilations, OptimizedBytes, InlinedCalls, RemainingCalls, EliminatedAllocations, Deoptimizations}

// Total is a quantity on both sides. Those of several benchmarks are added up.
type Total struct {
	Quantity      Quantity
	Before, After Spread
}

// Spread sums up the runs of one side.
type Spread struct{ Least, Median, Most float64 }

// Differs reports whether every run of one side has more than every run of the other.
func (t Total) Differs() bool { return t.Before.Least > t.After.Most || t.After.Least > t.Before.Most }

// addTotals adds a program's, if all its runs have a log that shows each quantity.
func (r *Result) addTotals(p *program) {
	if slices.ContainsFunc(slices.Concat(p.before, p.after), func(run *analysis.Run) bool {
		covered := run.JIT.Coverage()
		return !covered.CallCounts || covered.Compilations != jit.Complete || covered.MidRun || covered.End == jit.Cut
	}) {
		return
	}
	if r.Totals == nil {
		r.Totals = lists.Map(quantities, func(q Quantity) Total { return Total{Quantity: q} })
	}
	before, after := lists.Map(p.before, countRun), lists.Map(p.after, countRun)
	for i, total := range r.Totals {
		r.Totals[i].Before.add(before, total.Quantity)
		r.Totals[i].After.add(after, total.Quantity)
	}
	for _, run := range slices.Concat(p.before, p.after) {
		r.Totals = slices.DeleteFunc(r.Totals, func(t Total) bool { return !shows(run, t.Quantity) })
	}
}

// shows reports whether a log has a quantity. A JVMCI compiler logs no eliminations, and calls only if it is asked to.
func shows(run *analysis.Run, quantity Quantity) bool {
	var byJVMCI, traced bool
	for _, c := range run.JIT.Compilations {
		if c.Compiler == jit.JVMCI {
			byJVMCI, traced = true, traced || c.Tree != nil
		}
	}
	return !byJVMCI || quantity != EliminatedAllocations && (traced || quantity != InlinedCalls && quantity != RemainingCalls)
}

func (s *Spread) add(runs []map[Quantity]int, quantity Quantity) {
	values := lists.Map(runs, func(counts map[Quantity]int) float64 { return float64(counts[quantity]) })
	s.Least, s.Median, s.Most = s.Least+slices.Min(values), s.Median+Median(values), s.Most+slices.Max(values)
}

func countRun(run *analysis.Run) map[Quantity]int {
	counts := map[Quantity]int{Compilations: run.Counts().Compilations}
	for _, life := range run.JIT.Lives() {
		counts[Deoptimizations] += life.Deopts
	}
	for _, c := range run.JIT.Compilations {
		if !c.Optimized() || c.State != jit.Installed {
			continue
		}
		calls := c.Tree.Tally()
		counts[OptimizedCompilations]++
		counts[OptimizedBytes] += max(c.CodeSize, 0)
		counts[InlinedCalls] += calls.Total() - calls.Remaining()
		counts[RemainingCalls] += calls.Remaining()
		if c.Tree != nil {
			for _, a := range c.Tree.Eliminated {
				if a.Kind == jit.EliminatedAllocation {
					counts[EliminatedAllocations]++
				}
			}
		}
	}
	return counts
}
