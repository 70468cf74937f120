package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// minTaken is how many other classes an exclusion must keep out.
const minTaken = 2

// aotExclusions finds the excluded classes that take others with them. The JDK leaves out some of its own in
// every cache, which is no finding.
func aotExclusions(s *scope) []candidate {
	if s.AOT == nil {
		return nil
	}
	var cases []candidate
	for _, root := range s.AOT.RootCauses() {
		meaning, advice, routine := root.Explain()
		if root.Total-1 < minTaken || routine {
			continue
		}
		evidence := casualties(root)
		if !slices.ContainsFunc(evidence, func(e Evidence) bool { return !jvm.InJDK(e.Class) }) {
			continue
		}
		cases = append(cases, candidate{cost: 50 * magnitude(root.Total), Finding: Finding{
			Kind:     AOTExclusion,
			Title:    fmt.Sprintf("%s is left out of the cache, and takes %s classes with it", root.Class, number(root.Total-1)),
			Advice:   cmp.Or(sentences(meaning, advice), "The JVM's reason: "+root.Reason),
			Evidence: evidence,
		}})
	}
	return cases
}

// casualties lists a root cause and then what it took, the nearest first.
func casualties(root *aot.Casualty) []Evidence {
	var evidence []Evidence
	for _, c := range root.Classes() {
		why := cmp.Or(c.Reason, "no reason in these logs")
		if c.Cause != "" {
			cause := jvm.SimpleName(c.Cause)
			if cause == jvm.SimpleName(c.Class) {
				cause = c.Cause
			}
			why = fmt.Sprintf("its %s %s is left out", c.Relation, cause)
		}
		evidence = append(evidence, Evidence{Label: jvm.SimpleName(c.Class) + ": " + why, At: c.At, Class: c.Class})
	}
	// A cause that has no line of its own is named on the line of the first class that it took.
	evidence[0].At = cmp.Or(evidence[0].At, evidence[1].At)
	return evidence
}
