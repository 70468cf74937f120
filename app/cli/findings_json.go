package cli

import "github.com/hotlens/hotlens/analysis/findings"

type findingsJSON struct {
	Findings  []findingJSON   `json:"findings"`
	Unchecked []uncheckedJSON `json:"unchecked"`
}

type findingJSON struct {
	Run  int           `json:"run"`
	Kind findings.Kind `json:"kind"`
	methodJSON
	Severity string                `json:"severity"`
	Title    string                `json:"title"`
	Advice   string                `json:"advice"`
	Evidence []findingEvidenceJSON `json:"evidence"`
	More     int                   `json:"more"`
}

type findingEvidenceJSON struct {
	*evidenceJSON
	Label string  `json:"label"`
	ID    *int    `json:"id"`
	Class *string `json:"class"`
}

type uncheckedJSON struct {
	Run  int    `json:"run"`
	Text string `json:"text"`
}

func newFindingsJSON(results []runFindings) findingsJSON {
	j := findingsJSON{[]findingJSON{}, []uncheckedJSON{}}
	for _, r := range results {
		for _, f := range r.found {
			j.Findings = append(j.Findings, findingJSON{
				Run: r.run, Kind: f.Kind, methodJSON: newMethodJSON(f.Method), Severity: f.Severity.String(),
				Title: f.Title, Advice: f.Advice, Evidence: listOf(f.Evidence, newFindingEvidenceJSON), More: f.More,
			})
		}
		if r.unchecked != "" {
			j.Unchecked = append(j.Unchecked, uncheckedJSON{r.run, r.unchecked})
		}
	}
	return j
}

func newFindingEvidenceJSON(e findings.Evidence) findingEvidenceJSON {
	j := findingEvidenceJSON{evidenceJSON: newEvidenceJSON(e.At), Label: e.Label, Class: textOrNull(e.Class)}
	if e.Compilation != nil {
		j.ID = numberOrNull(e.Compilation.ID)
	}
	return j
}
