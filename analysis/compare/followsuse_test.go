package compare

import (
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestLowerTierOfAMethodThatNoLongerRunsIsNotWorse(t *testing.T) {
	w, err := analysis.Load(t.Context(), analysis.Paths(fixture.Path("jfr/jdk25/profile.jfr.gz")), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	run := w.Runs[0]
	hot, idle := run.Shares().Methods()[0].Method, &jvm.Method{Class: "Never", Name: "sampled"}
	for after, want := range map[*jvm.Method]Effect{hot: Worse, idle: Neutral} {
		c := Change{Kind: TierChanged, Effect: Worse, Method: hot, OldRun: run, NewRun: run,
			Old: Side{Compilation: &jit.Compilation{Method: hot}}, New: Side{Compilation: &jit.Compilation{Method: after}}}
		if c.weigh(); c.Effect != want {
			t.Errorf("with the samples of %s after: %v, want %v", after, c.Effect, want)
		}
	}
}
