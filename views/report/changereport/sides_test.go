package changereport

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
)

func TestSetupChangesSayOnlyWhatBothLogsTell(t *testing.T) {
	before := jvm.VM{Release: "25+36", Args: []string{"-Xbatch", "-XX:LogFile=a.log"}, Command: "Main"}
	after := jvm.VM{Release: "26+35", Args: []string{"-XX:LogFile=b.log", "-Xmx1g"}, Command: "Main"}
	if got := Setup(before, after); !slices.Equal(got, []string{"on 26+35, not 25+36", "with -Xmx1g", "without -Xbatch"}) {
		t.Errorf("got %q", got)
	}
	if got := Setup(before, jvm.VM{}); len(got) > 0 {
		t.Errorf("a log that tells nothing gave %q", got)
	}
}

func TestASideSaysThatACallWasInlinedLate(t *testing.T) {
	site := jit.Site{Compilation: jit.NewCompilation(1), Call: &jit.Call{Outcome: jit.Inlined, Late: jit.Late}}
	if verdict := Side("After", jvm.VM{}, site, source.Pos{}, nil)[1]; verdict.Label != "Inlined late" || verdict.Tone != diagram.Late {
		t.Errorf("got %+v", verdict)
	}
}
