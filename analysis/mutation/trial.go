package mutation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// trial is the judging of one mutant.
type trial struct {
	index            int
	original, mutant *side
	// identified and unidentified hold the comparisons of the sides' listings of those kinds.
	identified, unidentified []asm.Result
}

func (t *trial) judge(ctx context.Context) (Mutant, error) {
	m := Mutant{Classes: t.mutant.places}
	obstacle := cmp.Or(t.mutant.unfit, t.original.unfit)
	if obstacle == "" {
		c := changesBetween(t.original.Build, t.mutant.Build)
		m.Changed, obstacle = c.methods, t.obstacle(c)
	}
	for _, method := range m.Changed {
		r, err := t.judgeMethod(ctx, method)
		if err != nil {
			return m, err
		}
		m.Results = append(m.Results, r)
	}
	others, err := t.differingBesides(ctx, m.Changed)
	if err != nil {
		return m, err
	}
	has := func(v asm.Verdict) bool {
		return slices.ContainsFunc(m.Results, func(r asm.Result) bool { return r.Verdict == v })
	}
	switch {
	case len(others) == 0 || has(asm.Different):
	case obstacle != "" || slices.ContainsFunc(m.Results, func(r asm.Result) bool { return r.Original == nil || r.Listing == nil }):
		m.Results = append(m.Results, others...)
	case !has(asm.Inconclusive) && !t.bothPrinted(): // a caller can differ just because it inlines other bytecode
		obstacle = fmt.Sprintf("The code of %s differs although its bytecode doesn't. Either the mutation shows where it is inlined, "+
			"or these are not the class files that ran, or the runs compiled differently, which %s prevents.", others[0].Method.Short(), asm.CompleteCodeFlags)
	}
	if obstacle != "" {
		m.Results = t.obstructed(m.Results, obstacle)
	}
	slices.SortStableFunc(m.Results, func(a, b asm.Result) int { return cmp.Compare(b.Verdict, a.Verdict) })
	first := &m.Results[0]
	switch {
	case first.Verdict == asm.Different && obstacle != "":
		first.Why += " " + obstacle
	case first.Verdict == asm.Same:
		if m.Unconfirmed = !t.bothPrinted(); m.Unconfirmed {
			first.Why += " " + Unconfirmed
		}
	}
	m.Verdict, m.Why = first.Verdict, first.Why
	return m, nil
}

// obstacle says what keeps the mutant from being the same, whatever the code of its changed methods, or returns "".
func (t *trial) obstacle(c *changes) string {
	const named = 2
	switch {
	case len(c.obstacles) > named:
		return strings.Join(c.obstacles[:named], " ") + fmt.Sprintf(" (And %d more.)", len(c.obstacles)-named)
	case len(c.obstacles) > 0:
		return strings.Join(c.obstacles, " ")
	case len(c.methods) == 0:
		return "The class files have the original's bytecode, so either nothing was mutated or they are not the mutant's."
	case t.original.printed.sum == t.mutant.printed.sum:
		return "The listing is a copy of the original's."
	}
	for _, l := range slices.Concat(t.original.unidentified, t.mutant.unidentified) {
		if class := l.Method.Class; t.mutant.Build[class] == nil && !isPlatform(t.mutant.Build, class) {
			return "Neither side has the class file of " + class + ", which is in the listings and can differ too."
		}
	}
	return ""
}

// obstructed leaves no result that says same, and at least one that gives the reason.
func (t *trial) obstructed(results []asm.Result, why string) []asm.Result {
	for i := range results {
		if r := &results[i]; r.Verdict != asm.Different {
			r.Verdict, r.Why = asm.Inconclusive, why
		}
	}
	if len(results) > 0 {
		return results
	}
	return []asm.Result{{Other: t.index, Group: asm.Unknown, Comparison: asm.Comparison{Verdict: asm.Inconclusive, Why: why}}}
}

// differingBesides returns the program's other methods whose code differs between compilations of one kind.
func (t *trial) differingBesides(ctx context.Context, changed []jvm.Method) (results []asm.Result, err error) {
	if t.mutant.unfit == "" && t.original.unfit == "" {
		results = slices.Concat(t.identified, t.unidentified)
	} else { // class files that don't fit would pair the listings wrongly
		results, err = asm.CompareAll(ctx, t.original.Listings, [][]*asm.Listing{t.mutant.Listings}, jvm.Pattern{})
		for i := range results {
			results[i].Other, results[i].Group = t.index, asm.Unknown
		}
	}
	return slices.DeleteFunc(results, func(r asm.Result) bool {
		return r.Verdict != asm.Different || r.Method == nil || slices.Contains(changed, *r.Method) || isPlatform(t.original.Build, r.Method.Class) ||
			r.Original.OSR || r.Listing.OSR || r.Original.Tier != r.Listing.Tier
	}), err
}

func (t *trial) judgeMethod(ctx context.Context, method jvm.Method) (asm.Result, error) {
	r := asm.Result{Other: t.index, Method: &method, Group: asm.Unknown}
	if i := slices.IndexFunc(t.identified, func(r asm.Result) bool { return *r.Method == method }); i >= 0 {
		r = t.identified[i]
	}
	var why string
	var err error
	switch {
	case r.Original == nil:
		why = t.original.whyUnlisted("original", method)
	case r.Listing == nil:
		why = t.mutant.whyUnlisted("mutant", method)
	case r.Original.OSR != r.Listing.OSR || r.Listing.OSR && r.CodeMatches:
		why = method.Short() + " was compiled only for OSR, which leaves out what comes before the loop. Have it compiled at a call, as -Xcomp does."
	case r.Verdict == asm.Same:
		why, err = t.doubt(ctx, r)
	}
	if why != "" {
		r.Verdict, r.Why = asm.Inconclusive, why
	}
	return r, err
}

func (s *side) whyUnlisted(whose string, method jvm.Method) string {
	if slices.ContainsFunc(s.unidentified, func(l *asm.Listing) bool { return l.Method.Same(method) }) {
		return fmt.Sprintf("The %s's listings of %s have no signature, and its overloads are of one size. Add -XX:+LogCompilation, which tells them apart.",
			whose, method.Short())
	}
	return fmt.Sprintf("The %s has no listing of %s, as when a method is never called, or only inlined. "+
		"`hotlens record --for code --complete` lists such methods too.", whose, method.Short())
}

func (t *trial) bothPrinted() bool {
	return len(t.original.printed.methods) > 0 && len(t.mutant.printed.methods) > 0
}

// doubt says why code that is the same doesn't show that the bytecode behaves alike, or returns "".
func (t *trial) doubt(ctx context.Context, r asm.Result) (string, error) {
	method := *r.Method
	switch printed := t.original.printed.codeOf(method); {
	case !t.bothPrinted() || !slices.Equal(printed, t.mutant.printed.codeOf(method)):
	case printed == nil: // a getter or a setter has no profile to print, and two of them differ in their field
		return "Neither JVM printed the bytecode of " + method.Short() + ", so nothing shows that the mutant's is what ran.", nil
	default:
		return notThoseThatRan("mutant", "both JVMs printed the same bytecode for "+method.Short()), nil
	}
	var walks [2]*walk
	for i, each := range []struct {
		*side
		whose   string
		listing *asm.Listing
	}{{t.original, "original", r.Original}, {t.mutant, "mutant", r.Listing}} {
		if each.listing.BytecodeSize == 0 {
			return "The listing doesn't give the size of the bytecode, so nothing ties the class files to it. Add -XX:+PrintCompilation.", nil
		}
		code, err := each.listing.Load(ctx)
		if err != nil {
			return "", err
		}
		if why := each.misfitIn(code, method); why != "" {
			return notThoseThatRan(each.whose, why), nil
		}
		var why string
		if walks[i], why = walkFrom(each.Build, method); why == "" {
			why, err = walks[i].widenedCheck(code)
		}
		if why != "" || err != nil {
			return "The code matches, but " + why + ".", err
		}
	}
	if why := unseenChange(walks[0], walks[1]); why != "" {
		return "The code matches, but " + why + ".", nil
	}
	return "", nil
}
