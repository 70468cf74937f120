package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
)

// samplesJSON is null without a profile, and for code that samples could not have fallen on.
type samplesJSON struct {
	Samples     *int64 `json:"samples"`
	SelfSamples *int64 `json:"selfSamples"`
}

type codeSamplesJSON struct {
	samplesJSON
	// AmbiguousSamples is the part of Samples that other code of the method fits as well.
	AmbiguousSamples *int64 `json:"ambiguousSamples"`
}

func newSamplesJSON(w profile.Weight) samplesJSON { return samplesJSON{&w.Total, &w.Self} }

func newCodeSamplesJSON(shares *profile.Shares, c *jit.Compilation) codeSamplesJSON {
	if shares == nil || shares.Gap(c) != profile.NoGap {
		return codeSamplesJSON{}
	}
	ambiguous, _ := shares.Ambiguous(c)
	return codeSamplesJSON{newSamplesJSON(shares.Compilation(c)), &ambiguous.Total}
}

// needProfile refuses a flag that means nothing without samples.
func needProfile(flag string, runs []*analysis.Run) error {
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run *analysis.Run) bool { return run.Shares() != nil }) {
		return nil
	}
	return fmt.Errorf("%s needs CPU samples, and the files hold none; add the same run's .jfr file", flag)
}

// hottestFirst sorts by share, since runs differ in their numbers of samples.
func hottestFirst[T any](items []T, share func(T) float64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(share(b), share(a)) })
	return items
}
