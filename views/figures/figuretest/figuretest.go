// Package figuretest loads runs and reads Scenes for the tests of figures.
package figuretest

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
)

// LoadRun returns the first run of some files of testdata.
func LoadRun(t *testing.T, names ...string) *analysis.Run {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, fixture.Path(name))
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil || len(ws.Runs) == 0 {
		t.Fatalf("%v: no run (%v)", names, err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return ws.Runs[0]
}

// BoxTexts returns what each box says, on one line.
func BoxTexts(scene *diagram.Scene) (texts []string) {
	for _, box := range scene.Boxes {
		var lines []string
		for _, line := range box.Lines {
			lines = append(lines, line.String())
		}
		texts = append(texts, strings.Join(lines, " | "))
	}
	return texts
}

// WantBox fails the test unless a box says text, as BoxTexts gives it.
func WantBox(t *testing.T, scene *diagram.Scene, text string) {
	t.Helper()
	if texts := BoxTexts(scene); !slices.Contains(texts, text) {
		t.Errorf("no box says %q among\n%s", text, strings.Join(texts, "\n"))
	}
}
