package runreport

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
)

func TestAdviceIsGivenOnce(t *testing.T) {
	const general = "All callers of a method share its profile. Give the hot caller a copy of the call site."
	given := givenAdvice{}
	for i, c := range []struct {
		kind         findings.Kind
		advice, want string
	}{
		{findings.MegamorphicCall, "Of 10 calls, 4.5% went to A. " + general, "Of 10 calls, 4.5% went to A. " + general},
		{findings.MegamorphicCall, "Of 20 calls, 4.5% went to B. " + general + " Or not.", "Of 20 calls, 4.5% went to B. As in finding 1. Or not."},
		{findings.MegamorphicCall, general, "As in finding 1."},
		{findings.MegamorphicCall, "Or not.", "Or not."},
		{findings.DeoptLoop, general, general},
	} {
		if got := given.shorten(i+1, findings.Finding{Kind: c.kind, Advice: c.advice}); got != c.want {
			t.Errorf("finding %d: got %q, want %q", i+1, got, c.want)
		}
	}
}
