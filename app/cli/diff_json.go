package cli

import (
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/lists"
)

type diffJSON struct {
	Changes []runChangeJSON `json:"changes"`
	Methods int             `json:"methodsCompared"`
	Classes int             `json:"classesCompared"`
	Caveats []string        `json:"caveats"`
}

type runChangeJSON struct {
	Kind compare.Kind `json:"kind"`
	methodJSON
	Callee   *string `json:"callee"`
	BCI      *int32  `json:"bci"`
	Name     *string `json:"name"`
	Before   string  `json:"before"`
	After    string  `json:"after"`
	Effect   string  `json:"effect"`
	Minor    bool    `json:"minor"`
	Delta    *int64  `json:"delta"`
	Evidence struct {
		Before *runSideJSON `json:"before"`
		After  *runSideJSON `json:"after"`
	} `json:"evidence"`
	Share *float64 `json:"share"`
}

type runSideJSON struct {
	*evidenceJSON
	ID *int `json:"id"`
}

func newDiffJSON(report compare.Report) diffJSON {
	return diffJSON{lists.Map(report.Changes, newRunChangeJSON), report.Compared, report.Classes, append([]string{}, report.Caveats...)}
}

func newRunChangeJSON(c compare.Change) runChangeJSON {
	j := runChangeJSON{
		Kind: c.Kind, methodJSON: newMethodJSON(c.Method), Callee: newMethodJSON(c.Callee).Method, Name: textOrNull(c.Name),
		Before: c.Before, After: c.After, Effect: c.Effect.String(), Minor: c.Minor, Delta: nullIf(c.Delta, 0), Share: c.Share,
	}
	if c.Callee != nil {
		site, _ := c.New.Compilation.Site(c.New.Path)
		j.BCI = numberOrNull(site.Call.BCI)
	} else if c.Allocation != nil {
		j.BCI = numberOrNull(int32(c.Allocation.BCI))
	}
	j.Evidence.Before, j.Evidence.After = newRunSideJSON(c.Old), newRunSideJSON(c.New)
	return j
}

func newRunSideJSON(side compare.Side) *runSideJSON {
	if !side.At.Valid() {
		return nil
	}
	j := &runSideJSON{evidenceJSON: newEvidenceJSON(side.At)}
	if side.Compilation != nil {
		j.ID = numberOrNull(side.Compilation.ID)
	}
	return j
}
