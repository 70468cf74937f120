package aotlog

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// Link joins a resolve log to a map. byPointer is the pools decoded from the map's hex, or nil. If the two don't
// belong together, or the log has no pools, the result is byPointer. It mutates none of its arguments.
func Link(log *Log, m *aot.Map, byPointer []*aot.Pool) (pools []*aot.Pool, fit Fit, notices []source.Notice) {
	if len(log.Pools) == 0 {
		return byPointer, Fit{Belongs: true}, nil
	}
	n := newAssetIndex(log, m)
	classes := compareClasses(n, m)
	if why := mismatch(n, m, classes); why != "" {
		return byPointer, Fit{Why: why}, nil
	}
	check := newCrossCheck(n, byPointer)
	pools = check.pools()
	if check.failed() {
		return byPointer, Fit{Why: differentCaches("they disagree on " + check.summary())}, nil
	}
	if check.disagreed.Count > 0 {
		notices = append(notices, scan.NewNotice(source.Warning, "The resolve log and the map's pointers disagree on "+check.summary()+
			". The pointers are shown. The two files may be from different assembly runs.", check.disagreed.Lines...))
	}
	if len(classes.mapOnly) > 0 && log.listsEveryClass() {
		notices = append(notices, source.Notice{
			Severity: source.Warning,
			Text: fmt.Sprintf("The resolve log says nothing of %s in the map, such as %s. It is incomplete, or from another assembly run.",
				scan.Counted(len(classes.mapOnly), "class", "classes"), example(classes.mapOnly)),
		})
	}
	return pools, Fit{Belongs: true, Score: classes.score() * check.agreement()}, notices
}
