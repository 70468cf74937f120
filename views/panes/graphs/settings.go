package graphs

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/widgets"
)

// scope is the part of a graph that a picture starts from.
type scope uint8

const (
	bySize scope = iota // the whole of a small graph, and an overview, the control flow or the changes of a big one
	wholeGraph
	controlFlow
	focused
	changes
)

var scopeNames = [...]string{bySize: "Overview", wholeGraph: "Whole graph", controlFlow: "Control flow", focused: "Focus", changes: "Changes"}

// settings is what the user has asked to see. It is copied for each layout, so its slices and maps are never changed in place.
type settings struct {
	scope     scope
	depth     int
	direction ir.Direction
	// The IDs of the nodes that a focus starts from, that were grown, and that are shown despite the filters.
	seeds, grown, pinned []string
	// The IDs of the nodes that were unfolded and hidden, and the names that were hidden.
	unfolded, hiddenIDs, hiddenNames []string
	// open holds the loops and inlined methods that were opened or folded.
	open map[diagram.Key]bool

	hidden                                  [ir.Other + 1]bool
	colour                                  graphfig.Colouring
	condensed, types, hideSidePaths         bool
	copyConstants, hideFiller, cutLongEdges bool
}

func defaultSettings() settings {
	return settings{depth: 2, condensed: true, copyConstants: true, hideFiller: true, cutLongEdges: true}
}

func (s *settings) forgetNodes() {
	s.scope, s.seeds, s.grown, s.pinned, s.unfolded, s.hiddenIDs, s.open = bySize, nil, nil, nil, nil, nil, nil
}

func nodesOf(g *ir.Graph, ids []string) []int32 {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	return g.Find(func(n *ir.Node) bool { return wanted[n.ID] })
}

// scopeOf settles the scope for a graph. A focus whose nodes are all gone falls back as if there were none.
func (s settings) scopeOf(g *ir.Graph, difference *ir.Difference) scope {
	switch {
	case s.scope == focused && len(nodesOf(g, s.seeds)) > 0, s.scope == changes && difference != nil && !s.condensed, s.scope == wholeGraph, s.scope == controlFlow:
		return s.scope
	case s.condensed:
		return bySize
	case difference != nil:
		return changes
	case len(g.Nodes) > graphfig.BigGraph:
		return controlFlow
	}
	return wholeGraph
}

func (s settings) options(g *ir.Graph, difference *ir.Difference, selected string) graphfig.Options {
	opts := graphfig.Options{
		CopyConstants: s.copyConstants, HideFiller: s.hideFiller, CutLongEdges: s.cutLongEdges, Colour: s.colour, Types: s.types,
		Difference: difference, Subject: g.Around(nodesOf(g, append(slices.Clip(s.pinned), selected)), 0, ir.Both),
		Unfolded: g.Around(nodesOf(g, s.unfolded), 0, ir.Both), Open: s.open,
	}
	scope := s.scopeOf(g, difference)
	if opts.Condensed = s.condensed && scope != focused; scope != bySize {
		opts.OpenNames = []string{"*"}
	}
	switch scope {
	case controlFlow:
		opts.Only = g.ControlFlow()
	case focused:
		opts.Only, opts.Growable = g.Around(nodesOf(g, s.seeds), s.depth, s.direction), true
	case changes:
		opts.Only, opts.Growable = changedNodes(difference), true
	default:
		opts.Only = slices.Repeat(ir.NodeSet{true}, len(g.Nodes))
	}
	side := make(ir.NodeSet, len(g.Nodes))
	if s.hideSidePaths {
		side = g.SidePaths()
	}
	for i, grown := range g.Around(nodesOf(g, s.grown), 1, ir.Both) {
		opts.Only[i] = (opts.Only[i] || grown) && !side[i] && !s.hidden[g.Nodes[i].Category] && !slices.Contains(s.hiddenNames, g.Nodes[i].Name)
	}
	for _, node := range nodesOf(g, s.hiddenIDs) {
		opts.Only[node] = false
	}
	return opts
}

// changedNodes returns what changed, with its inputs for context unless that would be too much.
func changedNodes(difference *ir.Difference) ir.NodeSet {
	var changed []int32
	for i, change := range difference.Nodes {
		if change != ir.Unchanged {
			changed = append(changed, int32(i))
		}
	}
	if len(changed) > graphfig.BigGraph {
		return difference.Graph.Around(changed, 0, ir.Inputs)
	}
	return difference.Graph.Around(changed, 1, ir.Inputs)
}

// change returns a menu action that alters the settings and draws the result.
func (p *Pane) change(how framing, alter func(*settings)) func() {
	return func() {
		alter(&p.settings)
		p.redraw(how)
	}
}

func (p *Pane) focusOn(ids ...string) {
	p.settings.forgetNodes()
	p.settings.scope, p.settings.seeds = focused, ids
	if p.form.Selected() == blocksForm {
		p.form.Select(nodesForm)
	}
	p.redraw(reframe)
}

func (p *Pane) scopeMenu() []*fyne.MenuItem {
	choose := func(which scope) *fyne.MenuItem {
		return widgets.Tick(scopeNames[which], p.drawn.scope == which, p.change(reframe, func(s *settings) {
			s.forgetNodes()
			s.scope = which
		}))
	}
	items := []*fyne.MenuItem{choose(wholeGraph), choose(controlFlow)}
	if p.settings.condensed && (p.drawn.picture.Overview || p.drawn.scope == focused) {
		items = slices.Insert(items, 0, choose(bySize))
	}
	if p.drawn.difference != nil && !p.settings.condensed {
		items = append(items, choose(changes))
	}
	focus := widgets.Tick("Focus on the selected node", p.drawn.scope == focused, func() { p.focusOn(p.selected) })
	focus.Disabled = p.node(p.selected) == ir.Unknown
	items = append(items, focus, fyne.NewMenuItemSeparator())
	refocus := func(alter func(*settings)) func() {
		return func() {
			if alter(&p.settings); p.drawn.scope == focused {
				p.redraw(reframe)
			} else if !focus.Disabled {
				focus.Action()
			}
		}
	}
	for _, depth := range []int{0, 1, 2, 3, 5, 8} {
		items = append(items, widgets.Tick(fmt.Sprintf("Focus to depth %d", depth), p.settings.depth == depth, refocus(func(s *settings) { s.depth = depth })))
	}
	items = append(items, fyne.NewMenuItemSeparator())
	for direction, label := range []string{ir.Both: "Along all edges", ir.Inputs: "Inputs only", ir.Outputs: "Outputs only", ir.ControlOnly: "Control only"} {
		items = append(items, widgets.Tick(label, p.settings.direction == ir.Direction(direction), refocus(func(s *settings) { s.direction = ir.Direction(direction) })))
	}
	return items
}

func (p *Pane) showMenu() []*fyne.MenuItem {
	// A tick means "shown", which for some settings is the opposite of their value.
	toggle := func(label string, value *bool, ticked bool) *fyne.MenuItem {
		return widgets.Tick(label, *value == ticked, p.change(keepSelectedNode, func(*settings) { *value = !*value }))
	}
	s := &p.settings
	items := []*fyne.MenuItem{toggle("Condensed", &s.condensed, true), toggle("Types", &s.types, true), fyne.NewMenuItemSeparator()}
	for category, label := range []string{ir.Data: "Data nodes", ir.Control: "Control nodes", ir.Memory: "Memory nodes", ir.Mixed: "Mixed nodes: calls and barriers", ir.Other: "Other nodes: exits and jumps"} {
		items = append(items, toggle(label, &s.hidden[category], false))
	}
	return append(append(items, p.hiddenItems()...), fyne.NewMenuItemSeparator(),
		toggle("Trap and exception paths", &s.hideSidePaths, false),
		toggle("Top, Root, I/O and frame state", &s.hideFiller, false),
		fyne.NewMenuItemSeparator(),
		toggle("Copy constants and parameters to their users", &s.copyConstants, true),
		toggle("Cut long edges", &s.cutLongEdges, true),
	)
}

func (p *Pane) colourMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for i, label := range []string{graphfig.ByCategory: "By category", graphfig.ByFrequency: "By frequency (where the compiler states it)", graphfig.ByEscape: "By escape state"} {
		colour := graphfig.Colouring(i)
		items = append(items, widgets.Tick(label, p.settings.colour == colour, p.change(keepSelectedNode, func(s *settings) { s.colour = colour })))
	}
	return items
}
