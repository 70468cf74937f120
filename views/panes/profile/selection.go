package profile

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/profilereport"
	"github.com/hotlens/hotlens/views/words"
)

// boxPath names a box in any picture of the same shape, by the labels below the root.
type boxPath []step

type step struct {
	kind   profile.LabelKind
	method jvm.Method
	name   string
}

func stepOf(label profile.Label) step {
	if label.Method != nil {
		return step{kind: label.Kind, method: *label.Method}
	}
	return step{kind: label.Kind, name: label.Name}
}

// method returns the subject of the box's method, or nil if it has none.
func (b boxPath) method() any {
	if len(b) == 0 || b[len(b)-1].kind != profile.MethodLabel {
		return nil
	}
	return b[len(b)-1].method
}

// chain returns the nodes from the root to one.
func (p *picture) chain(node int) (nodes []int) {
	for ; node >= 0; node = int(p.Nodes[node].Parent) {
		nodes = append(nodes, node)
	}
	slices.Reverse(nodes)
	return nodes
}

func (p *picture) label(node int) profile.Label { return p.Labels[p.Nodes[node].Label] }

// find returns a path's box or, if that is gone, the nearest above it.
func (p *picture) find(path boxPath) (node int) {
	for i := 1; i < len(p.Nodes) && len(path) > 0; i++ {
		if int(p.Nodes[i].Parent) == node && stepOf(p.label(i)) == path[0] {
			node, path = i, path[1:]
		}
	}
	return node
}

func (p *Pane) pathTo(key diagram.Key) (steps []canvas.Step) {
	if p.shown == nil {
		return nil
	}
	node, _ := p.shown.Node(key)
	for _, i := range p.shown.chain(node) {
		names := p.shown.Names(i)
		steps = append(steps, canvas.Step{Key: profilefig.Key(i), Name: names[1], Short: names[2]})
	}
	if node == 0 {
		steps[0].Name += " · " + p.shown.Words.Extent()
	}
	return steps
}

// pickBox follows a click on the picture. A method stays highlighted while the user looks at its boxes.
func (p *Pane) pickBox(key diagram.Key) {
	node, _ := p.shown.Node(key)
	if p.highlight != nil && !slices.Contains(p.highlight.Nodes, node) && p.search.Text == "" {
		p.setHighlight(nil)
	}
	if key != "" {
		p.Canvas.Select(key)
	}
	p.inspectBox(node)
}

func (p *Pane) selectBox(node int) {
	p.Canvas.Select(profilefig.Key(node))
	p.inspectBox(node)
}

func (p *Pane) inspectBox(node int) {
	var path boxPath
	for _, i := range p.shown.chain(node)[1:] {
		path = append(path, stepOf(p.shown.label(i)))
	}
	p.methods.Select(func(m *profilereport.Method) bool { return m.Method == p.shown.label(node).Method })
	p.calls.SelectRow(nil)
	about := p.shown.about.Node(p.shown.Tree, node)
	if node == 0 { // the keyboard can't unfold their line
		about.Details.Add(report.Section("Doubts", p.shown.about.Doubts()...)...)
	}
	p.inspect(path, about)
}

func (p *Pane) inspect(subject any, about profilereport.Description) {
	p.subject, p.links = subject, about.Links
	if about.Spot != nil {
		p.links = append(p.ShowIn(*about.Spot), about.Links...)
	}
	p.Inspect(slices.Concat([]report.Block(about.Answer), report.GoTo(p.links...), about.Details), about.Lines...)
}

// selectMethod highlights a method's boxes, and goes to the widest.
func (p *Pane) selectMethod(m *profilereport.Method) {
	p.setHighlight(p.shown.Highlight(func(label profile.Label, _ string) bool { return label.Method == m.Method }))
	const legibleShare = 0.04
	if widest := append(slices.Clip(p.highlight.Nodes), 0)[0]; p.shown.Share(p.shown.Nodes[widest].Total) < legibleShare {
		p.Canvas.Magnify(profilefig.Key(widest))
	} else {
		p.Canvas.Fit()
		p.Canvas.Select(profilefig.Key(widest))
	}
	p.inspect(*m.Method, p.shown.about.Method(m))
}

// selectCall goes to the box that has most of a call's samples.
func (p *Pane) selectCall(c *profilereport.Call) {
	caller := c.Outcome.Arc.Caller.Method
	node := p.shown.NodeOf(caller, func(from, to *profile.Frame) bool {
		return slices.ContainsFunc(c.Arcs, func(arc profile.Arc) bool { return arc.Caller == from && arc.Callee == to })
	})
	if node == 0 { // all of its samples fell on the call itself
		node = append(p.shown.Highlight(func(label profile.Label, _ string) bool { return label.Method == caller }).Nodes, 0)[0]
	}
	p.highlightSearch()
	p.Canvas.Magnify(profilefig.Key(node))
	p.inspect(c.Name(), p.shown.about.Call(c))
}

func (p *Pane) setHighlight(h *profilefig.Highlight) {
	p.highlight = h
	p.Canvas.UpdateIcicle(p.shown.Icicle(h))
	switch {
	case h == nil:
		p.matched.Set("")
	case h.Weight == 0:
		p.matched.Set("No match")
	default:
		p.matched.Set(p.shown.Words.Percent(h.Weight) + " match")
	}
}

func (p *Pane) highlightSearch() {
	switch pattern := jvm.NewPattern(strings.TrimSpace(p.search.Text)); {
	case p.shown == nil:
	case pattern.MatchesAll():
		p.setHighlight(nil)
	default:
		p.setHighlight(p.shown.Highlight(func(_ profile.Label, name string) bool { return pattern.Match(name) }))
	}
}

// stepMatches goes round the highlighted boxes, from the widest.
func (p *Pane) stepMatches(by int) {
	if p.highlight == nil || len(p.highlight.Nodes) == 0 {
		return
	}
	nodes := p.highlight.Nodes
	selected, _ := p.shown.Node(p.Canvas.Selected())
	at := slices.Index(nodes, selected)
	if at < 0 && by < 0 {
		at = 0
	}
	p.goToBox(nodes[(at+by+len(nodes))%len(nodes)])
}

func (p *Pane) goToBox(node int) {
	p.Canvas.Magnify(profilefig.Key(node))
	p.inspectBox(node)
}

// Subject implements views.Pane.
func (p *Pane) Subject() any { return p.subject }

// Reveal implements views.Pane. Besides a Spot it takes a boxPath, a jvm.Method and a profilereport.CallName.
func (p *Pane) Reveal(subject any) {
	if p.shown == nil {
		return
	}
	if p.building {
		p.wanted = subject
	}
	switch subject := subject.(type) {
	case boxPath:
		p.selectBox(p.shown.find(subject))
	case jvm.Method:
		p.revealMethod(&subject)
	case profilereport.CallName:
		if i := slices.IndexFunc(p.shown.about.Calls, func(c *profilereport.Call) bool { return c.Name() == subject }); i >= 0 {
			call := p.shown.about.Calls[i]
			p.revealRow(callsTab, func() bool { return p.calls.SelectRow(call) })
			p.selectCall(call)
		}
	case report.Spot:
		if !p.revealSpot(subject) && !p.building && p.Knows(nil, p.run, subject) {
			p.Say("That has samples, but none in the time range, thread and kind on show.")
		}
	}
}

// revealRow turns to a list and selects a row, and lifts the filter if that hides it.
func (p *Pane) revealRow(tab int, selectRow func() bool) {
	p.listTabs.Select(tab)
	if p.fillList(); !selectRow() {
		p.filter.Clear()
		p.fillList()
		selectRow()
	}
}

func (p *Pane) revealMethod(method *jvm.Method) bool {
	for _, m := range p.shown.about.Methods {
		if (profile.Label{Method: m.Method}).Names(method) {
			p.revealRow(methodsTab, func() bool { return p.methods.SelectRow(m) })
			p.selectMethod(m)
			return true
		}
	}
	return false
}

// revealSpot goes to a spot's call: to its callee in its compilation if samples show that, and otherwise as near as
// they come.
func (p *Pane) revealSpot(spot report.Spot) bool {
	if len(spot.Frames) == 0 {
		return p.revealMethod(spot.Method)
	}
	at := spot.Frames[0]
	for _, exact := range [...]struct{ code, callee bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		node := p.shown.NodeOf(at.Method, func(from, to *profile.Frame) bool {
			names := profile.Label{Method: to.Method}.Names(spot.Method)
			return (int(from.BCI) == at.BCI || from.BCI == jit.Unknown && names) &&
				(!exact.code || from.Code != nil && from.Code.ID == spot.ID) && (!exact.callee || names)
		})
		if node != 0 {
			p.highlightSearch()
			p.goToBox(node)
			return true
		}
	}
	return p.revealMethod(spot.Method) || p.revealMethod(at.Method)
}

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	shares := run.Shares()
	return shares != nil && (shares.Method(spot.Method).Total > 0 ||
		len(spot.Frames) > 0 && shares.Bytecode(spot.Frames[0].Method, spot.Frames[0].BCI).Total > 0)
}

// Search finds the methods that have samples, for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	shares := run.Shares()
	if shares == nil {
		return
	}
	for _, m := range shares.Methods() {
		if q.Match(m.Method.String()) {
			label := words.FullJavaName(m.Method) + " · " + words.OfSamples(m.Total, shares.Total)
			q.Add(views.Hit{Label: label, Kind: "in the profile", Subject: *m.Method})
		}
	}
}
