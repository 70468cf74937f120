package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestFindingsJSON(t *testing.T) {
	wantJSON(t, run(t, "", "findings", "cases/trap-storm.log", "--json"),
		`{"findings": [{"run": 0, "kind": "trap-storm", "method": "kiln.Storm::vent", "evidence": [{"line": 80, "id": 6}, {"line": 257, "id": 6}]}], "unchecked": []}`)
	wantJSON(t, run(t, "", "findings", "cases/plain.txt", "--json"), `{"findings": [], "unchecked": [{"run": 0}]}`)
}

func TestFindingsFailOn(t *testing.T) {
	for _, c := range []struct {
		file, kinds string
		status      int
		says        string
	}{
		{"trap-storm.log", "deopt-loop,trap-storm", 1, "Storm::vent @ 26"},
		{"trap-storm.log", "deopt-loop", 0, "1 finding"},
		{"plain.txt", "deopt-loop", 0, "Unknown: no findings"},
		{"plain.txt", "deopt", 2, "the kinds are deopt-loop, trap-storm"},
		{"plain.txt", "", 2, "the kinds are"},
	} {
		r := run(t, "", "findings", "cases/"+c.file, "--fail-on", c.kinds)
		if r.status != c.status || !strings.Contains(r.stdout+r.stderr, c.says) {
			t.Errorf("%+v: got %+v", c, r)
		}
	}
}

func TestFindingsInATime(t *testing.T) {
	wantJSON(t, run(t, "", "findings", "cases/trap-storm.log", "--json", "--to", "0.1"), `{"verdicts": [{"run": 0, "verdict": "problems"}], "findings": []}`)
	wantJSON(t, run(t, "", "findings", "cases/trap-storm.log", "--json", "--from", "0.1", "--all", "--own"), `{"findings": [{"kind": "trap-storm"}]}`)
	for _, flags := range []string{"--from -1", "--to 1,5", "--to NaN", "--from 2 --to 1", "--to 0"} {
		if r := run(t, "", append([]string{"findings", "cases/trap-storm.log"}, strings.Fields(flags)...)...); r.status != 2 || r.stdout != "" {
			t.Errorf("%s: got %+v", flags, r)
		}
	}
}

func TestFindingsInClassFiles(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		class := filepath.Join(jdk.Compile(t, "Huge").Classes, "Huge.class")
		huge := fmt.Sprintf(`{"run": null, "kind": "huge-method", "severity": "minor", "evidence": [{"path": %q, "line": null}]}`, class)
		wantJSON(t, run(t, "", "findings", class, "--json"), `{"findings": [`+huge+`]}`)
		wantJSON(t, run(t, "", "findings", class, "cases/two-forks.txt", "--json"), `{"findings": [{"run": 1}, `+huge+`]}`)
	})
}

func TestFailOnSeesIncludedKinds(t *testing.T) {
	const log = "    210   14    b  4       kiln.Kiln::fire (10 bytes)\n" +
		"                              @ 1   kiln.Kiln::vast (8001 bytes)   "
	for reason, status := range map[string]int{"hot method too big": 1, "too big": 0} {
		r := run(t, log+reason+"\n", "findings", "-", "--fail-on", "hot-call-not-inlined")
		if r.status != status || !strings.Contains(r.stdout, "[huge-method") {
			t.Errorf("%s: got %+v", reason, r)
		}
	}
}

// The program gives scramble's part 19% of its time, and 112 of the recording's 589 samples fall on that call.
func TestFindingsHaveShares(t *testing.T) {
	files := []string{"findings", fixture.Path("jfr/jdk25/profile.jfr.gz"), fixture.Path("jfr/jdk25/jit.log.gz")}
	for form, want := range map[string]string{"--all": "19.0% of samples (112 of 589)", "--json": `"share": 0.190`, "--csv": ",0.190"} {
		if r := run(t, "", append(files, form)...); !strings.Contains(r.stdout, want) {
			t.Errorf("%s lacks %q:\n%s", form, want, r.stdout)
		}
	}
}
