package cli_test

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestProfileSaysWhyItHasNothing(t *testing.T) {
	recording, stacks := fixture.Path("jfr/jdk25/default.jfr.gz"), fixture.Path("jfr/async-profiler/stacks.collapsed")
	for want, args := range map[string][]string{
		"hold no samples":            {fixture.Path("cases/plain.txt")},
		"no sample lies between":     {recording, "--from", "900"},
		"no sampled method matches":  {recording, "--method", "nowhere"},
		"no allocation samples":      {stacks, "--alloc"},
		"collapsed stacks have none": {stacks, "--to", "3"},
		"--to must be later":         {recording, "--from", "3", "--to", "2"},
		"they need -o":               {recording, "--threads"},
	} {
		if r := run(t, "", append([]string{"profile"}, args...)...); r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%q: %+v", args, r)
		}
	}
}
