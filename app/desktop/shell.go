// Package desktop is the window around the views: menus, opening and dropping files, history and preferences. It is
// part of the Hotlens program, not of its public interface.
package desktop

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

const appName = "Hotlens"

// Run opens the window on some files, and returns when it is closed or ctx ends.
func Run(ctx context.Context, app fyne.App, inputs []analysis.Input) {
	s := newShell(ctx, app, loadPreferences(preferencesPath()), fyne.Do)
	widgets.ReportFaults(s.showFault)
	defer context.AfterFunc(ctx, func() { fyne.Do(app.Quit) })()
	app.Lifecycle().SetOnStarted(func() {
		s.openInputs(inputs)
		s.watchForChanges()
	})
	s.window.ShowAndRun()
	s.rememberLayout()
	s.tasks.stop()
	_ = s.workspace.Close()
	s.stopFollowing() // last, since Windows can't remove a spool that is open
}

// shell is the window. All of it belongs to the UI goroutine.
type shell struct {
	app         fyne.App
	window      fyne.Window
	prefs       *preferences
	arrangement *widgets.Arrangement
	tasks       *tasks

	workspace *analysis.Workspace
	run       *analysis.Run
	timeRange views.TimeRange
	isSample  bool
	lastFault string
	loads     loads
	following following
	recorder  *recorder // nil until it has been shown
	trial     *trial    // likewise

	views   []*view
	current *view
	history history
	carrier carrier
	detour  detour
	modals  []modal

	rail                  *widgets.Rail
	body, panes           widgets.Deck
	main                  fyne.CanvasObject
	start                 *startScreen
	status                *statusBar
	runs                  *widgets.Select
	back, forward, export *widgets.Button
}

// newShell builds the window. Dispatch runs a function on the UI goroutine.
func newShell(ctx context.Context, app fyne.App, prefs *preferences, dispatch func(func())) *shell {
	s := &shell{app: app, prefs: prefs, workspace: &analysis.Workspace{}, run: emptyRun()}
	app.Settings().SetTheme(widgets.Theme{Appearance: s.prefs.Appearance})
	s.window = app.NewWindow(appName)
	s.arrangement = widgets.NewArrangement(prefs.StoredArrangement)
	s.status = newStatusBar(func() { s.tasks.cancelAll() }, func() { s.Go(report.At(report.OverviewView, report.Notices{})) }, s.reloadAll)
	s.tasks = &tasks{ctx: ctx, dispatch: dispatch, show: s.status.showTask, fail: s.showError}
	for _, row := range viewTable {
		s.views = append(s.views, &view{viewRow: row, Pane: row.newPane(paneHost{s, row.name})})
	}
	s.current = s.views[0]
	s.start = newStartScreen(s)
	s.rail = s.newRail()
	s.panes = widgets.NewDeck(s.current.Content())
	s.main = widgets.Border(nil, nil, s.rail, nil, s.panes.Container)
	s.body = widgets.NewDeck(s.start.content)

	s.window.SetPadded(false)
	s.window.SetContent(widgets.Border(s.newToolbar(), s.status.content, nil, nil, s.body.Container))
	s.window.SetMainMenu(s.newMenu())
	s.window.SetOnDropped(func(_ fyne.Position, uris []fyne.URI) { s.openURIs(uris) })
	s.window.Resize(fyne.NewSize(prefs.Width, prefs.Height))
	s.window.SetMaster()
	s.window.Canvas().SetOnTypedKey(s.typedKey)
	s.refreshChrome()
	s.focusView(false)
	return s
}

func (s *shell) newToolbar() fyne.CanvasObject {
	s.back = widgets.Tool("", theme.NavigateBackIcon(), s.goBack)
	s.forward = widgets.Tool("", theme.NavigateNextIcon(), s.goForward)
	s.export = widgets.Tool("Export", theme.DownloadIcon(), s.showExport)
	s.runs = widgets.NewSelect(func() { s.pickRun(s.runs.SelectedIndex()) })
	left := container.NewHBox(s.back, s.forward, widgets.Tool("Open", theme.FolderOpenIcon(), s.showOpen),
		widgets.Tool("Record", theme.MediaRecordIcon(), s.showRecord),
		widgets.NewButton("Search methods, classes, nodes…  "+commandKey("K"), theme.SearchIcon(), s.showPalette))
	bar := widgets.Border(nil, nil, left, container.NewHBox(s.runs, s.export), nil)
	return widgets.Border(nil, widget.NewSeparator(), nil, nil, container.NewPadded(bar))
}

// Background implements views.Host.
func (s *shell) Background(label string, work func(context.Context) (func(), error)) context.CancelFunc {
	return s.tasks.start(label, func(ctx context.Context, _ func(float64)) (func(), error) { return work(ctx) }, nil)
}

// Say implements views.Host.
func (s *shell) Say(message string) { s.status.say(message) }

// Arrangement implements views.Host.
func (s *shell) Arrangement() *widgets.Arrangement { return s.arrangement }

// TimeRange implements views.Host.
func (s *shell) TimeRange() *views.TimeRange { return &s.timeRange }

func (s *shell) isEmpty() bool { return len(s.workspace.Files) == 0 }

func (s *shell) setAppearance(appearance widgets.Appearance) {
	s.prefs.Appearance = appearance
	s.prefs.save()
	s.app.Settings().SetTheme(widgets.Theme{Appearance: appearance})
	s.window.SetMainMenu(s.newMenu())
}
