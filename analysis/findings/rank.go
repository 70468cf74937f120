package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

const (
	// The costs from which a finding is Notable and Serious. Costs are points that order findings, and measure nothing.
	notableCost = 40
	seriousCost = 100

	// The shares of the samples that stand for those costs.
	notableShare = 0.02
	seriousShare = 0.10
	// tieBreak scales an estimate so that it only orders cases with the same samples.
	tieBreak = 1e-9

	// ownFindings is how many cases of a kind get a finding each.
	ownFindings = 4
	maxEvidence = 6
)

// candidate is one case that a rule found, with all its evidence.
type candidate struct {
	Finding
	cost float64
	// sites holds the calls of a case about calls.
	sites []jit.Site
}

// shareCost puts a share of the samples on the scale of the estimates. All the samples come to 186 points.
func shareCost(share float64) float64 {
	if share < notableShare {
		return notableCost * share / notableShare
	}
	return notableCost + (seriousCost-notableCost)*math.Log(share/notableShare)/math.Log(seriousShare/notableShare)
}

// finish grades the case, and bounds its evidence unless all is wanted.
func (c candidate) finish(all bool) Finding {
	switch {
	case c.cost >= seriousCost:
		c.Severity = Serious
	case c.cost >= notableCost:
		c.Severity = Notable
	}
	c.Advice = sentences(c.Advice, numberCaveat(c.Finding))
	if c.Summary == "" {
		c.Summary = strings.TrimPrefix(c.Title, shortName(c.Method)+" ")
	}
	if all {
		return c.Finding
	}
	shown := min(len(c.Evidence), maxEvidence)
	c.More = len(c.Evidence) - shown
	c.Evidence = slices.Clone(c.Evidence[:shown])
	return c.Finding
}

// fold keeps the costliest cases of one kind and any with a notable share, and makes one finding of the rest. Its
// title takes their number.
func fold(cases []candidate, title string) []candidate {
	slices.SortStableFunc(cases, func(a, b candidate) int { return cmp.Compare(b.cost, a.cost) })
	own := ownFindings
	for own < len(cases) && cases[own].Share != nil && cases[own].Share.Samples >= hotSamples && cases[own].Share.Fraction() >= notableShare {
		own++
	}
	if len(cases) <= own+1 {
		return cases
	}
	rest := cases[own:]
	tail := candidate{cost: rest[0].cost / 2, Finding: Finding{
		Kind:   rest[0].Kind,
		Folded: len(rest),
		Title:  fmt.Sprintf(title, number(len(rest))),
		Advice: "Each is likely to cost less than those of this kind that are listed on their own. Start with those.",
	}}
	for _, c := range rest {
		evidence := c.Evidence[0]
		evidence.Label = c.Title
		tail.Evidence = append(tail.Evidence, evidence)
		for _, kind := range c.Includes {
			if !tail.Is(kind) {
				tail.Includes = append(tail.Includes, kind)
			}
		}
	}
	return append(cases[:own], tail)
}

// magnitude is about the number of digits of n.
func magnitude(n int) float64 { return math.Log10(float64(max(n, 1))) }

// firstOfEach keeps the first item of each key.
func firstOfEach[T any, K comparable](items []T, key func(T) K) []T {
	return lists.Map(lists.GroupBy(items, key), func(alike []T) T { return alike[0] })
}

// sumOf adds up a value of each item.
func sumOf[T any, N ~int | ~int64](items []T, value func(T) N) (total N) {
	for _, item := range items {
		total += value(item)
	}
	return total
}

// lastOf returns the last item that passes a test, or the zero value.
func lastOf[T any](items []T, passes func(T) bool) (found T) {
	for _, item := range slices.Backward(items) {
		if passes(item) {
			return item
		}
	}
	return found
}

// largestFirst orders groups by their size, and equal ones as they were.
func largestFirst[T any](groups [][]T) [][]T {
	slices.SortStableFunc(groups, func(a, b []T) int { return cmp.Compare(len(b), len(a)) })
	return groups
}
