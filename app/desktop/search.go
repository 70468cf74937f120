package desktop

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
)

// maxHits ends a search before the next run.
const maxHits = 300

// searchRuns returns what matches a text in all the runs, beginning with one of them.
func searchRuns(ctx context.Context, ws *analysis.Workspace, first int, text string) (hits []*hit) {
	rows := slices.SortedStableFunc(slices.Values(viewTable), func(a, b viewRow) int { return a.searchRank - b.searchRank })
	for i := range ws.Runs {
		if text == "" || ctx.Err() != nil || len(hits) >= maxHits {
			break
		}
		run, start := ws.Runs[(first+i)%len(ws.Runs)], len(hits)
		for _, row := range rows {
			if row.search != nil {
				query := views.NewQuery(text)
				row.search(run, query)
				hits = append(hits, hitsOf(query, run.Index, row.name)...)
			}
		}
		slices.SortStableFunc(hits[start:], func(a, b *hit) int { return b.Recency - a.Recency })
		if len(ws.Runs) > 1 {
			for _, h := range hits[start:] {
				h.Kind += fmt.Sprintf(", run %d", run.Index)
			}
		}
	}
	return hits
}

// searchShown returns what matches a text in what the panes have on show.
func (s *shell) searchShown(text string) (hits []*hit) {
	for _, v := range s.views {
		if searcher, ok := v.Pane.(views.ShownSearcher); ok && text != "" && v.pending == nil {
			query := views.NewQuery(text)
			searcher.SearchShown(query)
			hits = append(hits, hitsOf(query, s.run.Index, v.name)...)
		}
	}
	return hits
}

func hitsOf(query *views.Query, run int, view report.View) []*hit {
	return lists.Map(query.Hits, func(found views.Hit) *hit { return &hit{Hit: found, to: placeInRun(run, view, found.Subject)} })
}
