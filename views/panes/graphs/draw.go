package graphs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report/graphreport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// framing says what becomes of the viewport when the picture is replaced.
type framing uint8

const (
	reframe          framing = iota
	keepSelectedNode         // the selected node stays where it is
	keepAnchor               // the box that was folded or unfolded stays where it is
	keepViewport             // the picture is the same as before
)

// drawing is a phase as it is on show.
type drawing struct {
	row *phaseRow
	// own is the phase's graph, and graph the one that is drawn: in a difference, the union of two.
	own, graph *ir.Graph
	difference *ir.Difference
	scope      scope
	scene      *diagram.Scene
	// picture tells what is folded in the scene, unless that shows blocks.
	picture graphfig.Picture
	// caption goes below the list, and message in place of the picture.
	caption, message string
}

// drawRequest is all that a drawing is made from.
type drawRequest struct {
	row, base *phaseRow
	loaded    *ir.Graph
	form      int
	settings  settings
	selected  string
	near      []string
}

// redraw lays the current phase out afresh, in the background.
func (p *Pane) redraw(how framing) {
	if p.current == nil {
		return
	}
	r := drawRequest{row: p.current, base: p.base, form: p.form.Selected(), settings: p.settings, selected: p.selected, near: p.nearSelected()}
	if r.base == nil {
		r.base = r.row.previous
	}
	if p.drawn.row == r.row {
		r.loaded = p.drawn.own
	}
	p.Count.Set("Laying out " + words.PhaseName(r.row.phase) + "…")
	p.loading.Start(p, "Laying out "+words.Count(r.row.phase.Nodes, "node"), func(ctx context.Context) (func(), error) {
		d, err := r.draw(ctx)
		return func() { p.present(d, how) }, err
	})
}

func (r drawRequest) draw(ctx context.Context) (d drawing, err error) {
	d = drawing{row: r.row, own: r.loaded, scope: wholeGraph}
	if d.own == nil {
		if d.own, err = r.row.phase.Load(ctx); err != nil {
			return d, err
		}
	}
	d.graph = d.own
	title := r.row.title()
	switch {
	case r.form == blocksForm:
		if d.scene, err = graphfig.Blocks(ctx, d.own, title, figures.Screen); errors.Is(err, graphfig.ErrNoBlocks) {
			d.message, err = words.Sentence(err.Error()), nil
		}
		d.caption = graphfig.FlowText(d.own.Flow())
		return d, err
	case r.form == differenceForm && (r.base == nil || r.base == r.row):
		d.message = "Pick a later phase to see what it changed, or right-click a phase to compare from that one."
		return d, nil
	case r.form == differenceForm:
		before, err := r.base.phase.Load(ctx)
		if err != nil {
			return d, err
		}
		d.difference = ir.Diff(before, d.own, r.base.compilation == r.row.compilation)
		d.graph, title = d.difference.Graph, title+", against "+words.PhaseName(r.base.phase)
	}
	r.settings = r.settings.aroundSelected(d.graph, r.selected, r.near)
	opts := r.settings.options(d.graph, d.difference, r.selected)
	opts.Title, d.scope = title, r.settings.scopeOf(d.graph, d.difference)
	shown := opts.Shown(d.graph)
	if d.caption = graphfig.HiddenText(shown); !slices.Contains(shown, true) {
		d.message = "No node is left to show."
		if d.scope == changes {
			d.message = "Nothing changed."
		}
		return d, nil
	}
	if d.picture, err = graphfig.Draw(ctx, d.graph, opts); err != nil {
		return d, err
	}
	if d.scene, d.caption = d.picture.Scene, d.picture.Scene.Subtitle; d.scope == bySize && !d.picture.Overview {
		d.scope = wholeGraph
	}
	if d.difference != nil {
		d.scene.Subtitle = graphreport.ChangeCounts(d.difference.Nodes) + " · " + d.scene.Subtitle
	}
	return d, nil
}

func (p *Pane) present(d drawing, how framing) {
	p.drawn = d
	key := p.keyOf(p.selected)
	switch {
	case d.scene == nil:
		p.Canvas.ShowScene(nil, "")
	case how == keepViewport:
		defer p.Keep()()
		p.Canvas.Update(d.scene, "")
	case how == keepAnchor && d.scene.Find(p.anchor) != diagram.NoBox:
		key = p.anchor
		p.Canvas.Update(d.scene, key)
	case how == keepSelectedNode && d.scene.Find(key) != diagram.NoBox:
		p.Canvas.Update(d.scene, key)
	case how == keepSelectedNode && p.anchorIn(d.scene) != "":
		p.Canvas.Update(d.scene, p.anchorIn(d.scene))
	case d.scene.Find(key) != diagram.NoBox:
		p.Canvas.ShowScene(d.scene, key)
	default:
		p.Canvas.ShowScene(d.scene, firstKey(d.scene))
	}
	p.Canvas.SetMessage(d.message)
	p.Canvas.Select(key)
	p.Count.Set(d.caption)
	p.scopeChip.SetLabel(scopeNames[d.scope] + " …")
	p.Toolbar.Refresh()
	p.search.mark()
	p.inspect()
}

// firstKey returns where to start reading a picture: its highest box that is no mere copy or stub.
func firstKey(scene *diagram.Scene) diagram.Key {
	var first *diagram.Box
	for i := range scene.Boxes {
		if box := &scene.Boxes[i]; box.Shape != diagram.Pill && (first == nil || box.Rect.Y < first.Rect.Y) {
			first = box
		}
	}
	if first == nil {
		return ""
	}
	return first.Key
}

func (p *Pane) keyOf(id string) diagram.Key {
	if node := p.node(id); node != ir.Unknown {
		return graphfig.NodeKey(&p.drawn.graph.Nodes[node])
	}
	return ""
}

// idOf returns the ID of the node that a box, or a stub, stands for.
func (p *Pane) idOf(key diagram.Key) string {
	key = diagram.Key(strings.TrimSuffix(string(key), graphfig.StubSuffix))
	if p.drawn.graph != nil {
		for i := range p.drawn.graph.Nodes {
			if node := &p.drawn.graph.Nodes[i]; graphfig.NodeKey(node) == key {
				return node.ID
			}
		}
	}
	return ""
}

func (p *Pane) pick(key diagram.Key) {
	p.selected = p.idOf(key)
	p.inspect()
}

// activate folds or unfolds a box, follows a stub to its node, grows a part of a graph by a node's neighbours, and focuses a whole one.
func (p *Pane) activate(key diagram.Key) {
	_, folds := p.drawn.picture.Folded[key]
	switch id := p.idOf(key); {
	case folds:
		p.toggleFold(key)
	case id == "":
	case key != p.keyOf(id):
		p.goToNode(id)
	case p.drawn.scope <= wholeGraph || p.form.Selected() == blocksForm:
		p.selected = id
		p.focusOn(id)
	default:
		p.grow(id)
	}
}

func (p *Pane) grow(id string) {
	p.selected, p.settings.grown = id, append(slices.Clip(p.settings.grown), id)
	p.redraw(keepSelectedNode)
}

// goToNode selects a node, and adds it to the picture if it is hidden.
func (p *Pane) goToNode(id string) {
	p.selected = id
	key := p.keyOf(id)
	if scene := p.drawn.scene; key != "" && scene != nil && scene.Find(key) == diagram.NoBox && p.form.Selected() != blocksForm {
		if p.drawn.picture.Holders == nil { // a condensed picture unfolds around the selection by itself
			p.settings.pinned = append(slices.Clip(p.settings.pinned), id)
			p.settings.grown = append(slices.Clip(p.settings.grown), id)
		}
		p.redraw(reframe)
		return
	}
	p.Canvas.Select(key)
	p.inspect()
}

func (p *Pane) nodeMenu(key diagram.Key) []*fyne.MenuItem {
	id := p.idOf(key)
	if id == "" {
		return p.foldItems(key)
	}
	node := &p.drawn.graph.Nodes[p.node(id)]
	return slices.Concat(p.foldItems(key), []*fyne.MenuItem{
		widgets.CopyItem("Copy dump line", node.Dump),
		fyne.NewMenuItem("Focus on this node", func() { p.focusOn(id) }),
		fyne.NewMenuItem("Show its neighbours", func() { p.grow(id) }),
	}, p.hideItems(node), p.MenuItems(p.linksOf(node.Frames)...))
}
