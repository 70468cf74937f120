// Package profile is the view that answers "where does the time go, and what did the JIT do there?". It is part of the
// Hotlens program, not of its public interface.
package profile

import (
	"context"
	_ "embed"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/profilereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// The tabs over the list, and the two pairs over the picture.
const (
	methodsTab, callsTab  = 0, 1
	topDown, bottomUp     = 0, 1
	cpuTab, allocationTab = 0, 1
)

// listShare leaves the picture 40% of a 1440×860 window, even below a line of doubts.
const listShare = 0.232

// Pane is the Profile view.
type Pane struct {
	*views.Frame
	run     *analysis.Run
	library *classes.Library
	// shown is nil while the run has no profile.
	shown *picture
	build views.Task
	// building is set while shown is behind the controls. Then wanted is what to select once it has caught up.
	building bool
	wanted   any

	listTabs, direction, series *widgets.Choice
	filter, search              *widgets.Search
	threads                     *widgets.Chip
	matched                     *widgets.Caption
	methods                     *widgets.Table[*profilereport.Method]
	calls                       *widgets.Table[*profilereport.Call]
	stage                       *stage

	thread   string
	byThread bool

	// subject is what the inspector describes, and links where that leads.
	subject   any
	links     []report.Link
	highlight *profilefig.Highlight
}

// settings is what the controls ask for.
type settings struct {
	profile.Scope
	profile.Shape
}

// picture is all that is worked out for some settings, off the UI goroutine.
type picture struct {
	settings settings
	*profilefig.Flame
	about   *profilereport.Describer
	doubts  []string
	periods []profile.Period
	threads []int64
}

func newPicture(run *analysis.Run, library *classes.Library, s settings) *picture {
	const mostPeriods = 100
	selection := run.Profile.Select(s.Scope)
	about := profilereport.New(run, library, selection)
	return &picture{
		settings: s, Flame: profilefig.NewFlame(selection.Tree(s.Shape)), about: about, doubts: selection.Doubts(),
		periods: run.Profile.Warmup(s.Thread, mostPeriods), threads: selection.Threads(),
	}
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host), matched: widgets.NewCaption()}
	p.Canvas.OnSelect, p.Canvas.Path = p.pickBox, p.pathTo
	p.Canvas.Menu = func(diagram.Key) []*fyne.MenuItem { return p.MenuItems(p.links...) }
	p.newLists()
	p.direction = widgets.NewChoice(p.rebuild, "Top-down", "Bottom-up")
	p.series = widgets.NewChoice(p.rebuild, "CPU", "Allocation")
	p.threads = widgets.NewMenuChip("All threads", p.threadItems)
	p.search = widgets.NewSearch("Search frames", p.highlightSearch)
	p.search.OnStep = p.stepMatches
	p.stage = newStage(p.Canvas, views.NewRangeFields(host, p.rebuild))
	p.Arrange(views.Layout{
		Name: "profile", ListShare: listShare, Filters: []fyne.CanvasObject{p.listTabs, p.filter}, List: p.methods,
		Tools:   []fyne.CanvasObject{p.direction, p.series, p.threads, widgets.Wide(116, p.search), widgets.Wide(92, p.matched)},
		Picture: p.stage.content, Searches: []*widgets.Search{p.search, p.filter},
	})
	p.NoData.Set(views.NoData("No profile in this run", howToRecord()...)...)
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	var first *picture
	if p.HasData(ws, run) {
		run.Shares() // Knows must not be the first to ask
		first = newPicture(run, ws.Library, settings{Scope: profile.Scope{Allocations: len(run.Profile.CPU.Samples) == 0}})
	}
	return func(arrival views.Arrival) {
		p.build.Cancel()
		p.run, p.library, p.building, p.wanted = run, ws.Library, false, nil
		if arrival == views.Fresh || p.shown == nil || first == nil {
			p.reset(first)
		}
		if first != nil {
			widgets.SetVisible(p.series, len(run.Profile.CPU.Samples) > 0 && len(run.Profile.Allocations.Samples) > 0)
			widgets.SetVisible(p.threads, len(run.Profile.Threads) > 1)
			if p.shown == nil || first.settings == p.settings() {
				p.show(first)
			}
			if first.settings != p.settings() {
				p.startBuild()
			}
		}
		p.ShowData(first != nil)
	}
}

// reset puts the controls as they are for a first picture, which may be nil.
func (p *Pane) reset(first *picture) {
	p.shown, p.subject, p.highlight, p.thread, p.byThread = nil, nil, nil, "", false
	p.Clear()
	p.methods.SetRows(nil)
	p.calls.SetRows(nil)
	p.filter.Clear()
	p.search.Clear()
	p.listTabs.Select(methodsTab)
	p.direction.Select(topDown)
	p.series.Select(cpuTab)
	if first != nil && first.settings.Allocations {
		p.series.Select(allocationTab)
	}
	p.stage.fields.Fill()
	p.stage.set(nil, nil)
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool {
	return run.Profile != nil && len(run.Profile.CPU.Samples)+len(run.Profile.Allocations.Samples) > 0
}

// FollowRange implements views.Ranged.
func (p *Pane) FollowRange() { p.stage.fields.Follow() }

func (p *Pane) settings() settings {
	r := p.TimeRange()
	return settings{
		profile.Scope{Allocations: p.series.Selected() == allocationTab, From: r.From, To: r.To, Thread: p.thread},
		profile.Shape{BottomUp: p.direction.Selected() == bottomUp, ByThread: p.byThread},
	}
}

// rebuild brings the picture in line with the controls.
func (p *Pane) rebuild() {
	if p.shown == nil {
		return
	}
	p.showStage()
	if p.building || p.shown.settings != p.settings() {
		p.startBuild()
	}
}

func (p *Pane) startBuild() {
	run, library, s := p.run, p.library, p.settings()
	p.building = true
	p.build.Start(p.Host, "Merging stacks", func(context.Context) (func(), error) {
		next := newPicture(run, library, s)
		return func() { p.show(next) }, nil
	})
}

// show puts up a picture, and keeps the selection as far as it has that.
func (p *Pane) show(next *picture) {
	subject, restore := p.subject, p.Keep(p.methods, p.calls)
	if old := p.shown; old == nil || old.settings != next.settings {
		restore = func() {}
		if box, ok := subject.(boxPath); ok && old.settings.Shape != next.settings.Shape {
			subject = box.method() // the path means nothing in another shape
		}
	}
	if p.wanted != nil {
		subject, restore = p.wanted, func() {}
	}
	p.shown, p.building, p.wanted, p.highlight = next, false, nil, nil
	p.Canvas.ShowIcicle(next.Icicle(nil))
	if next.Total == 0 {
		p.Canvas.SetMessage("No samples fall in this time range and thread.")
	}
	p.labelThreads()
	p.showStage()
	p.fillList()
	p.highlightSearch()
	p.selectBox(0)
	p.Reveal(subject)
	restore()
}

func (p *Pane) showStage() {
	p.stage.strip.picked = *p.TimeRange()
	p.stage.set(p.shown.doubts, p.shown.periods)
	if _, err := p.stage.fields.Range(); err != nil {
		p.stage.notes.Set("The time can't be read. ", words.Sentence(err.Error()))
		p.stage.content.Refresh()
	}
}

func howToRecord() []report.Block {
	return []report.Block{
		report.Prose("A Flight Recorder file shows where the time goes. With the same JVM's compilation log, it also shows why a hot call wasn't inlined."),
		report.Heading("Let Hotlens run the program"),
		report.Command("hotlens record --for profile -- java -jar app.jar"),
		report.Heading("Or record a JVM that is running"),
		report.Command("hotlens attach"),
		report.Heading("Or start the JVM with these flags, and drop both files here"),
		report.Command(views.LogCompilationFlags + " -XX:+DebugNonSafepoints -XX:StartFlightRecording=filename=profile.jfr,settings=profile"),
		report.Prose("async-profiler's recordings and collapsed stacks open here too."),
	}
}
