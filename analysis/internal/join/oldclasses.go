package join

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/classes"
)

// TraceOldClasses finds, among the classes that were left out as old, those that only have an old supertype, and
// makes that their cause. The JVM has one message for both, so it takes the class files.
func TraceOldClasses(runs []*Run, library *classes.Library) {
	for _, run := range runs {
		if run.AOT != nil && !library.Empty() {
			traceOldClasses(run.AOT.Exclusions, library)
		}
	}
}

func traceOldClasses(exclusions []aot.Exclusion, library *classes.Library) {
	suspects := map[string]bool{}
	for _, x := range exclusions {
		suspects[x.Class] = x.MayBeOld()
	}
	for i := range exclusions {
		x := &exclusions[i]
		if !x.MayBeOld() {
			continue
		}
		var supers []string
		if x.Version, supers = library.Header(x.Class); x.Version < aot.NewVersion {
			continue
		}
		for n, super := range supers {
			if suspects[super] {
				x.Cause, x.Relation = super, [...]string{"super class", "interface"}[min(n, 1)]
				break
			}
		}
	}
}
