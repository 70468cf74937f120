package changereport

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestRecordingsThatDifferOnlyInTheirFilesAreOneSetup(t *testing.T) {
	before := jvm.VM{Args: []string{"-XX:StartFlightRecording=filename=/a/one.jfr,settings=/a/jit.jfc"}}
	for after, want := range map[string]int{
		"-XX:StartFlightRecording=filename=/b/two.jfr,settings=/b/jit.jfc": 0,
		"-XX:StartFlightRecording=filename=/a/one.jfr,settings=default":    2,
		"-Xbatch": 2,
	} {
		if got := Setup(before, jvm.VM{Args: []string{after}}); len(got) != want {
			t.Errorf("%s: got %q, want %d changes", after, got, want)
		}
	}
}
