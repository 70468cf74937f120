package compare

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestSetupChangesSayOnlyWhatBothLogsTell(t *testing.T) {
	before := jvm.VM{Release: "25+36", Args: []string{"-Xbatch", "-XX:LogFile=a.log"}, Command: "Main"}
	after := jvm.VM{Release: "26+35", Args: []string{"-XX:LogFile=b.log", "-Xmx1g"}, Command: "Main"}
	if got := setupChanges(before, after); !slices.Equal(got, []string{"on 26+35, not 25+36", "with -Xmx1g", "without -Xbatch"}) {
		t.Errorf("got %q", got)
	}
	if got := setupChanges(before, jvm.VM{}); len(got) > 0 {
		t.Errorf("a log that tells nothing gave %q", got)
	}
}
