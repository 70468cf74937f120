package profile

import "fmt"

const (
	// MinSamples is how many samples it takes to know a share of 10% to within about 6 points.
	MinSamples = 100
	// maxTruncated is the share of cut stacks from which totals mislead.
	maxTruncated = 0.05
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
	var truncated int64
	for stack, weight := range s.Stacks() {
		if stack.Truncated {
			truncated += weight
		}
	}
	if share := s.Share(truncated); share >= maxTruncated {
		doubts = append(doubts, fmt.Sprintf("In %.0f%% of the samples the stack is cut at its outer end, so the totals of outer methods "+
			"are too low. Self time is not affected. -XX:FlightRecorderOptions=stackdepth=512 keeps more.", share*100))
	}
	return doubts
}
