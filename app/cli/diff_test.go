package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestDiffRuns(t *testing.T) {
	before, after := fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz")
	wantJSON(t, run(t, "", "diff", before, after, "--json"), `{"changes": [
		{"kind": "newly-inlined", "method": "JitDemo::sizes", "callee": "JitDemo::huge", "bci": 1, "effect": "better",
		 "before": "not inlined: hot method too big", "after": "inlined", "evidence": {"before": {"id": 140, "line": 4694}}},
		{"kind": "code-size-changed", "method": "JitDemo::sizes", "callee": null, "delta": 544}]}`)
	wantJSON(t, run(t, "", "diff", before, before, "--json"), `{"changes": [], "caveats": []}`)

	picture := filepath.Join(t.TempDir(), "sizes.svg")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{before, after, "--limit", "1"}, 1, "These are the first 1"},
		{[]string{before, after, "--method", "huge"}, 1, "1 change;"},
		{[]string{before, after, "--method", "medium"}, 0, "0 changes"},
		{[]string{before, after, "-o", picture}, 1, ""},
		{[]string{before}, 2, "name two files"},
		{[]string{before, "missing.log"}, 2, "could not be read"},
		{[]string{before, after, "--after-run", "1"}, 2, "there is no run 1"},
		{[]string{"cases/two-forks.txt", "cases/two-forks.txt"}, 0, "--after-run picks another"},
		{[]string{before, "cases/aot-one-step/aot.map"}, 3, "nothing was compared"},
	} {
		if r := run(t, "", append([]string{"diff"}, c.args...)...); r.status != c.status || !strings.Contains(r.stdout+r.stderr, c.says) {
			t.Errorf("diff %q gave %+v", c.args, r)
		}
	}
	if svg, err := os.ReadFile(picture); err != nil || !strings.Contains(string(svg), "huge") {
		t.Errorf("the picture lacks huge: %v", err)
	}
}
