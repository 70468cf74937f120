package cli

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report/runreport"
)

type findingsJSON struct {
	Verdicts  []runVerdictJSON `json:"verdicts"`
	Findings  []findingJSON    `json:"findings"`
	Unchecked []uncheckedJSON  `json:"unchecked"`
}

type runVerdictJSON struct {
	Run     *int              `json:"run"`
	Verdict findings.Verdict  `json:"verdict"`
	Checked []findings.Kind   `json:"checked"`
	Cache   *cacheVerdictJSON `json:"cache"`
}

type cacheVerdictJSON struct {
	State  findings.CacheState `json:"state"`
	Title  string              `json:"title"`
	Detail string              `json:"detail"`
	Caveat *string             `json:"caveat"`
}

type findingJSON struct {
	Run  *int          `json:"run"`
	Kind findings.Kind `json:"kind"`
	methodJSON
	Callee   *string               `json:"callee"`
	Severity string                `json:"severity"`
	Title    string                `json:"title"`
	Advice   string                `json:"advice"`
	Try      []string              `json:"try"`
	Evidence []findingEvidenceJSON `json:"evidence"`
	More     int                   `json:"more"`
	// Share is a fraction of the CPU samples, and ShareText says which samples it counts.
	Share     *float64 `json:"share"`
	ShareText *string  `json:"shareText"`
}

type findingEvidenceJSON struct {
	Path  string  `json:"path"`
	Line  *int    `json:"line"`
	Label string  `json:"label"`
	ID    *int    `json:"id"`
	Class *string `json:"class"`
}

type uncheckedJSON struct {
	Run  *int   `json:"run"`
	Text string `json:"text"`
}

func newFindingsJSON(results []runreport.RunResult) findingsJSON {
	j := findingsJSON{[]runVerdictJSON{}, []findingJSON{}, []uncheckedJSON{}}
	for _, r := range results {
		var run *int
		if r.Run != nil {
			run = &r.Run.Index
		}
		j.Verdicts = append(j.Verdicts, runVerdictJSON{run, r.Verdict, append([]findings.Kind{}, r.Checked...), newCacheVerdictJSON(r.Cache)})
		for _, f := range r.Findings {
			j.Findings = append(j.Findings, newFindingJSON(f, run))
		}
		if r.Unchecked != "" {
			j.Unchecked = append(j.Unchecked, uncheckedJSON{run, r.Unchecked})
		}
	}
	return j
}

func newCacheVerdictJSON(v *findings.CacheVerdict) *cacheVerdictJSON {
	if v == nil {
		return nil
	}
	return &cacheVerdictJSON{v.State, v.Title, v.Detail, textOrNull(v.Caveat)}
}

func newFindingJSON(f findings.Finding, run *int) findingJSON {
	j := findingJSON{
		Run: run, Kind: f.Kind, methodJSON: newMethodJSON(f.Method), Severity: f.Severity.String(),
		Callee: newMethodJSON(f.Callee).Method, Try: append([]string{}, f.Try...), ShareText: textOrNull(runreport.ShareText(f)),
		Title: f.Title, Advice: f.Advice, Evidence: lists.Map(f.Evidence, newFindingEvidenceJSON), More: f.More,
	}
	if f.Share != nil {
		j.Share = new(f.Share.Fraction())
	}
	return j
}

func newFindingEvidenceJSON(e findings.Evidence) findingEvidenceJSON {
	j := findingEvidenceJSON{Path: e.ClassFile, Label: e.Label, Class: textOrNull(cmp.Or(e.Class, e.Missed))}
	if at := newEvidenceJSON(e.At); at != nil {
		j.Path, j.Line = at.Path, &at.Line
	}
	if e.Compilation != nil {
		j.ID = numberOrNull(e.Compilation.ID)
	}
	return j
}
