package cachefig

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures"
)

func TestAnExportHasAStringWhole(t *testing.T) {
	slot := &aot.Slot{Kind: aot.StringEntry, Name: strings.Repeat("long ", 60)}
	for medium, whole := range map[figures.Medium]bool{figures.Screen: false, figures.Export: true} {
		if line := slotLine(slot, medium); strings.Contains(line[len(line)-1].Text, slot.Name) != whole {
			t.Errorf("medium %d has %v", medium, line)
		}
	}
}
