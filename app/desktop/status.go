package desktop

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// summary is what the status bar says about a workspace.
type summary struct {
	text    string
	notices int
	worst   source.Severity
}

func summarize(ws *analysis.Workspace, run *analysis.Run) (s summary) {
	if len(ws.Files) == 0 {
		return s
	}
	parts := []string{words.Count(len(ws.Files), "file")}
	if len(ws.Runs) > 1 {
		parts = append(parts, words.Count(len(ws.Runs), "run"))
	}
	if len(ws.Runs) > 0 {
		parts = append(parts, run.VM.Version.String())
	}
	counts := run.Counts()
	for _, held := range []struct {
		count int
		noun  string
	}{{counts.Compilations, "compilation"}, {counts.Samples, "sample"}, {counts.Assets, "asset"}, {counts.Graphs, "graph"}, {counts.Listings, "listing"}} {
		if held.count > 0 {
			parts = append(parts, words.Count(held.count, held.noun))
		}
	}
	s.text = strings.Join(parts, "  ·  ")
	for _, file := range ws.Files {
		for _, notice := range file.Notices {
			s.notices, s.worst = s.notices+1, max(s.worst, notice.Severity)
		}
	}
	return s
}

// statusBar is the window's bottom line: what is open, and what is being done.
type statusBar struct {
	content                *fyne.Container
	caption                *widgets.Caption
	summary, mode, message string
	notices, reload        *widgets.Button
	job                    *widget.Label
	progress               *widget.ProgressBar
	bar                    fyne.CanvasObject
	busy                   *fyne.Container
}

func newStatusBar(cancel, showNotices, reload func()) *statusBar {
	b := &statusBar{caption: widgets.NewCaption(), job: widget.NewLabel(""), progress: widget.NewProgressBar()}
	b.notices = widgets.Tool("", nil, showNotices)
	b.bar = widgets.Wide(170, b.progress)
	b.busy = container.NewHBox(b.job, b.bar, widgets.Tool("Cancel", theme.CancelIcon(), cancel))
	b.reload = widgets.NewButton("", theme.ViewRefreshIcon(), reload)
	b.reload.Importance = widget.WarningImportance
	b.reload.Hide()
	b.notices.Hide()
	b.busy.Hide()
	// The empty control keeps the bar's height, so that the panes don't jump when a task starts.
	right := container.NewHBox(b.busy, b.reload, widgets.Wide(1, widget.NewLabel("")))
	b.content = widgets.Border(widget.NewSeparator(), nil, nil, right, widgets.CaptionThen(b.caption, b.notices))
	return b
}

func (b *statusBar) describe(s summary) {
	b.summary = s.text
	b.offerReload("")
	b.write()
	b.notices.Hidden = s.notices == 0
	b.notices.Icon = [...]fyne.Resource{
		source.Info:    theme.InfoIcon(),
		source.Warning: theme.NewWarningThemedResource(theme.WarningIcon()),
		source.Error:   theme.NewErrorThemedResource(theme.ErrorIcon()),
	}[s.worst]
	b.notices.SetText(words.Count(s.notices, "notice"))
	b.content.Refresh()
}

// offerReload says what was overwritten, or withdraws the offer if that is empty.
func (b *statusBar) offerReload(what string) {
	if text := diagram.Shorten(what, 40) + " changed on disk: Reload"; what != "" && (b.reload.Hidden || b.reload.Text != text) {
		b.reload.SetText(text)
		b.reload.Show()
		b.content.Refresh()
	} else if what == "" && !b.reload.Hidden {
		b.reload.Hide()
		b.content.Refresh()
	}
}

// say adds a message, which stays until the next one, or until the user goes elsewhere.
func (b *statusBar) say(message string) {
	b.message = message
	b.write()
}

// setMode adds a note that stands for as long as something goes on, such as following.
func (b *statusBar) setMode(mode string) {
	b.mode = mode
	b.write()
}

func (b *statusBar) write() {
	b.caption.Set(strings.Join(slices.DeleteFunc([]string{b.summary, b.mode, b.message}, func(part string) bool { return part == "" }), "  ·  "))
	b.content.Refresh()
}

func (b *statusBar) showTask(job *task) {
	if job == nil && b.busy.Hidden {
		return
	}
	if b.busy.Hidden = job == nil; job != nil {
		b.job.SetText(job.label + "…")
		b.progress.SetValue(job.fraction)
		widgets.SetVisible(b.bar, job.fraction >= 0)
	}
	b.content.Refresh()
}
