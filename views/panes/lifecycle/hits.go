package lifecycle

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Search finds the latest compilation of each method for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	seen := map[jvm.Method]bool{}
	for i, c := range slices.Backward(run.JIT.Compilations) {
		if c.ID == jit.Unknown || c.Method != nil && seen[*c.Method] || !q.MatchesCompilation(c.ID, c.Method) {
			continue
		}
		q.Add(views.Hit{Label: words.FullName(c.Method), Kind: "life of the method", Subject: report.Version{ID: c.ID}, Recency: i + 1})
		if c.Method != nil {
			seen[*c.Method] = true
		}
	}
}
