package findings

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// withoutCutNames leaves out the cases that may come from a name or a reason that a mailer cut. What the JVM says of
// itself holds all the same.
func withoutCutNames(cases []candidate) []candidate {
	kept := cases[:0]
	for _, c := range cases {
		switch {
		case !slices.ContainsFunc(c.Evidence, func(e Evidence) bool { return e.At.Wrapped() }):
		case c.Kind == CodeCacheFull, c.Kind == CacheNotUsed:
		case c.Kind == JVMCrash:
			c.Title, c.Method, c.Try = crashSites[jit.UnknownSite].title, nil, nil
			c.Advice = "The report's lines look wrapped, so the names in it can be cut. Open the JVM's own hs_err file."
		default:
			continue
		}
		kept = append(kept, c)
	}
	return kept
}
