package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/words"
)

// These are the CSV rows of the commands whose JSON is not one flat list already. A field hides an embedded one of
// the same name, as it does in JSON.

type runCSV struct {
	runJSON
	Counts countsCSV `json:"counts"`
}

type countsCSV struct {
	analysis.Counts
	Invalidations *int `json:"invalidations"`
	TrapsFired    *int `json:"trapsFired"`
}

func newRunCSV(run *analysis.Run) runCSV {
	j, covered := newRunJSON(run), run.JIT.Coverage()
	return runCSV{j, countsCSV{j.Counts, countOrNull(j.Counts.Invalidations, covered.Invalidations == jit.Unreported),
		countOrNull(j.Counts.TrapsFired, covered.Traps == jit.Unreported)}}
}

// countOrNull returns nil for a 0 that only means that the logs don't report such events.
func countOrNull(n int, unreported bool) *int {
	if n == 0 && unreported {
		return nil
	}
	return &n
}

type findingCSV struct {
	findingJSON
	Try string `json:"try"`
	// Evidence is the first piece, and More counts the others.
	Evidence *findingEvidenceJSON `json:"evidence"`
	More     int                  `json:"more"`
}

// writeFindingsCSV tells the rest on standard error, since an empty table would pass for health.
func (c *command) writeFindingsCSV(results []runreport.RunResult) error {
	for _, r := range results {
		name := "class files"
		if r.Run != nil {
			name = fmt.Sprintf("run %d", r.Run.Index)
		}
		if r.Verdict != findings.Problems || len(r.Findings) == 0 {
			c.tell("%s: note: the verdict is %s", name, r.Verdict)
		}
		if r.Unchecked != "" {
			c.tell("%s: note: %s", name, r.Unchecked)
		}
	}
	return c.writeCSV(rowsOf(newFindingsJSON(results).Findings, func(f findingJSON) findingCSV {
		row := findingCSV{findingJSON: f, Try: words.CommandLine(f.Try), More: f.More}
		if len(f.Evidence) > 0 {
			row.Evidence, row.More = &f.Evidence[0], f.More+len(f.Evidence)-1
		}
		return row
	}))
}

type versionCSV struct {
	Run int `json:"run"`
	methodJSON
	*lifeVersionJSON
	TrapsFired *int `json:"trapsFired"`
	// NotCompilable is the method's, in the JVM's wording.
	NotCompilable []string `json:"notCompilable"`
}

// versionRows returns a row for each compilation of a method, or one if the logs have none.
func versionRows(life methodLife) []versionCSV {
	j, unreported := newLifeJSON(life), life.run.JIT.Coverage().Traps == jit.Unreported
	barred := lists.Map(life.NotCompilable, func(n jit.NotCompilable) string { return cmp.Or(n.Reason, "no reason given") })
	if len(j.Compilations) == 0 {
		return []versionCSV{{j.Run, j.methodJSON, nil, countOrNull(j.TrapsFired, unreported), barred}}
	}
	return lists.Map(j.Compilations, func(v lifeVersionJSON) versionCSV {
		fired := 0
		for _, site := range v.Traps {
			fired += site.Count
		}
		return versionCSV{j.Run, j.methodJSON, &v, countOrNull(fired, unreported), barred}
	})
}

type linkCSV struct {
	entryJSON
	Reverted bool        `json:"reverted"`
	Target   *targetJSON `json:"target"`
	Mirror   *string     `json:"mirror"`
	Lambda   *targetJSON `json:"lambda"`
	Reason   *string     `json:"reason"`
}

func linkRows(pool *runPool) []linkCSV {
	pools := []*runPool{pool}
	archived := lists.Map(entriesOf(pools, aot.Archived), func(e poolEntry) linkCSV {
		j := newLinkJSON(e)
		return linkCSV{entryJSON: j.entryJSON, Target: &j.Target, Mirror: j.Mirror, Lambda: j.Lambda}
	})
	return append(archived, lists.Map(entriesOf(pools, aot.Reverted), func(e poolEntry) linkCSV {
		return linkCSV{entryJSON: newEntryJSON(e), Reverted: true, Reason: textOrNull(e.Reason)}
	})...)
}

type causeCSV struct {
	verdictJSON
	Cause    *causeJSON     `json:"cause"`
	Referrer *referenceJSON `json:"referrer"`
}

// causeRows returns a row for each cause or else for each referrer, or one if there is none.
func causeRows(v verdictJSON) []causeCSV {
	switch {
	case len(v.Causes) > 0:
		return lists.Map(v.Causes, func(cause causeJSON) causeCSV { return causeCSV{v, &cause, nil} })
	case len(v.Referrers) > 0:
		return lists.Map(v.Referrers, func(referrer referenceJSON) causeCSV { return causeCSV{v, nil, &referrer} })
	}
	return []causeCSV{{verdictJSON: v}}
}

type nodeCSV struct {
	Run   int `json:"run"`
	Graph int `json:"graph"`
	shownNodeJSON
	Block *string `json:"block"`
}

func nodeRows(j shownGraphJSON) []nodeCSV {
	blocks := map[int]*string{}
	for _, block := range j.Blocks {
		for _, idx := range block.Nodes {
			blocks[idx] = &block.Name
		}
	}
	return lists.Map(j.Nodes, func(n shownNodeJSON) nodeCSV { return nodeCSV{j.Graph.Run, j.Graph.Index, n, blocks[n.Idx]} })
}

type nodeChangeCSV struct {
	Change string `json:"change"`
	nodeJSON
	Property string `json:"property"`
	Before   string `json:"before"`
	After    string `json:"after"`
}

// nodeChangeRows returns a row for each node that came or went, and for each property that changed.
func nodeChangeRows(d differenceJSON) []nodeChangeCSV {
	rows := slices.Concat(
		lists.Map(d.Removed, func(n nodeJSON) nodeChangeCSV { return nodeChangeCSV{Change: "removed", nodeJSON: n} }),
		lists.Map(d.Added, func(n nodeJSON) nodeChangeCSV { return nodeChangeCSV{Change: "added", nodeJSON: n} }))
	for _, node := range d.Changed {
		for _, c := range node.Changes {
			rows = append(rows, nodeChangeCSV{"changed", node.nodeJSON, c.Name, c.Before, c.After})
		}
	}
	return rows
}

type instructionCSV struct {
	Run int  `json:"run"`
	ID  *int `json:"id"`
	methodJSON
	Tier   *int   `json:"tier"`
	Form   string `json:"form"`
	Cut    bool   `json:"cut"`
	Region *int   `json:"region"`
	instructionJSON
	// Scope is the innermost frame.
	Scope *scopeJSON `json:"scope"`
	// Trap is the reason of the uncommon trap that the instruction calls, or the reasons that it can have.
	Trap []string `json:"trap"`
}

func instructionRows(l *listingJSON) []instructionCSV {
	if l == nil {
		return nil
	}
	traps := map[string][]string{}
	for _, t := range l.Traps {
		if traps[t.Address] = t.Candidates; t.Reason != nil {
			traps[t.Address] = []string{*t.Reason}
		}
	}
	return lists.Map(l.Instructions, func(in instructionJSON) instructionCSV {
		row := instructionCSV{l.Run, l.ID, l.methodJSON, l.Tier, l.Form, l.Cut, nil, in, nil, traps[in.Address]}
		if l.Region != nil {
			row.Region = &l.Region.Number
		}
		if len(in.Scope) > 0 {
			row.Scope = &in.Scope[0]
		}
		return row
	})
}
