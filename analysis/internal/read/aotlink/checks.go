package aotlink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/source"
)

const (
	kinds = aot.MethodTypeEntry + 1
	// firstCachingJDK is the first release whose archives hold resolved entries other than classes.
	firstCachingJDK = 24
	fallback        = "Names from an aot+resolve log (-Xlog:aot+resolve=trace, or cds+resolve up to JDK 24) " +
		"will be used instead, if one is loaded."
)

// checkResults records what failed a check. A few failures are damage, and many show a wrong layout.
type checkResults struct {
	// failed marks the kinds that have no layout.
	failed [kinds]bool
	// links counts the resolved entries, and wrongLinks those of them that failed a check.
	links, wrongLinks [kinds]int
	// lostPools counts the pools that can't be read in whole or in part, and lostEntries the entries of the others.
	lostPools, lostEntries int
	evidence               []source.Pos
}

func (a *checkResults) count(s *aot.Slot, valid bool) {
	if s.State == aot.Archived {
		a.links[s.Kind]++
		if !valid {
			a.wrongLinks[s.Kind]++
		}
	}
	if !valid {
		a.lostEntries++
		a.addEvidence(s.At)
	}
}

func (a *checkResults) addLostPool(at source.Pos) {
	a.lostPools++
	a.addEvidence(at)
}

func (a *checkResults) addEvidence(at source.Pos) {
	if len(a.evidence) < source.MaxEvidence && !slices.Contains(a.evidence, at) {
		a.evidence = append(a.evidence, at)
	}
}

// apply returns the pools without the kinds of entry whose layout failed, and notices that say what is missing.
func (a *checkResults) apply(pools []*aot.Pool, contents *aotmap.Contents) ([]*aot.Pool, []source.Notice) {
	var failed []string
	for kind := range kinds {
		if a.failed[kind] || !nearlyAll(a.links[kind]-a.wrongLinks[kind], a.links[kind]) {
			a.failed[kind], failed = true, append(failed, kind.String())
		}
	}
	notice := source.Notice{Severity: source.Warning, Evidence: []source.Pos{contents.Map.At}}
	if len(pools) == 0 || a.failed[aot.ClassEntry] {
		notice.Text = "No links were decoded from the map's hex: its constant pools are missing, or their layout " +
			"failed a check. " + fallback
		return nil, []source.Notice{notice}
	}
	var notices []source.Notice
	if failed != nil {
		for _, p := range pools {
			p.Slots = slices.DeleteFunc(p.Slots, func(s aot.Slot) bool { return a.failed[s.Kind] })
		}
		cause, remedy := "their layout failed a check", " "+fallback
		if release := contents.VM.Version.Max; release > 0 && release < firstCachingJDK {
			notice.Severity = source.Info
			// Its resolve log names only classes.
			cause, remedy = fmt.Sprintf("JDK %d keeps them in another form", release), ""
		}
		notice.Text = fmt.Sprintf("Constant-pool entries of these kinds were not decoded from the map's hex, because %s: %s.%s",
			cause, strings.Join(failed, ", "), remedy)
		notices = append(notices, notice)
	}
	if a.lostPools+a.lostEntries > 0 {
		notices = append(notices, source.Notice{Severity: source.Warning, Evidence: a.evidence, Text: fmt.Sprintf(
			"Some of the map's hex is missing or damaged, so links may be missing. "+
				"Constant pools not read in full: %d. Other entries left out: %d.", a.lostPools, a.lostEntries)})
	}
	return pools, notices
}
