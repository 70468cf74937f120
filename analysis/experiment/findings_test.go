package experiment

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
)

func TestARunWithoutAllocationSamplesCanShowTheCallInlined(t *testing.T) {
	checked := func(kinds ...findings.Kind) checkedRun { return checkedRun{Result: findings.Result{Checked: kinds}} }
	f := findings.Finding{Kind: findings.EscapingAllocation, Includes: []findings.Kind{findings.HotCallNotInlined}}
	before := checked(findings.EscapingAllocation, findings.HotCallNotInlined)
	if checked(findings.HotCallNotInlined).lacksRule(f, before) {
		t.Error("a run whose calls were checked counts as unable to show the finding")
	}
	if !checked(findings.DeoptLoop).lacksRule(f, before) {
		t.Error("a run whose calls were not checked counts as able to")
	}
}
