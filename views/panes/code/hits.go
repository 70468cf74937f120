package code

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Search finds listings for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	for i, l := range run.Listings {
		if q.MatchesCompilation(l.ID, l.Method) {
			q.Add(views.Hit{Label: words.ListingName(l), Kind: l.Form.String() + " listing", Subject: report.Instruction{Listing: i, Index: asm.Unknown}})
		}
	}
}
