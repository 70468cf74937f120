package timefig

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func TestACrashFileDoesNotShowThatCodeStayedValid(t *testing.T) {
	var texts []string
	for _, life := range figuretest.LoadRun(t, "crash/compiled-17.log.gz").JIT.Lives() {
		texts = append(texts, figuretest.BoxTexts(Story(life, nil))...)
	}
	if slices.Contains(texts, "✓ not invalidated") || !slices.Contains(texts, "? no end recorded") {
		t.Errorf("the boxes say %q", texts)
	}
}
