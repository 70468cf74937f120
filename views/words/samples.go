package words

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
)

// SampleShare returns a share of a profile for a column or a label: "7.0%", "<0.1%", or nothing where no sample fell.
// It never rounds to none or all.
func SampleShare(part, whole int64) string {
	if part <= 0 || whole <= 0 {
		return ""
	}
	switch percent := 100 * float64(part) / float64(whole); {
	case part >= whole:
		return "100%"
	case percent < 0.1:
		return "<0.1%"
	case percent > 99.9:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

// OfSamples is SampleShare for a sentence: "7.0% of samples", or "no samples".
func OfSamples(part, whole int64) string {
	if share := SampleShare(part, whole); share != "" {
		return share + " of samples"
	}
	return "no samples"
}

// OfSamplesCounted adds the counts, which show how far a share can be trusted: "7.0% of samples (112 of 1,600)".
func OfSamplesCounted(part, whole int64) string {
	if part <= 0 {
		return "no samples (of " + Number(whole) + ")"
	}
	return fmt.Sprintf("%s (%s of %s)", OfSamples(part, whole), Number(part), Number(whole))
}

// NotMeasured stands in a column for code that samples could not have fallen on.
const NotMeasured = "n/a"

// CodeShare is SampleShare for a weight in one compilation. It has a "~" where other code fits some of the samples too.
func CodeShare(shares *profile.Shares, c *jit.Compilation, weight int64) string {
	if shares.Gap(c) != profile.NoGap {
		return NotMeasured
	}
	text := SampleShare(weight, shares.Total)
	if ambiguous, _ := shares.Ambiguous(c); text != "" && text[0] != '<' && text[0] != '>' && ambiguous.Total > 0 {
		return "~" + text
	}
	return text
}

// CodeOfSamples is CodeShare for a sentence, or empty where no sample fell. The shares may be nil.
func CodeOfSamples(shares *profile.Shares, c *jit.Compilation, weight int64) string {
	if shares == nil || weight <= 0 {
		return ""
	}
	return CodeShare(shares, c, weight) + " of samples"
}

// CodeSamples sums up a compilation as "61.0% of samples, 70.2% with its callees". It is empty if shares is nil.
func CodeSamples(shares *profile.Shares, c *jit.Compilation) string {
	if shares == nil {
		return ""
	}
	if gap := shares.Gap(c); gap != profile.NoGap {
		return "not sampled: " + GapText(gap)
	}
	switch w := shares.Compilation(c); {
	case w.Total == 0:
		return "no samples"
	case w.Self == 0:
		return CodeOfSamples(shares, c, w.Total) + ", all in its callees"
	case w.Total > w.Self:
		return CodeOfSamples(shares, c, w.Self) + ", " + CodeShare(shares, c, w.Total) + " with its callees"
	default:
		return CodeOfSamples(shares, c, w.Self)
	}
}

// GapText says why samples could not have fallen on a compilation.
func GapText(gap profile.Gap) string {
	return [...]string{
		profile.EndedBefore:    "invalidated before the first sample",
		profile.InstalledAfter: "installed after the last sample",
		profile.NotTold:        "samples can't be traced to this code",
	}[gap]
}
