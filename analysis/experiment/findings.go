package experiment

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/findings"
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
	// Unchecked is set where a run's logs could not have shown it.
	Unchecked bool
}

func (c Count) all() bool  { return c.With == c.Of }
func (c Count) none() bool { return c.With == 0 && !c.Unchecked }

// chanceOfOneSide is Fisher's exact test: how often chance would put all the runs with the finding on the side before.
// That suits a finding which was named beforehand, but not one picked from hundreds.
func (f Finding) chanceOfOneSide() float64 {
	chance := 1.0
	for i := range f.Before.With {
		chance *= float64(f.Before.Of-i) / float64(f.Before.Of+f.After.Of-i)
	}
	return chance
}

func (r *Result) addFindings(ctx context.Context, p *program) error {
	before, after := check(ctx, p.before, r.Before.Library), check(ctx, p.after, r.After.Library)
	if err := ctx.Err(); err != nil {
		return err
	}
	counted := func(f findings.Finding, in findings.Result, run *analysis.Run) Finding {
		// A rule can find a case in logs that are not enough for it to rule one out.
		needed := slices.Contains(in.Checked, f.Kind) && f.Kind != findings.JVMCrash
		return Finding{f, run, count(f, before, needed), count(f, after, needed)}
	}
	flags := r.Flags()
	for i, result := range before {
		for _, found := range result.Findings {
			advised := len(found.Try) > 0 && !slices.ContainsFunc(found.Try, func(flag string) bool { return !slices.Contains(flags, flag) })
			if i > 0 && (!advised || count(found, before[:i], false).With > 0) {
				continue
			}
			if f := counted(found, result, p.before[i]); f.After.none() && (f.Before.all() || advised && f.chanceOfOneSide() < 0.05) {
				r.Fixed = append(r.Fixed, f)
			} else if advised {
				r.Remaining = append(r.Remaining, f)
			}
		}
	}
	for _, found := range after[0].Findings {
		if f := counted(found, after[0], p.after[0]); f.After.all() && f.Before.none() {
			r.Introduced = append(r.Introduced, f)
		}
	}
	return nil
}

func check(ctx context.Context, runs []*analysis.Run, library *classes.Library) (results []findings.Result) {
	for _, run := range runs {
		if ctx.Err() == nil {
			results = append(results, findings.Check(run, findings.Options{All: true, Library: library}))
		}
	}
	return results
}

func count(f findings.Finding, results []findings.Result, needsRule bool) Count {
	c := Count{Of: len(results)}
	for _, result := range results {
		if slices.ContainsFunc(result.Findings, func(other findings.Finding) bool { return sameCase(f, other) }) {
			c.With++
		} else if needsRule && !slices.Contains(result.Checked, f.Kind) {
			c.Unchecked = true
		}
	}
	return c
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
