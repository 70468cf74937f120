package jit

import "slices"

// CallPair is one call site in two trees. One side is nil where only the other tree has it.
type CallPair struct {
	Before, After *Call
	// BeforeIndex and AfterIndex are the calls' places among their siblings, or Unknown.
	BeforeIndex, AfterIndex int
	Calls                   []CallPair
}

// Either returns the later call or, failing that, the earlier.
func (p *CallPair) Either() *Call {
	if p.After != nil {
		return p.After
	}
	return p.Before
}

// PairCalls matches the calls of two compilations of one method, and those below them. A callee keeps its identity
// when its hidden class gets another suffix, and when a change of the source moves its bci.
func PairCalls(before, after []Call) []CallPair {
	partner, taken := slices.Repeat([]int{Unknown}, len(after)), make([]bool, len(before))
	sameCallee := func(a, b *Call) bool { return a.Callee.StableName() == b.Callee.StableName() }
	for _, alike := range []func(a, b *Call) bool{
		func(a, b *Call) bool { return a.BCI == b.BCI && sameCallee(a, b) },
		// A virtual call names the declared method, and an inlined one the target.
		func(a, b *Call) bool {
			return a.BCI == b.BCI && a.Callee.Name == b.Callee.Name && (a.Remains() || b.Remains())
		},
		sameCallee,
	} {
		for i := range after {
			for j := 0; j < len(before) && partner[i] == Unknown; j++ {
				if !taken[j] && alike(&before[j], &after[i]) {
					partner[i], taken[j] = j, true
				}
			}
		}
	}
	var pairs []CallPair
	next := 0 // the first of before that may still lack a pair
	addGone := func(upTo func(j int) bool) {
		for ; next < len(before) && upTo(next); next++ {
			if !taken[next] {
				pairs = append(pairs, CallPair{&before[next], nil, next, Unknown, PairCalls(before[next].Calls, nil)})
			}
		}
	}
	for i := range after {
		addGone(func(j int) bool { return before[j].BCI <= after[i].BCI })
		pair := CallPair{After: &after[i], BeforeIndex: partner[i], AfterIndex: i}
		var body []Call
		if partner[i] != Unknown {
			pair.Before, body = &before[partner[i]], before[partner[i]].Calls
		}
		pair.Calls = PairCalls(body, after[i].Calls)
		pairs = append(pairs, pair)
	}
	addGone(func(int) bool { return true })
	return pairs
}
