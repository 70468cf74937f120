// Package graphs is the view that answers "where is this node in the compiler's graph, and what did this phase change?". It
// is part of the Hotlens program, not of its public interface.
package graphs

import (
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/graphreport"
	"github.com/hotlens/hotlens/views/widgets"
)

// The tabs over the picture.
const (
	nodesForm = iota
	blocksForm
	differenceForm
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Graphs view.
type Pane struct {
	*views.Frame
	run *analysis.Run

	outline *outline
	search  *search
	// current is the phase that is asked for, and base the one that a difference starts from, if the user chose it.
	current, base *phaseRow
	settings      settings
	// selected is the ID of the selected node, which carries over to other phases.
	selected string
	// anchor is the box that was last folded or unfolded.
	anchor  diagram.Key
	drawn   drawing
	loading views.Task
	tracker tracker
	// longProperties unfolds those in the inspector.
	longProperties graphreport.LongProperties

	form      *widgets.Choice
	scopeChip *widgets.Chip
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host), settings: defaultSettings()}
	p.outline = newOutline(p)
	p.search = newSearch(p, p.outline.table)
	p.Canvas.OnSelect, p.Canvas.OnActivate, p.Canvas.OnFold, p.Canvas.Menu = p.pick, p.activate, p.activate, p.nodeMenu
	p.form = widgets.NewChoice(func() { p.redraw(reframe) }, "Nodes", "Blocks", "Difference")
	p.scopeChip = widgets.NewMenuChip(scopeNames[wholeGraph], p.scopeMenu)
	p.Arrange(views.Layout{
		Name: "graphs", ListShare: 0.235, List: p.search.content,
		Tools:    []fyne.CanvasObject{p.form, p.scopeChip, widgets.NewMenuChip("Show", p.showMenu), widgets.NewMenuChip("Colour", p.colourMenu)},
		Searches: []*widgets.Search{p.search.entry},
	})
	p.NoData.Set(views.NoData("No compiler graphs in this run",
		report.Prose("Only a debug JVM (fastdebug or slowdebug) prints C2's graphs, and a product JVM refuses these flags. Graal needs no debug build."),
		report.Heading("Every phase of one method"),
		report.Command("-Xbatch -XX:CompileCommand=IGVPrintLevel,MyClass::myMethod,3 -XX:PrintIdealGraphFile=graph.xml"),
		report.Heading("The main phases of every method"),
		report.Command("-Xbatch -XX:PrintIdealGraphLevel=1 -XX:PrintIdealGraphFile=graph.xml"),
		report.Heading("As text, on standard output"),
		report.Command("-Xbatch -XX:CompileCommand=PrintIdeal,MyClass::myMethod"),
		report.Heading("Graal's graphs, on GraalVM (up to JDK 21, write -Dgraal. for -Djdk.graal.)"),
		report.Command("-Djdk.graal.Dump=:1 -Djdk.graal.PrintGraph=File -Djdk.graal.TrackNodeSourcePosition=true -Djdk.graal.MethodFilter=MyClass.myMethod"),
	)...)
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(_ *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	rows := phaseRows(run.Graphs)
	return func(arrival views.Arrival) {
		p.run = run
		p.tracker.reading.Cancel()
		p.tracker = tracker{}
		if arrival == views.Grown && p.current != nil && p.carryOver(rows) {
			return
		}
		p.loading.Cancel()
		p.current, p.base, p.selected, p.drawn = nil, nil, "", drawing{}
		p.settings.forgetNodes()
		p.Clear()
		p.search.reset()
		p.form.Select(nodesForm)
		p.outline.reset(rows)
		const trivial = 10 // nodes, as in the getters that a run compiles first
		starts := lists.Filter(rows, func(r *phaseRow) bool { return r.phase != nil && r.isStart() })
		if p.ShowData(len(starts) > 0); len(starts) > 0 {
			p.open(starts[max(0, slices.IndexFunc(starts, func(r *phaseRow) bool { return r.phase.Nodes > trivial }))])
		}
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool { return len(run.Graphs) > 0 }

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	return slices.ContainsFunc(run.Graphs, func(c *ir.Compilation) bool { return spot.Names(c.ID, c.Method) })
}

// Subject implements views.Pane.
func (p *Pane) Subject() any {
	if p.current == nil {
		return nil
	}
	return report.Node{Graph: p.current.phase.Index, ID: p.selected}
}

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject := subject.(type) {
	case report.Node:
		p.revealNode(subject)
	case report.Spot:
		p.revealSpot(subject)
	case graphreport.LongProperties:
		defer p.Keep()()
		p.longProperties = subject
		p.inspect()
	}
}

func (p *Pane) revealNode(node report.Node) {
	i := slices.IndexFunc(p.outline.all, func(r *phaseRow) bool { return r.phase != nil && r.phase.Index == node.Graph })
	switch {
	case i < 0:
	case p.outline.all[i] == p.current:
		p.goToNode(node.ID)
	case node.ID != "" && node.ID == p.selected && p.drawn.row != nil && p.drawn.row.compilation == p.outline.all[i].compilation && p.drawn.own.StableIDs:
		p.open(p.outline.all[i])
	default:
		p.turnTo(p.outline.all[i])
		p.selected = node.ID
		p.redraw(reframe)
	}
}

// open shows a phase. Within a compilation, the selection stays where it is on the screen.
func (p *Pane) open(row *phaseRow) {
	framing := reframe
	if p.current != nil && p.current.compilation == row.compilation && p.selected != "" {
		framing = keepSelectedNode
		p.follow(row)
	}
	p.turnTo(row)
	p.redraw(framing)
}

func (p *Pane) turnTo(row *phaseRow) {
	if p.current == nil || p.current.compilation != row.compilation {
		p.selected = ""
		p.settings.forgetNodes()
	}
	p.current = row
	p.outline.show(row)
}

// node returns the place in the drawn graph of the node with an ID, or ir.Unknown.
func (p *Pane) node(id string) int32 {
	if p.drawn.graph == nil {
		return ir.Unknown
	}
	return int32(slices.IndexFunc(p.drawn.graph.Nodes, func(n ir.Node) bool { return n.ID == id }))
}
