package words

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Reach says how the pools of a cache lead to a class, and what that doesn't show.
func Reach(reach aot.Reach) string {
	sentences := []string{"No other cached class has a link to it."}
	if n := len(reach.Referrers); n > 0 {
		sentences[0] = "It is linked from " + Count(n, "cached class") + "."
	}
	if n := len(reach.NamedBy); n > 0 && len(reach.Referrers) == 0 {
		sentences = append(sentences, "It is named, with no link, by "+Count(n, "class")+" of the program. Few entries are archived "+
			"for a custom loader's classes, or without AOT class linking.")
	}
	switch {
	case reach.FromMain && len(reach.Chain) == 0:
		sentences = append(sentences, "It seems to be the main class.")
	case len(reach.Chain) == 0:
		from := map[bool]string{false: "the main class", true: "the program's classes"}[jvm.InJDK(reach.Class)]
		sentences = append(sentences, "No chain of entries was found from "+from+". "+
			"A class can also be loaded by reflection, as a service, by the JVM as it starts or verifies, or for a class that is not cached.")
	case !reach.FromMain:
		sentences = append(sentences, "The chain starts at the nearest of the program's classes; none was found from the main class.")
	}
	if slices.ContainsFunc(reach.Chain, func(ref aot.Reference) bool { return !ref.Linked() }) {
		sentences = append(sentences, "An entry that is not archived only names a class, and may never have been used.")
	}
	return strings.Join(append(sentences, "This shows references, not the order of loading."), " ")
}
