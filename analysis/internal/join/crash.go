package join

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
)

// relateCrashes compares the banner on a console with a crash file. It tells them to be one where a container's
// process id can't, and no event is in both.
func relateCrashes(p, q *contract.Run) runEvidence {
	a, b := p.Crash, q.Crash
	switch {
	case a == nil || b == nil || a.Error == "" || b.Error == "":
		return unrelated
	case a.Error != b.Error || a.PC != b.PC || !a.HeaderOnly && !b.HeaderOnly && a.Time != b.Time:
		return contradicted
	case a.HeaderOnly != b.HeaderOnly && a.Message == b.Message:
		return byProcess
	}
	return unrelated
}

// mergeCrash gives the run the fullest report of its crash, and the listings that only such a report has.
func (g *group) mergeCrash() {
	run := g.run
	for _, m := range g.members {
		if m.Crash != nil && (run.Crash == nil || run.Crash.HeaderOnly && !m.Crash.HeaderOnly) {
			run.Crash = m.Crash
		}
		for _, read := range m.CrashListings {
			if !slices.ContainsFunc(run.Listings, func(l *asm.Listing) bool { return l.ID == read.ID && l.ID != asm.Unknown && l.Form != asm.Opto }) {
				own := *read
				own.Read = guarded(read.Read)
				run.Listings = append(run.Listings, &own)
			}
		}
	}
	if run.Crash == nil {
		return
	}
	completeListings(run)
	for _, l := range run.Listings {
		if l.ID == run.Crash.CompileID && l.ID != asm.Unknown && l.Form != asm.Opto && run.Crash.Site != jit.BySentSignal {
			l.CrashPC = run.Crash.PC
		}
	}
}
