package graphfig

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

// condensed draws a condensed graph, with its units outlined or folded.
type condensed struct {
	*condense.Graph
	looks
	rows    rowNetwork
	picture Picture

	whole    *condense.Unit
	unitOf   []*condense.Unit
	views    map[*condense.Unit]view
	contents map[*condense.Unit]*contents
	// likely marks the boxes on the likely path.
	likely ir.NodeSet
	// cellOf is the cell that stands for each node with a box, or noCell.
	cellOf []int
}

func drawCondensed(ctx context.Context, paths *condense.Paths, opts Options) (Picture, error) {
	n := len(paths.Nodes)
	c := condensed{
		Graph: paths.Condense(condenseOptions(paths.Graph, opts)), looks: looks{opts: opts, profiled: paths.Profiled},
		picture: Picture{Holders: make([]diagram.Key, n), Folded: map[diagram.Key]bool{}},
		views:   map[*condense.Unit]view{}, contents: map[*condense.Unit]*contents{},
		likely: make(ir.NodeSet, n), cellOf: slices.Repeat([]int{noCell}, n),
	}
	for _, link := range c.Links {
		if link.Likely {
			c.likely[link.From], c.likely[link.To] = true, true
		}
	}
	c.whole, c.unitOf = c.Units()
	c.countContents()
	c.chooseViews()
	c.addBoxes()
	c.addLinks()
	scene, err := c.rows.arrange(ctx, opts.CutLongEdges)
	if err != nil {
		return Picture{}, err
	}
	for node, holder := range c.Holder {
		if holder != ir.Unknown && c.cellOf[holder] != noCell {
			c.picture.Holders[node] = cmp.Or(c.picture.Holders[node], c.rows.cells[c.cellOf[holder]].Key)
		}
	}
	scene.Title, scene.Legend = opts.Title, c.legend()
	if opts.Medium == figures.Screen && opts.byCategory() {
		scene.Legend = slices.DeleteFunc(scene.Legend, func(e diagram.LegendEntry) bool { return slices.Contains(leftOutOfLegend, e.Label) })
	}
	scene.Subtitle = words.Count(n, "node") + " in " + words.Count(len(c.rows.cells)-c.rows.badges, "box")
	if opts.Medium == figures.Export {
		scene.Subtitle += " · an operand n12 is node 12, and may have no edge"
	}
	c.picture.Scene = scene
	return c.picture, nil
}

func condenseOptions(g *ir.Graph, opts Options) condense.Options {
	result := condense.Options{Unfolded: opts.Unfolded, Wanted: opts.Subject, Hidden: make(ir.NodeSet, len(g.Nodes))}
	for i := range g.Nodes {
		result.Hidden[i] = !opts.isSubject(i) && opts.Only != nil && !opts.Only[i]
	}
	if opts.Colour == ByEscape {
		result.Kept = make(ir.NodeSet, len(g.Nodes))
		for i := range g.Nodes {
			result.Kept[i] = g.Nodes[i].Escape == ir.Replaced
		}
	}
	return result
}

func (c *condensed) isHidden(node int32) bool {
	return !c.opts.isSubject(int(node)) && c.opts.Only != nil && !c.opts.Only[node]
}

// boxChange returns what became of a node, which counts as changed if anything that its box holds differs.
func (c *condensed) boxChange(node int32, members []int32) ir.Change {
	if c.NodeChange(node) == ir.Unchanged && slices.ContainsFunc(members, func(m int32) bool { return c.NodeChange(m) != ir.Unchanged }) {
		return ir.Changed
	}
	return c.NodeChange(node)
}

// drawnValues returns the boxes off the path that are drawn. A difference draws those that changed, and their inputs.
func (c *condensed) drawnValues() ir.NodeSet {
	drawn, changed := make(ir.NodeSet, len(c.Nodes)), make(ir.NodeSet, len(c.Nodes))
	for node, box := range c.Boxes {
		changed[node] = box != nil && c.boxChange(box.Node, box.Members) != ir.Unchanged
	}
	near := slices.Clone(changed)
	for _, link := range c.Links {
		near[link.From] = near[link.From] || changed[link.To]
	}
	few := c.contents[c.whole].changed() <= mostOpenBoxes
	for node, box := range c.Boxes {
		drawn[node] = box != nil && (c.views[c.unitOf[node]] == detailed || few && near[node])
	}
	return drawn
}

func (c *condensed) addBoxes() {
	groups, cells := map[*condense.Unit]int{c.whole: layout.NoGroup}, map[*condense.Unit]int{}
	eachUnit(c.whole, func(u *condense.Unit) {
		switch around := c.foldedAround(u); {
		case u == c.whole:
		case around == u:
			cells[u] = c.rows.addRow(c.unitBox(u), groups[u.Parent])
		case around != nil:
		case u.Kind == condense.Stretch && !c.opts.Open[unitKey(u)]:
			groups[u] = groups[u.Parent] // its outline would only serve to fold it again
		default:
			groups[u] = c.rows.AddGroup(c.unitBox(u), groups[u.Parent])
		}
	})
	values := c.drawnValues()
	for _, onPath := range []bool{true, false} {
		for node, box := range c.Boxes {
			if box == nil || box.OnPath != onPath {
				continue
			}
			switch around := c.foldedAround(c.unitOf[node]); {
			case around != nil:
				c.cellOf[node] = cells[around]
			case !c.isHidden(box.Node) && (onPath || values[node]):
				c.addBox(box, groups[c.unitOf[node]])
			}
		}
	}
}

func (c *condensed) addBox(box *condense.Box, group int) {
	node := &c.Nodes[box.Node]
	drawn := diagram.Box{Key: NodeKey(node), Lines: c.boxLines(box), Tip: c.boxTip(box.Node, box.Members), Centered: true}
	c.paint(&drawn, node, c.boxChange(box.Node, box.Members))
	if box.OnPath && c.Profiled && !c.likely[box.Node] && c.opts.byCategory() && drawn.Stroke == diagram.Thick {
		drawn.Stroke = diagram.Thin
	}
	switch asked := c.opts.Unfolded != nil && c.opts.Unfolded[box.Node]; {
	case asked:
		if c.picture.Folded[drawn.Key] = false; c.opts.Medium == figures.Screen {
			drawn.Fold = diagram.Unfolded
		}
	case len(box.Members)+len(box.Badges) > 0 && !c.IsUnfolded(box.Node):
		c.picture.Folded[drawn.Key] = true
	}
	if box.Merge != ir.Unknown && c.cellOf[box.Merge] != noCell && !c.IsUnfolded(box.Merge) && c.rows.hasRoomBeside(c.cellOf[box.Merge]) {
		c.cellOf[box.Node] = c.rows.addBeside(drawn, c.cellOf[box.Merge])
	} else {
		c.cellOf[box.Node] = c.rows.addRow(drawn, group)
		if box.Merge != ir.Unknown {
			c.Links = append(c.Links, condense.Link{From: box.Merge, To: box.Node, Kind: ir.ControlEdge})
		}
	}
	c.addBadges(box)
}

// addBadges puts a box's ways to a trap beside it. Those of a chain of predicates share one badge.
func (c *condensed) addBadges(box *condense.Box) {
	badges := lists.Filter(box.Badges, func(b condense.Badge) bool { return !c.isHidden(b.Exit) })
	var texts []string
	for i, badge := range badges {
		text, change := c.badgeText(badge), cmp.Or(badge.Change, c.boxChange(badge.Exit, badge.Members))
		switch {
		case len(box.Predicates) > 0 && i > 0:
			return
		case len(box.Predicates) > 0:
			text, change = "traps", c.NodeChange(box.Node)
		case badge.Outcome != "" && len(badge.Outcome) < len(text):
			text = badge.Outcome + ": " + text
		}
		if slices.Contains(texts, text) && change == ir.Unchanged {
			continue
		}
		texts = append(texts, text)
		exit := &c.Nodes[badge.Exit]
		drawn := diagram.Box{Key: NodeKey(exit), Style: badgeStyle, Centered: true, Tip: c.boxTip(badge.Exit, badge.Members)}
		drawn.Lines = []diagram.Line{diagram.Text(c.opts.Medium.Shorten(text, 28), diagram.Trouble)}
		if c.opts.Difference != nil {
			drawn.Lines[0][0].Tone = diagram.Routine
			c.paintChange(&drawn, change)
			drawn.Landmark = 0
		} else {
			c.nodeLegend.Use("trap or throw", badgeStyle, false)
		}
		if badge.Exit != box.Node {
			c.picture.Folded[drawn.Key] = true
		}
		for _, member := range badge.Members {
			c.picture.Holders[member] = cmp.Or(c.picture.Holders[member], drawn.Key)
		}
		c.rows.addBadge(drawn, c.cellOf[box.Node])
	}
}

var badgeStyle = diagram.Style{Tone: diagram.Trouble, Shape: diagram.Pill, Fill: diagram.Hollow}

// addLinks joins the cells. Only the flow of control joins a folded unit to the path.
func (c *condensed) addLinks() {
	type pair struct {
		from, to             int
		control, value, back bool
	}
	var links []condense.Link
	made, outcomes := map[pair]int{}, map[int32][]string{}
	for _, link := range c.Links {
		if link.Control && !slices.Contains(outcomes[link.From], link.Outcome) {
			outcomes[link.From] = append(outcomes[link.From], link.Outcome)
		}
	}
	isUnit := func(node int32) bool { return IsUnit(c.rows.cells[c.cellOf[node]].Key) }
	for _, link := range c.Links {
		from, to := c.cellOf[link.From], c.cellOf[link.To]
		if from == noCell || to == noCell || from == to && (isUnit(link.From) || !link.Back) {
			continue
		}
		onPath := func(node int32) bool { return isUnit(node) || c.Boxes[node].OnPath }
		if !link.Control && (isUnit(link.From) || isUnit(link.To)) && onPath(link.From) && onPath(link.To) {
			continue
		}
		if isUnit(link.From) || link.Change == ir.Removed || len(outcomes[link.From]) < 2 && link.Outcome != "" {
			link.Outcome, link.Probability = "", 0
		}
		key := pair{from, to, link.Control, link.Kind == ir.ValueEdge, link.Back}
		i, twice := made[key]
		const shortOutcome = 7 // longer ones, such as the classes of a type switch, have no room side by side
		switch {
		case !twice || links[i].Outcome != link.Outcome && !isUnit(link.To) && len(link.Outcome) <= shortOutcome:
			made[key], links = len(links), append(links, link)
		case links[i].Change != link.Change:
			links[i].Change = ir.Unchanged
			fallthrough
		default:
			links[i].Outcome, links[i].Probability = "", 0
			links[i].Likely, links[i].Frequency = links[i].Likely || link.Likely, links[i].Frequency+link.Frequency
		}
	}
	straight := c.straightLinks(links)
	for i, link := range links {
		moved := link.Change == ir.Removed && c.NodeChange(link.From) != ir.Removed && c.NodeChange(link.To) != ir.Removed
		look := diagram.Edge{Tone: figures.BackEdgeStyle.Tone}
		if link.Control || !link.Back { // the legend has only what is always drawn
			look = c.edge(link)
		}
		c.rows.join(rowEdge{
			from: c.cellOf[link.From], to: c.cellOf[link.To], look: look, control: link.Control, straight: straight[i],
			back: link.Back, moved: moved, removed: link.Change == ir.Removed, label: outcomeText(link),
			loose: link.Kind != ir.ValueEdge && !link.Control && c.Boxes[link.From].OnPath && c.Nodes[link.To].Role != ir.Phi,
		})
	}
}

// straightLinks marks the likely path, and then the most frequent links of control whose ends have none yet.
func (c *condensed) straightLinks(links []condense.Link) []bool {
	straight, order := make([]bool, len(links)), make([]int, len(links))
	left, entered := map[int]bool{}, map[int]bool{}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(links[b].Frequency, links[a].Frequency) })
	for _, likely := range []bool{true, false} {
		for _, i := range order {
			link := links[i]
			from, to := c.cellOf[link.From], c.cellOf[link.To]
			if link.Control && !link.Back && link.Likely == likely && (likely || !left[from]) && !entered[to] {
				straight[i], left[from], entered[to] = true, true, true
			}
		}
	}
	return straight
}
