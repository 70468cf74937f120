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
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// runPair names two runs by their indexes.
type runPair struct {
	before, after int
	// repeats is set where they stand for the sides of the experiment in which they come first.
	repeats bool
}

func (r runPair) holds(run *analysis.Run) bool { return run.Index == r.before || run.Index == r.after }

func (r runPair) swapped() runPair { return runPair{before: r.after, after: r.before} }

func pairOf(e experiment.Experiment) runPair {
	return runPair{e.Before.Runs[0].Index, e.After.Runs[0].Index, true}
}

// experimentFor returns the experiment that a run is part of or, if no two runs lie outside them, the last.
func experimentFor(ws *analysis.Workspace, experiments []experiment.Experiment, run *analysis.Run) (runPair, bool) {
	outside := len(ws.Runs)
	for _, e := range experiments {
		if e.Holds(run) {
			return pairOf(e), true
		}
		outside -= len(e.Before.Runs) + len(e.After.Runs)
	}
	if len(experiments) == 0 || outside > 1 {
		return runPair{}, false
	}
	return pairOf(experiments[len(experiments)-1]), true
}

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
			switch pair := (runPair{before: before, after: after}); {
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
	runs        []*analysis.Run
	experiments []experiment.Experiment
	chosen      runPair

	// experimentSelect turns between the experiments and single, the controls for any two runs.
	experimentSelect          *widgets.Select
	single                    fyne.CanvasObject
	beforeSelect, afterSelect *widgets.Select
	swap                      *widgets.Button
	setup                     *widgets.Caption
	content                   fyne.CanvasObject
}

func newRunChoice(changed func()) *runChoice {
	c := &runChoice{setup: widgets.NewCaption()}
	choose := func(pair runPair) {
		if pair.before == pair.after {
			pair = c.chosen.swapped()
		}
		if pair != c.chosen {
			c.offer(c.runs, pair)
			changed()
		}
	}
	c.beforeSelect = widgets.NewSelect(func() { choose(runPair{before: c.beforeSelect.SelectedIndex(), after: c.chosen.after}) })
	c.afterSelect = widgets.NewSelect(func() { choose(runPair{before: c.chosen.before, after: c.afterSelect.SelectedIndex()}) })
	c.swap = widgets.Tool("Swap", theme.ViewRefreshIcon(), func() { choose(c.chosen.swapped()) })
	form := container.New(layout.NewFormLayout(), widget.NewLabel("Before"), c.beforeSelect, widget.NewLabel("After"), c.afterSelect)
	c.single = container.NewVBox(form, widgets.Border(nil, nil, nil, c.swap, c.setup))
	c.experimentSelect = widgets.NewSelect(func() {
		if i := c.experimentSelect.SelectedIndex(); i < len(c.experiments) {
			choose(pairOf(c.experiments[i]))
		} else {
			choose(runPair{before: c.chosen.before, after: c.chosen.after})
		}
	})
	c.content = container.NewVBox(c.experimentSelect, c.single)
	return c
}

func (c *runChoice) before() *analysis.Run { return c.runs[c.chosen.before] }
func (c *runChoice) after() *analysis.Run  { return c.runs[c.chosen.after] }

// experimentAt returns the index of the experiment that a pair stands for, or -1.
func (c *runChoice) experimentAt(pair runPair) int {
	return slices.IndexFunc(c.experiments, func(e experiment.Experiment) bool { return pairOf(e) == pair })
}

// fits is runPair.fits, for a pair that may stand for an experiment.
func (c *runChoice) fits(pair runPair, ws *analysis.Workspace) bool {
	if pair.repeats {
		return c.experimentAt(pair) >= 0
	}
	return pair.fits(ws)
}

// holds reports whether a run is among those chosen.
func (c *runChoice) holds(run *analysis.Run) bool {
	i := c.experimentAt(c.chosen)
	return c.chosen.holds(run) || i >= 0 && c.experiments[i].Holds(run)
}

func (c *runChoice) offerExperiments() {
	var labels []string
	for i, e := range c.experiments {
		labels = append(labels, fmt.Sprintf("Experiment %d: %s", i+1, strings.Join(e.Flags(), " ")))
	}
	labels = append(labels, "Two single runs")
	c.experimentSelect.Selected = labels[(c.experimentAt(c.chosen)+len(labels))%len(labels)]
	c.experimentSelect.SetOptions(labels)
	widgets.SetVisible(c.experimentSelect, len(c.experiments) > 0)
	widgets.SetVisible(c.single, !c.chosen.repeats)
}

// offer sets the runs and the choice among them, without reporting it.
func (c *runChoice) offer(runs []*analysis.Run, chosen runPair) {
	c.runs, c.chosen = runs, chosen
	if len(runs) == 0 {
		return
	}
	c.offerExperiments()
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
