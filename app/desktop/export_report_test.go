package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestExportOnTheOverviewWritesTheReport(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/trap-storm.log"))
	s.Go(report.Place{View: report.OverviewView})
	s.prefs.ExportFolder = t.TempDir()
	if s.export.Disabled() {
		t.Error("Export is disabled")
	}
	s.showExport()
	s.press(fyne.KeyReturn)
	s.settle()
	path := strings.TrimPrefix(s.status.message, "Exported ")
	page, err := os.ReadFile(path)
	if err != nil || filepath.Ext(path) != ".html" {
		t.Fatalf("%s: %v", path, err)
	}
	viewtest.Says(t, string(page), "A trap fired 25 times")
}

func TestNothingOpenLeavesNothingToExport(t *testing.T) {
	if s := newTestShell(t); !s.export.Disabled() {
		t.Error("Export is on at the start screen")
	}
}
