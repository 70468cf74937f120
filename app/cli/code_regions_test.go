package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestCodeOfPerfasmRegions(t *testing.T) {
	regions := fixture.Path("reports/perfasm-regions.txt")
	got := listingsOf(t, regions)
	if len(got) != 2 || got[0].ID != 611 || got[0].Method != "loom.Weave::row" || got[1].ID != 598 || got[1].Method != "loom.Shuttle::pass" ||
		len(got[0].Instructions) != 5 || len(got[1].Instructions) != 5 {
		t.Errorf("got %+v", got)
	}
	wantOutput(t, run(t, "", "code", "show", regions), 0, "(C2, tier 4, hot region 2 with 31.00% of cycles", "40.00% ██████████  0x7f1000001008  imul")
	wantOutput(t, run(t, "", "code", "show", regions, "--json", "--region", "2"), 0, `"events":["cycles"],"share":0.31`, `"share":0.2,`, `"osr":null`)
	wantOutput(t, run(t, "", "code", "compare", regions, "--ids", "611,611"), 3, "only part of a method")

	picture := filepath.Join(t.TempDir(), "blocks.svg")
	wantOutput(t, run(t, "", "code", "show", regions, "-o", picture), 0, "drawing #611")
	if svg, err := os.ReadFile(picture); err != nil || !strings.Contains(string(svg), "40.00%") {
		t.Errorf("the picture has no percentage (%v)", err)
	}
}
