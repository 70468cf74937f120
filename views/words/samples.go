package words

import "fmt"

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
