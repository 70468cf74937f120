package views

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// Frame is what the panes have in common: a list, a picture under a toolbar, an inspector and the log's lines, or
// a sheet in place of them all when a run has no data. A pane embeds it, and so gets Content, Scene and Find.
type Frame struct {
	Host

	Canvas    *canvas.Canvas
	Inspector *widgets.Sheet
	Excerpt   *widgets.Excerpt
	// Count goes below the list.
	Count *widgets.Caption
	// Toolbar needs a Refresh after one of its tools is shown, hidden or relabelled.
	Toolbar *fyne.Container
	// NoData takes the place of the whole pane, and Explanation that of the picture and its toolbar.
	NoData, Explanation *widgets.Sheet

	layout                             Layout
	listPanel, inspectorPanel, strip   fyne.CanvasObject
	root, body, list, picture, display widgets.Deck
}

// Layout is what a pane puts in its Frame.
type Layout struct {
	// Name is the prefix under which the splits and folds are stored in window.json, so it must never change.
	Name string
	// ListShare is the list's share of the width until the user drags the split. Zero takes the usual one.
	ListShare float64
	// Filters go above the List, one below the other.
	Filters []fyne.CanvasObject
	// List may be nil, which leaves more room for the inspector.
	List fyne.CanvasObject
	// Tools go above the Picture, which is the Canvas if nil.
	Tools   []fyne.CanvasObject
	Picture fyne.CanvasObject
	// WidePicture puts the inspector below the picture, beside the log's lines.
	WidePicture bool
	// Searches are the entries that Find goes through.
	Searches []*widgets.Search
}

// NewFrame returns a frame that shows NoData. The pane must call Arrange before it is used.
func NewFrame(host Host) *Frame {
	f := &Frame{
		Host: host, Canvas: canvas.New(), Inspector: widgets.NewSheet(), Excerpt: widgets.NewExcerpt(),
		Count: widgets.NewCaption(), NoData: widgets.NewSheet(), Explanation: widgets.NewSheet(),
	}
	f.Inspector.OnFollow, f.NoData.OnFollow, f.Explanation.OnFollow = f.Follow, f.Follow, f.Follow
	f.root, f.body, f.picture = widgets.NewDeck(f.NoData), widgets.NewDeck(f.Explanation), widgets.NewDeck(f.Canvas)
	return f
}

// Arrange fills the frame.
func (f *Frame) Arrange(l Layout) {
	l.ListShare = cmp.Or(l.ListShare, defaultListShare)
	f.layout, f.list = l, widgets.NewDeck(cmp.Or[fyne.CanvasObject](l.List, container.NewStack()))
	if l.Picture != nil {
		f.picture = widgets.NewDeck(l.Picture)
	}
	f.Toolbar = widgets.Toolbar(f.picture.Container, l.Tools...)
	f.display = widgets.NewDeck(f.Toolbar)

	var filters fyne.CanvasObject
	if len(l.Filters) > 0 {
		filters = container.NewPadded(container.NewVBox(l.Filters...))
	}
	foot := widgets.Border(nil, nil, nil, f.handle("Hide", widgets.Leftwards, ListPart), f.Count)
	f.listPanel = widgets.Border(filters, foot, nil, nil, f.list.Container)
	foot = widgets.Border(nil, nil, nil, f.handle("Hide", widgets.Rightwards, InspectorPart), nil)
	f.inspectorPanel = container.NewStack(widgets.Strut(leastInspectorWidth), widgets.Border(nil, foot, nil, nil, f.Inspector))
	f.strip = f.Excerpt.Foldable(func() { f.Toggle(LinesPart) })
	// A part that starts folded is filled all the same, and needs a size to wrap its text and to scroll in.
	for _, part := range []fyne.CanvasObject{f.listPanel, f.Inspector} {
		part.Resize(fyne.NewSize(300, 400))
	}
	f.layOut()
}

// Content implements Pane.
func (f *Frame) Content() fyne.CanvasObject { return f.root.Container }

// Scene implements Pane with the Canvas's picture.
func (f *Frame) Scene() *diagram.Scene {
	if !f.ShowsData() {
		return nil
	}
	return f.Canvas.Scene()
}

// Find implements Pane.
func (f *Frame) Find() {
	if f.ShowsData() && f.layout.List != nil {
		f.Unfold(ListPart)
	}
	widgets.FocusSearch(f.Content(), slices.Clone(f.layout.Searches)...)
}

// SpotFor implements Framed. The inspector's "Show in…" links already say which views know the selection.
func (f *Frame) SpotFor(view report.View, run int) (report.Spot, bool) {
	for _, to := range f.Inspector.Places() {
		if spot, ok := to.Subject.(report.Spot); ok && f.ShowsData() && to.View == view && to.Run != nil && *to.Run == run {
			return spot, true
		}
	}
	return report.Spot{}, false
}

// ShowData shows the list and the picture or, if the run has no data, the NoData sheet.
func (f *Frame) ShowData(hasData bool) {
	if hasData {
		f.root.Turn(f.body.Container)
	} else {
		f.root.Turn(f.NoData)
	}
}

// ShowsData reports what ShowData was last told.
func (f *Frame) ShowsData() bool { return f.root.Objects[0] == f.body.Container }

// ShowList replaces the list, for a pane that has tabs over it.
func (f *Frame) ShowList(list fyne.CanvasObject) { f.list.Turn(list) }

// ShowPicture replaces the picture, or the Explanation.
func (f *Frame) ShowPicture(picture fyne.CanvasObject) {
	f.display.Turn(f.Toolbar)
	f.picture.Turn(picture)
}

// SetTools replaces the tools above the picture.
func (f *Frame) SetTools(tools ...fyne.CanvasObject) {
	f.Toolbar.Objects = append(slices.Clip(tools), f.picture.Container)
	f.Toolbar.Refresh()
}

// Explain says why there is no picture, until the next ShowPicture.
func (f *Frame) Explain(blocks ...report.Block) {
	f.Clear()
	f.Explanation.Set(blocks...)
	f.display.Turn(f.Explanation)
}

// Inspect fills the inspector, and shows the lines of the log that it rests on.
func (f *Frame) Inspect(blocks []report.Block, lines ...source.Pos) {
	f.Inspector.Set(blocks...)
	f.Excerpt.Set(lines...)
}

// Clear empties the Canvas, the inspector and the log's lines.
func (f *Frame) Clear() {
	f.Canvas.ShowScene(nil, "")
	f.Inspect(nil)
}

// Keep notes how the frame's own widgets and some others are scrolled, for when a run has Grown.
func (f *Frame) Keep(others ...widgets.Keeper) (restore func()) {
	var restores []func()
	for _, keeper := range append(others, f.Canvas, f.Inspector, f.Excerpt) {
		restores = append(restores, keeper.Keep())
	}
	return func() {
		for _, restore := range restores {
			restore()
		}
	}
}

// MenuItems returns links as the items of a context menu.
func (f *Frame) MenuItems(links ...report.Link) []*fyne.MenuItem {
	return lists.Map(links, func(link report.Link) *fyne.MenuItem {
		return fyne.NewMenuItem(link.Label, func() { f.Follow(link.To) })
	})
}

// Follow goes where a link leads, which for lines of a log is this frame.
func (f *Frame) Follow(to report.Place) {
	if lines, ok := to.Subject.(report.Lines); ok {
		f.Unfold(LinesPart)
		f.Excerpt.Set(lines...)
	} else {
		f.Go(to)
	}
}
