package analysis_test

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestHotMethodsOnlyWeighsMethodsAlike(t *testing.T) {
	for name, needsTrees := range map[string]bool{"jdk8": true, "jdk17": false, "jdk25": false, "async-profiler": false} {
		path := fixture.Path("jfr/" + name + "/profile.jfr.gz")
		whole := load(t, path)
		brief, err := analysis.Load(t.Context(), analysis.Paths(path), analysis.Options{HotMethodsOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		methods := func(w *analysis.Workspace) []profile.MethodWeight {
			return w.Runs[0].Profile.Select(profile.Scope{}).Methods()
		}
		if !slices.EqualFunc(methods(whole), methods(brief), func(a, b profile.MethodWeight) bool {
			return *a.Method == *b.Method && a.Weight == b.Weight && a.Inlined == b.Inlined && a.Interpreted == b.Interpreted
		}) {
			t.Errorf("%s: the methods differ", name)
		}
		wantEqual(t, name+" has trees", brief.Counts().CallSites > 0, needsTrees)
		_ = brief.Close()
	}
}
