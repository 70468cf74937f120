package profile

import "fmt"

const (
	// MinSamples is how many samples it takes to know a share of 10% to within about 6 points.
	MinSamples = 100
	// maxMissing is the share of cut stacks, or of lost samples, from which the rest mislead.
	maxMissing = 0.05
)

// Doubts returns the reasons not to trust the samples, in whole sentences.
func (s *Selection) Doubts() (doubts []string) {
	if s.Samples < MinSamples {
		doubts = append(doubts, fmt.Sprintf("There are too few samples (%d) to rank anything by. Record for longer.", s.Samples))
	}
	if s.Profile.DebugInfo == AtSafepoints && !s.Scope.Allocations {
		doubts = append(doubts, "The JVM ran without -XX:+DebugNonSafepoints, so samples in compiled code can be lost, or put down "+
			"to the wrong method. Start it with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.")
	}
	var truncated, stackless int64
	for stack, weight := range s.Stacks() {
		if stack.Truncated {
			truncated += weight
		} else if len(stack.Frames) == 0 {
			stackless += weight
		}
	}
	if share := s.Share(truncated); share >= maxMissing {
		doubts = append(doubts, fmt.Sprintf("In %.0f%% of the samples the stack is cut at its outer end, so the totals of outer methods "+
			"are too low. Self time is not affected. -XX:FlightRecorderOptions=stackdepth=512 keeps more.", share*100))
	}
	if share := s.Share(stackless); share >= maxMissing {
		doubts = append(doubts, fmt.Sprintf("In %.0f%% of the samples there is no stack, so they count for no method.", share*100))
	}
	if s.Scope.Allocations {
		return doubts
	}
	if lost := float64(s.Profile.Lost); lost > 0 && lost >= maxMissing*(lost+float64(s.Profile.CPU.Total())) {
		doubts = append(doubts, fmt.Sprintf("The recorder lost %d samples and kept %d, and the lost ones need not be like the rest.",
			s.Profile.Lost, s.Profile.CPU.Total()))
	}
	if s.Profile.MissesDispatch {
		doubts = append(doubts, "Up to JDK 21 the Flight Recorder loses the samples that fall in the dispatch of a megamorphic call, "+
			"so such calls look cheaper than they are. JDK 25 and async-profiler keep them.")
	}
	return doubts
}
