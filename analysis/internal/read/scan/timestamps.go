package scan

import "slices"

// skipToolTimestamps finds a tool's time stamp that has the very form of a decorator, as "[12.345s] " does. It shows by
// what follows: further decorators, or a line that -Xlog never writes. The samples then start after it.
func skipToolTimestamps(samples []sample) {
	behind := slices.Clone(samples)
	for i := range behind {
		behind[i].skipTimestamp()
	}
	proofs := 0
	for i, s := range behind {
		gap := s.start - len(s.visiblePrefix()) - 1
		if s.start > samples[i].start && (s.landmark == decoratedLine && gap == 0 ||
			(s.landmark == timedCompileLine || s.landmark == codeLine) && s.landmark.indents(gap, s.text[s.start:])) {
			proofs++
		}
	}
	// Most lines of a console can be calls, which prove nothing.
	if 10*proofs > len(samples) {
		copy(samples, behind)
	}
}

// skipTimestamp moves on to the landmark after a lone time, or to the first visible character there if there is none.
func (s *sample) skipTimestamp() {
	from := s.start + s.timestampSize()
	if from == s.start {
		return
	}
	if found, at := findLandmark(s.text[from:]); found != nil {
		s.landmark, s.start = found, from+at
	} else {
		s.landmark, s.start = otherLine, from+Spaces(s.text[from:])
	}
}

// timestampSize returns the length of the sample's decorators if they are a lone time, and otherwise 0.
func (s *sample) timestampSize() int {
	var r decoratorRun
	if s.landmark != decoratedLine || !r.parse(s.text[s.start:]) || r.fields != 1<<fieldTime && r.fields != 1<<fieldUptime {
		return 0
	}
	return r.size
}

// otherLine stands for a line of any kind, with any indentation.
var otherLine = new(landmark)
