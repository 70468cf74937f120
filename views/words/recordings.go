package words

import "github.com/hotlens/hotlens/analysis/jit"

const (
	// RecordJITEvents are the options that make the Flight Recorder of JDK 17 or later write every compilation and tree.
	RecordJITEvents = "-XX:StartFlightRecording=filename=r.jfr,settings=profile,jdk.Compilation#threshold=0ms,jdk.CompilerInlining#enabled=true"
	// InliningEventOff says why a recording has no trees.
	InliningEventOff = "A recording has inlining only for what is compiled while it runs, and only with the event jdk.CompilerInlining, which the stock settings leave off."
	// CallsOmitted is the limit of a tree that OmitsCalls.
	CallsOmitted = "A recording has no event for C2's virtual calls and intrinsics, so more calls may remain. -XX:+LogCompilation has them all."
	// EndsUnrecorded is the limit of code that is Recorded.
	EndsUnrecorded = "A recording has no event for an invalidation. Those that a trap or newer code implies are inferred, and others go unseen. " +
		"-XX:+LogCompilation has them all."
)

// RecordingGaps says what the counts of a run lack, if it is only a recording.
func RecordingGaps(covered jit.Coverage) string {
	if !covered.Recording {
		return ""
	}
	text := "The recording lacks what was compiled before it began"
	if covered.From != jit.Unknown {
		text += ", at " + Uptime(covered.From)
	}
	switch covered.Compilations {
	case jit.Partial:
		text += ", and compilations that were quicker than jdk.Compilation#threshold"
	case jit.Unreported:
		text += ", and the event jdk.Compilation"
	case jit.Complete:
	}
	if text += ". "; covered.Traps == jit.Unreported {
		text += "Traps need the event jdk.Deoptimization, from JDK 14 on. "
	}
	return text + EndsUnrecorded
}

// TreeTally is TallyText for a whole tree, which may be nil.
func TreeTally(tree *jit.Tree) string {
	switch tally := tree.Tally(); {
	case tree == nil || !tree.OmitsCalls:
		return TallyText(tally)
	case tally.Total() == 0:
		return "no calls recorded"
	default:
		return TallyText(tally) + ", virtual calls unknown"
	}
}
