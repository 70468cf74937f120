package desktop

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// attacher is the Record dialog's page for a JVM that is already running.
type attacher struct {
	recorder *recorder
	page     fyne.CanvasObject

	jvms                   *widgets.Table[record.Running]
	seconds, logDir        *widgets.Entry
	refresh, start, cancel *widgets.Button
	notes                  *widgets.Sheet
	progress               *widget.ProgressBar
	state                  *widgets.Caption

	// stop ends the recording early. It is nil between recordings.
	stop context.CancelFunc
}

func newAttacher(r *recorder) *attacher {
	a := &attacher{
		recorder: r, jvms: widgets.NewTable(runningColumns()...), notes: widgets.NewSheet(), state: widgets.NewCaption(),
		seconds: widgets.NewEntry(strconv.Itoa(record.DefaultSeconds)), logDir: widgets.NewEntry(r.logDir.Text),
		progress: &widget.ProgressBar{TextFormatter: func() string { return "" }},
	}
	a.jvms.Empty = "Looking for JVMs…"
	a.jvms.OnSelect, a.jvms.OnActivate = func(record.Running) { a.describe() }, func(record.Running) { a.attach() }
	a.seconds.OnSubmitted = func(string) { a.attach() }
	a.logDir.OnChanged = r.logDir.SetText // both pages keep their logs in one place
	a.refresh = widgets.NewButton("Refresh", theme.ViewRefreshIcon(), a.list)
	a.start = widgets.Primary("Attach", theme.MediaRecordIcon(), a.attach)
	a.cancel = widgets.NewButton("Cancel", theme.MediaStopIcon(), func() {
		a.stop()
		a.state.Set("Waiting for the JVM to write the profile…")
	})
	form := newForm(
		field{"Seconds", widgets.Border(nil, nil, widgets.Wide(90, a.seconds), a.refresh, widget.NewLabel(""))},
		field{"Keep logs in", r.shell.folderField(a.logDir)})
	buttons := container.NewHBox(widgets.NewButton("Close", nil, r.shell.closeModal), a.cancel, a.start)
	foot := container.NewVBox(a.progress, widgets.Border(nil, nil, nil, buttons, a.state))
	a.page = widgets.Border(form, foot, nil, nil, container.NewGridWithRows(2, widgets.Paper(a.jvms), widgets.Paper(a.notes)))
	a.describe()
	return a
}

func runningColumns() []widgets.Column[record.Running] {
	text := func(of func(record.Running) string) func(record.Running) widgets.Cell {
		return func(r record.Running) widgets.Cell { return widgets.Cell{Text: of(r)} }
	}
	return []widgets.Column[record.Running]{
		{Title: "PID", Chars: 8, Numeric: true, Cell: text(func(r record.Running) string { return strconv.Itoa(r.PID) }),
			Compare: func(a, b record.Running) int { return a.PID - b.PID }},
		{Title: "JDK", Chars: 11, Cell: text(func(r record.Running) string { return r.Release })},
		{Title: "Started", Chars: 20, Cell: text(func(r record.Running) string { return r.Started.Format(time.DateTime) }),
			Compare: func(a, b record.Running) int { return a.Started.Compare(b.Started) }},
		{Title: "Command", Chars: 30, Grow: 1, Cell: text(func(r record.Running) string { return r.Command }),
			Compare: func(a, b record.Running) int { return cmp.Compare(a.Command, b.Command) }},
	}
}

// list looks for JVMs. It selects none but the one that was selected, so that Enter can't attach to a stranger.
func (a *attacher) list() {
	if a.stop != nil {
		return
	}
	a.recorder.shell.Background("Looking for JVMs", func(context.Context) (func(), error) {
		jvms := record.ListRunning()
		return func() {
			was, _ := a.jvms.Selected()
			a.jvms.Empty = words.Sentence(record.NoneRunning)
			a.jvms.SetRows(jvms)
			a.jvms.Select(func(r record.Running) bool { return r.PID == was.PID })
			a.describe()
		}, nil
	})
}

// describe says what attaching to the selected JVM would give.
func (a *attacher) describe() {
	a.enable()
	target, ok := a.jvms.Selected()
	if !ok {
		a.notes.Set(report.Prose("Choose one of your running JVMs. Hotlens records a profile of it through the JDK's jcmd, with no restart."))
	} else if _, err := record.FindRunning(target.PID); err != nil {
		a.notes.Set(refusal(err))
	} else {
		blocks := []report.Block{report.Heading("What attaching can't show")}
		for _, limit := range record.AttachLimits(target) {
			blocks = append(blocks, report.Prose(words.Sentence(limit)))
		}
		a.notes.Set(blocks...)
	}
}

func (a *attacher) enable() {
	target, _ := a.jvms.Selected()
	idle := a.stop == nil
	a.start.SetEnabled(idle && target.Attachable)
	a.refresh.SetEnabled(idle)
	a.cancel.SetEnabled(!idle)
	widgets.SetVisible(a.progress, !idle)
	a.page.Refresh()
}

func (a *attacher) attach() {
	target, ok := a.jvms.Selected()
	if !ok || a.stop != nil {
		return
	}
	r := a.recorder
	seconds, _ := strconv.Atoi(strings.TrimSpace(a.seconds.Text)) // what is no number is refused as 0 is
	attachment, err := record.NewAttachment(target.PID, seconds, r.options())
	if err != nil {
		a.notes.Set(refusal(err))
		return
	}
	r.remember()
	stopped, stop := context.WithCancel(context.Background())
	a.stop = stop
	a.progress.SetValue(0)
	a.state.Set(fmt.Sprintf("Starting the recorder in JVM %d…", target.PID))
	a.describe()
	r.shell.window.Canvas().Focus(a.cancel)
	var result record.Result
	r.shell.tasks.start(fmt.Sprintf("Recording JVM %d", target.PID), func(ctx context.Context, progress func(float64)) (func(), error) {
		defer context.AfterFunc(ctx, stop)()
		result, err = attachment.Run(stopped, func(elapsed time.Duration) {
			fraction := elapsed.Seconds() / attachment.Length.Seconds()
			progress(fraction)
			r.shell.tasks.dispatch(func() {
				if a.progress.SetValue(fraction); stopped.Err() == nil {
					a.state.Set(fmt.Sprintf("Recording JVM %d: %d of %d s. Cancel keeps what there is.", target.PID, elapsed/time.Second, seconds))
				}
			})
		})
		return nil, nil
	}, func() { a.finish(attachment.Dir, result, err) })
}

// finish opens the profile. The dialog stays in front if there is something to read in it.
func (a *attacher) finish(dir string, result record.Result, err error) {
	r := a.recorder
	a.stop()
	a.stop = nil
	a.enable()
	blocks := noticeBlocks(result.Notices)
	if result.HasLogs {
		a.state.Set("The profile is in " + dir)
		r.shell.openPaths([]string{dir})
	} else if a.state.Set("Nothing was recorded."); err != nil {
		blocks = append(blocks, report.Callout("The recording failed", asSentence(err.Error()), diagram.Trouble))
	}
	if len(blocks) > 0 {
		a.notes.Set(blocks...)
	}
	r.dialog.workEnded(len(blocks) > 0)
}
