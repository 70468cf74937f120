package desktop

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// cutNames pages through the list of the current view, and counts the rows drawn and those that end in an ellipsis.
// Only a cut method does, since a shortened class has the method after it.
func cutNames(t *testing.T, s testShell) (cut, rows int) {
	regions := widgets.Regions(s.current.Content())
	list, ok := regions[0].(interface {
		fyne.Widget
		fyne.Scrollable
	})
	if !ok {
		t.Fatalf("%s starts with a %T", s.current.name, regions[0])
	}
	const belowHeader, firstColumn, pages = 24, 30, 40
	for last, page := []string(nil), 0; page < pages; page++ {
		var names []string
		for _, object := range test.WidgetRenderer(list).Objects() {
			if text, ok := object.(*canvas.Text); ok && text.Position().Y >= belowHeader && text.Position().X < firstColumn && len([]rune(text.Text)) > 1 {
				names = append(names, text.Text)
			}
		}
		if slices.Equal(names, last) {
			break
		}
		for _, name := range names {
			if rows++; strings.HasSuffix(name, "…") {
				cut++
			}
		}
		last = names
		list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -8 * float32(len(names))}})
	}
	return cut, rows
}

func wantWholeNames(t *testing.T, paths []string, places ...report.Place) {
	s := newTestShell(t)
	s.window.Resize(fyne.NewSize(1440, 860))
	s.drop(paths...)
	for _, place := range places {
		s.Go(place)
		s.settle()
		cut, rows := cutNames(t, s)
		t.Logf("%s: %d of %d names are whole", place.View, rows-cut, rows)
		if rows == 0 || 10*cut > rows {
			t.Errorf("%s cuts too many", place.View)
		}
	}
}

var methodLists = []report.Place{{View: report.InliningView}, {View: report.InliningView, Subject: report.Callee{}}, {View: report.LifecycleView}}

func TestNineOfTenMethodNamesAreWhole(t *testing.T) {
	javac := fixture.Path("flush/sweeper-jdk17.log.gz")
	wantWholeNames(t, []string{javac}, methodLists...)
	wantWholeNames(t, []string{javac, fixture.Path("demo/JitDemo.log.gz")}, report.Place{View: report.CompareView})
	wantWholeNames(t, []string{fixture.Path("demo/graph")}, report.Place{View: report.CodeView}, report.Place{View: report.GraphsView})
	wantWholeNames(t, []string{fixture.Path("demo/JitDemo.log.gz"), fixture.Path("classes")}, report.Place{View: report.SourceView})
}

func TestNineOfTenHotMethodsAreNamedWhole(t *testing.T) {
	wantWholeNames(t, []string{fixture.Corpus(t, "../recordings/jfr/jdk25/full.jfr")}, report.Place{View: report.ProfileView})
}

func TestNineOfTenMethodNamesAreWholeInALargeLog(t *testing.T) {
	wantWholeNames(t, []string{fixture.Large(t)}, methodLists...)
}
