// Package viewtest stands in for the window in the tests of a pane.
package viewtest

import (
	"context"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// Host is a views.Host that does background work at once, and sends every Place to its one pane.
type Host struct {
	// Visited holds the places that the pane asked for.
	Visited []report.Place
	// Offered is the spot for which the pane last asked for links.
	Offered report.Spot
	// Cancels is the start of the labels of the work that the user cancels, or "".
	Cancels string

	tb          testing.TB
	arrangement *widgets.Arrangement
	pane        views.Pane
	timeRange   views.TimeRange
}

// Open makes a pane, and shows it the first run of some files.
func Open[P views.Pane](tb testing.TB, newPane func(views.Host) P, paths ...string) (P, *Host) {
	tb.Helper()
	app := test.NewTempApp(tb)
	app.Settings().SetTheme(widgets.Theme{Appearance: widgets.LightTheme})
	ws := load(tb, paths)
	host := &Host{tb: tb, arrangement: widgets.NewArrangement(widgets.StoredArrangement{})}
	pane := newPane(host)
	host.pane = pane
	test.NewTempWindow(tb, pane.Content()).Resize(fyne.NewSize(1366, 760))
	pane.Prepare(ws, ws.Runs[0])(views.Fresh)
	return pane, host
}

func load(tb testing.TB, paths []string) *analysis.Workspace {
	tb.Helper()
	ws, err := analysis.Load(tb.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil || len(ws.Runs) == 0 {
		tb.Fatalf("%v hold no run (%v)", paths, err)
	}
	tb.Cleanup(func() { _ = ws.Close() })
	return ws
}

// Go implements views.Host.
func (h *Host) Go(place report.Place) {
	if place.View != "" {
		h.Visited = append(h.Visited, place)
	}
	h.pane.Reveal(place.Subject)
}

// Background implements views.Host.
func (h *Host) Background(label string, work func(context.Context) (func(), error)) context.CancelFunc {
	if h.Cancels != "" && strings.HasPrefix(label, h.Cancels) {
		ctx, cancel := context.WithCancel(h.tb.Context())
		cancel()
		_, _ = work(ctx)
		return cancel
	}
	finish, err := work(h.tb.Context())
	if err != nil {
		h.tb.Fatalf("%s: %v", label, err)
	}
	finish()
	return func() {}
}

// Arrangement implements views.Host.
func (h *Host) Arrangement() *widgets.Arrangement { return h.arrangement }

// TimeRange implements views.Host.
func (h *Host) TimeRange() *views.TimeRange { return &h.timeRange }

// ShowIn implements views.Host. It notes the spot, and knows no other view.
func (h *Host) ShowIn(spot report.Spot) []report.Link {
	h.Offered = spot
	return nil
}

// ShowInRun implements views.Host, as ShowIn does.
func (h *Host) ShowInRun(_ *analysis.Run, spot report.Spot) []report.Link { return h.ShowIn(spot) }

// Grow shows the pane a new snapshot of the same run, as following a file does.
func (h *Host) Grow(paths ...string) {
	ws := load(h.tb, paths)
	h.pane.Prepare(ws, ws.Runs[0])(views.Grown)
}

// Say implements views.Host.
func (*Host) Say(string) {}

// Says fails the test unless a text holds all the parts.
func Says(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Drawn returns the texts that a widget draws, in order.
func Drawn(w fyne.Widget) (texts []string) {
	for _, object := range test.WidgetRenderer(w).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			texts = append(texts, text.Text)
		}
	}
	return texts
}
