package experiment

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Finding is a finding of one run, and how many of its repeats have it.
type Finding struct {
	findings.Finding
	Run           *analysis.Run
	Before, After Count
}

// Count is how many of some runs have a finding.
type Count struct {
	With, Of int
	// Unchecked counts those without it that could not have shown it.
	Unchecked int
}

func (c Count) all() bool  { return c.With == c.Of }
func (c Count) none() bool { return c.With+c.Unchecked == 0 }

// chanceOfOneSide is Fisher's exact test: how often chance would put all the runs with the finding on the side before.
// That suits a finding which was named beforehand, but not one picked from hundreds.
func (f Finding) chanceOfOneSide() float64 {
	chance := 1.0
	for i := range f.Before.With {
		chance *= float64(f.Before.Of-i) / float64(f.Before.Of+f.After.Of-f.After.Unchecked-i)
	}
	return chance
}

// checkedRun is a run, and what the rules made of it.
type checkedRun struct {
	*analysis.Run
	findings.Result
}

// FindingsApart returns the findings that only one of two runs has, where the other could have shown them.
func FindingsApart(ctx context.Context, before, after *analysis.Run, library *classes.Library) (gone, appeared []Finding, err error) {
	r := Result{Experiment: Experiment{NewSide([]*analysis.Run{before}, library), NewSide([]*analysis.Run{after}, library)}}
	err = r.addFindings(ctx, &program{before: r.Before.Runs, after: r.After.Runs})
	return r.Fixed, r.Introduced, err
}

func (r *Result) addFindings(ctx context.Context, p *program) error {
	before, after := check(ctx, p.before, r.Before.Library), check(ctx, p.after, r.After.Library)
	if err := ctx.Err(); err != nil {
		return err
	}
	flags := r.Flags()
	for i, run := range before {
		for _, found := range run.Findings {
			advised := len(found.Try) > 0 && !slices.ContainsFunc(found.Try, func(flag string) bool { return !slices.Contains(flags, flag) })
			if i > 0 && (!advised || slices.ContainsFunc(before[:i], func(earlier checkedRun) bool { return earlier.has(found) })) {
				continue
			}
			blind := func(other checkedRun) bool { return other.lacksRule(found, run) || other.neverOptimizedCallers(found) }
			f := Finding{found, run.Run, count(found, before, blind), count(found, after, blind)}
			if f.After.none() && f.Before.all() || advised && f.After.With == 0 && f.chanceOfOneSide() < 0.05 {
				r.Fixed = append(r.Fixed, f)
			} else if advised {
				r.Remaining = append(r.Remaining, f)
			}
		}
	}
	for _, found := range after[0].Findings {
		blind := func(other checkedRun) bool { return other.lacksRule(found, after[0]) }
		if f := (Finding{found, after[0].Run, count(found, before, blind), count(found, after, blind)}); f.After.all() && f.Before.none() {
			r.Introduced = append(r.Introduced, f)
		}
	}
	return nil
}

func check(ctx context.Context, runs []*analysis.Run, library *classes.Library) (checked []checkedRun) {
	for _, run := range runs {
		if ctx.Err() == nil {
			checked = append(checked, checkedRun{run, findings.Check(run, findings.Options{All: true, Library: library})})
		}
	}
	return checked
}

func count(f findings.Finding, runs []checkedRun, blind func(checkedRun) bool) Count {
	c := Count{Of: len(runs)}
	for _, run := range runs {
		if run.has(f) {
			c.With++
		} else if blind(run) {
			c.Unchecked++
		}
	}
	return c
}

func (r checkedRun) has(f findings.Finding) bool {
	return slices.ContainsFunc(r.Findings, func(other findings.Finding) bool { return sameCase(f, other) })
}

// lacksRule reports whether the logs fall short of those of the run that has a finding. A rule can find a case in logs
// that are not enough for it to rule one out. The rule of an included kind will do, since a fix can take away the very
// samples that the finding's own needs, as when an allocation is eliminated.
func (r checkedRun) lacksRule(f findings.Finding, in checkedRun) bool {
	return f.Kind != findings.JVMCrash && slices.Contains(in.Checked, f.Kind) && !slices.ContainsFunc(r.Checked, f.Is)
}

// neverOptimizedCallers reports whether a finding is about calls in methods that ran here too, but never as optimized
// code: the program ended first, or they were excluded. Then nothing was decided about the calls.
func (r checkedRun) neverOptimizedCallers(f findings.Finding) bool {
	var callers []*jvm.Method
	for _, e := range f.Evidence {
		if e.Compilation == nil || !e.Compilation.Optimized() {
			continue
		}
		if site, ok := e.Compilation.Site(e.Path); ok && f.Callee != nil {
			callers = append(callers, site.Frames()[0].Method)
		}
	}
	if len(callers) == 0 {
		return false
	}
	isCaller := func(m *jvm.Method) bool {
		return slices.ContainsFunc(callers, func(caller *jvm.Method) bool { return sameMethod(caller, m) })
	}
	for _, c := range r.JIT.Compilations {
		if !c.Optimized() || c.State != jit.Installed {
			continue
		}
		if isCaller(c.Method) {
			return false
		}
		for _, call := range c.Tree.All() {
			if !call.Remains() && isCaller(call.Callee) {
				return false
			}
		}
	}
	return slices.ContainsFunc(r.JIT.Lives(), func(life *jit.Life) bool { return isCaller(life.Method) })
}

// sameCase reports whether the findings of two runs are about the same thing. A call that is refused for another
// reason is, and so is a case that one run reports as part of another kind.
func sameCase(a, b findings.Finding) bool {
	switch {
	case !a.Is(b.Kind) && !b.Is(a.Kind):
		return false
	case a.Kind != b.Kind && a.Callee != nil && b.Callee != nil:
		return a.Callee.SameAcrossRuns(*b.Callee)
	case a.Kind != b.Kind:
		return sameMethod(a.Method, b.Method)
	}
	return sameMethod(a.Method, b.Method) && sameMethod(a.Callee, b.Callee) && a.Evidence[0].Class == b.Evidence[0].Class
}

func sameMethod(a, b *jvm.Method) bool {
	return a == b || a != nil && b != nil && a.SameAcrossRuns(*b)
}
