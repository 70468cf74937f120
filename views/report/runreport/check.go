package runreport

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
)

// RunResult is what the rules made of one run.
type RunResult struct {
	// Run is nil for class files on their own.
	Run *analysis.Run
	findings.Result
}

// CheckRuns applies the rules to some runs of a workspace. With several, what only the class files show is said once,
// after the runs, and not for each.
func CheckRuns(ws *analysis.Workspace, runs []*analysis.Run, opts findings.Options) (results []RunResult) {
	classesApart := len(runs) != 1
	opts.LostInput, opts.Library = ws.HasLostInput(), nil
	if !classesApart {
		opts.Library = ws.Library
	}
	for _, run := range runs {
		results = append(results, RunResult{run, findings.Check(run, opts)})
	}
	if opts.Library = ws.Library; classesApart && !ws.Library.Empty() {
		result := findings.CheckClasses(runs, opts)
		if len(runs) == 0 || result.Verdict == findings.Problems || result.Unchecked != "" {
			results = append(results, RunResult{nil, result})
		}
	}
	return results
}
