package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestLifeJSON(t *testing.T) {
	wantJSON(t, run(t, "", "life", "cases/trap-storm.log", "--method", "vent", "--json"), `{"methods": [{"run": 0, "compilations": [
		{"id": 3, "invalidation": {"routine": false, "trap": {"bci": 2}}, "traps": [{"bci": 2, "count": 1}]},
		{"id": 4}, {"id": 5},
		{"id": 6, "invalidation": null, "traps": [{"action": "none", "method": "kiln.Storm::vent", "bci": 26, "count": 25}]}]}]}`)
	wantJSON(t, run(t, "", "life", "cases/jvmci.log", "--json"), `{"methods": [{"method": "kiln.Kiln::fire", "compilations": [
		{"id": 7, "tier": 4, "invalidation": {"reason": "JVMCI reprofile", "inferred": false, "routine": false, "time": 1.9}, "traps": []},
		{"id": 9, "invalidation": {"routine": true, "successor": 12}},
		{"id": 12, "invalidation": null}]}]}`)
	wantJSON(t, run(t, "", "life", "cases/jvmci.log", "--method", "absent", "--json"), `{"methods": []}`)
}

func TestLifeKeepsAnEventWithoutItsCompilation(t *testing.T) {
	const log = "<hotspot_log version='160 1' process='1'>\n<tty>\n<make_not_entrant thread='3' compile_id='7' stamp='1.900'/>\n</tty>\n</hotspot_log>\n"
	wantJSON(t, run(t, log, "life", "-", "--json"),
		`{"methods": [{"method": null, "compilations": [{"id": 7, "invalidation": {"reason": null, "inferred": false, "routine": false}}]}]}`)
}

func TestLifeTextPutsTroubleFirst(t *testing.T) {
	r := run(t, "", "life", "cases/tiers-jdk25.txt")
	if !strings.HasPrefix(r.stdout, "kiln.Kiln::coat: ") || !strings.Contains(r.stdout, "invalidated: not used, replaced by #18") {
		t.Errorf("%+v", r)
	}
}

func TestLifePictures(t *testing.T) {
	for pattern, notice := range map[string]string{"": "", "coat": "", "kiln": "drawing the most troubled, kiln.Kiln::coat"} {
		path := filepath.Join(t.TempDir(), "life.svg")
		r := run(t, "", "life", "cases/tiers-jdk25.txt", "--method", pattern, "-o", path)
		svg, err := os.ReadFile(path)
		if r.status != 0 || !strings.Contains(r.stderr, notice) || err != nil || !strings.Contains(string(svg), "coat") {
			t.Errorf("--method %q: %+v, %v", pattern, r, err)
		}
	}
}

func TestLifeNamesTheFailedGuard(t *testing.T) {
	wantJSON(t, run(t, "", "life", fixture.Path("graal/level1/run.log.gz"), fixture.Path("graal/level1/price.bgv.gz"), "--method", "GraalDemo::price", "--json"),
		`{"methods": [{"compilations": [{}, {"id": 75, "traps": [{"reason": "unreached0", "bci": 1, "resumed": false,
		"guard": {"graph": 2, "node": "42", "name": "Guard", "file": "GraalDemo.java", "line": 35, "inferred": false, "resumedAt": [{"bci": 0}]}}]}, {}, {}]}]}`)
}
