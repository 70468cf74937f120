package compare

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// runPair names two runs by their indexes.
type runPair struct{ before, after int }

func (r runPair) holds(run *analysis.Run) bool { return run.Index == r.before || run.Index == r.after }

// fits reports whether a workspace has the two runs, and they can be compared.
func (r runPair) fits(ws *analysis.Workspace) bool {
	if ws == nil || r.before == r.after || max(r.before, r.after) >= len(ws.Runs) {
		return false
	}
	a, b := ws.Runs[r.before], ws.Runs[r.after]
	return hasCompilations(a) && hasCompilations(b) || hasCache(a) && hasCache(b)
}

func hasCompilations(run *analysis.Run) bool { return len(run.JIT.Compilations) > 0 }
func hasCache(run *analysis.Run) bool        { return run.AOT != nil }

// defaultPair returns the first two runs that can be compared, with the run on show among them if it can be.
func defaultPair(ws *analysis.Workspace, shown *analysis.Run) (first runPair, found bool) {
	if ws == nil {
		return first, false
	}
	// Only the run on show and the first two of each kind can be in the answer.
	var firsts []int
	for _, has := range []func(*analysis.Run) bool{hasCompilations, hasCache} {
		count := 0
		for _, run := range ws.Runs {
			if has(run) && (count < 2 || run.Index == shown.Index) {
				firsts, count = append(firsts, run.Index), count+1
			}
		}
	}
	slices.Sort(firsts)
	for i, before := range firsts {
		for _, after := range firsts[i+1:] {
			switch pair := (runPair{before, after}); {
			case !pair.fits(ws):
			case pair.holds(shown):
				return pair, true
			case !found:
				first, found = pair, true
			}
		}
	}
	return first, found
}

// runChoice is the controls that choose the two runs.
type runChoice struct {
	runs   []*analysis.Run
	chosen runPair

	beforeSelect, afterSelect *widgets.Select
	swap                      *widgets.Button
	setup                     *widgets.Caption
	content                   fyne.CanvasObject
}

func newRunChoice(changed func()) *runChoice {
	c := &runChoice{setup: widgets.NewCaption("")}
	choose := func(pair runPair) {
		if pair.before == pair.after {
			pair = runPair{c.chosen.after, c.chosen.before}
		}
		if pair != c.chosen {
			c.offer(c.runs, pair)
			changed()
		}
	}
	c.beforeSelect = widgets.NewSelect(func() { choose(runPair{c.beforeSelect.SelectedIndex(), c.chosen.after}) })
	c.afterSelect = widgets.NewSelect(func() { choose(runPair{c.chosen.before, c.afterSelect.SelectedIndex()}) })
	c.swap = widgets.Tool("Swap", theme.ViewRefreshIcon(), func() { choose(runPair{c.chosen.after, c.chosen.before}) })
	form := container.New(layout.NewFormLayout(), widget.NewLabel("Before"), c.beforeSelect, widget.NewLabel("After"), c.afterSelect)
	c.content = container.NewVBox(form, widgets.Border(nil, nil, nil, c.swap, c.setup))
	return c
}

func (c *runChoice) before() *analysis.Run { return c.runs[c.chosen.before] }
func (c *runChoice) after() *analysis.Run  { return c.runs[c.chosen.after] }

// offer sets the runs and the choice among them, without reporting it.
func (c *runChoice) offer(runs []*analysis.Run, chosen runPair) {
	c.runs, c.chosen = runs, chosen
	if len(runs) == 0 {
		return
	}
	// The files tell runs apart, and the list is too narrow for more.
	names, labels := words.NamesAmong(runs), make([]string, len(runs))
	for i, run := range runs {
		labels[i] = fmt.Sprintf("Run %d: %s", run.Index, names.Run(run))
	}
	c.beforeSelect.Selected, c.afterSelect.Selected = labels[chosen.before], labels[chosen.after]
	c.beforeSelect.SetOptions(labels)
	c.afterSelect.SetOptions(labels)
	changes := changereport.Setup(c.before().VM, c.after().VM)
	const room = 40 // characters
	if text := "After: " + strings.Join(changes, "; "); len(text) <= room {
		c.setup.Set(text)
	} else {
		c.setup.Set("Started differently: see inspector")
	}
	widgets.SetVisible(c.setup, len(changes) > 0)
}
