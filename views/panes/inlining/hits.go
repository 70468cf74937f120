package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Search finds inline trees and callees for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	for i, c := range slices.Backward(run.JIT.Compilations) {
		if c.ID != jit.Unknown && c.Tree != nil && q.MatchesCompilation(c.ID, c.Method) {
			label := words.FullName(c.Method) + " " + words.CompileID(c) + " " + words.ShortKind(c)
			q.Add(views.Hit{Label: label, Kind: "inline tree", Subject: report.Compilation{ID: c.ID}, Recency: i + 1})
		}
	}
	for _, callee := range run.JIT.Callees() {
		if target := callee.Target; q.Match(target.String()) {
			q.Add(views.Hit{Label: target.String() + words.Signature(target.Descriptor), Kind: "where it is called", Subject: report.Callee(target)})
		}
	}
}
