package graphfig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
	"github.com/hotlens/hotlens/views/words"
)

const (
	// mostOpenBoxes is the size up to which a graph is drawn with all its units open.
	mostOpenBoxes = 150
	// overviewBoxes is about how many boxes a larger graph opens as.
	overviewBoxes = 32
)

// view is how much of a unit is drawn.
type view uint8

const (
	folded   view = iota
	pathOnly      // the boxes through which control flows
	detailed      // its values too
)

var unitLooks = [...]words.Look{
	condense.Loop:    {Word: "loop", Style: loopStyle},
	condense.Inlined: {Word: "inlined method", Style: diagram.Style{Tone: diagram.Good}},
	condense.Stretch: {Word: "part of a method", Style: diagram.Style{Tone: diagram.Routine}},
}

var unitLandmarks = [...]uint8{condense.Loop: firstLandmark, condense.Inlined: middleLandmark, condense.Stretch: lastLandmark}

const unitPrefix = "u"

func unitKey(u *condense.Unit) diagram.Key { return diagram.Key(unitPrefix + u.Key) }

// IsUnit reports whether a key is that of a loop, an inlined method or a part of one, and so belongs in Options.Open.
func IsUnit(key diagram.Key) bool { return strings.HasPrefix(string(key), unitPrefix) }

func eachUnit(u *condense.Unit, visit func(*condense.Unit)) {
	visit(u)
	for _, child := range u.Children {
		eachUnit(child, visit)
	}
}

// chooseViews opens what there is room for, and then what was asked for.
func (c *condensed) chooseViews() {
	reveal := func(u *condense.Unit, least view) {
		for ; u != nil; u, least = u.Parent, pathOnly {
			c.views[u] = max(c.views[u], least)
		}
	}
	small := len(lists.Filter(c.Boxes, func(box *condense.Box) bool { return box != nil })) <= mostOpenBoxes
	if c.picture.Overview = !small; !small {
		c.openOverview()
	}
	var patterns []jvm.Pattern
	for _, name := range c.opts.OpenNames {
		patterns = append(patterns, jvm.NewPattern(name))
	}
	named := map[*condense.Unit]bool{}
	eachUnit(c.whole, func(u *condense.Unit) {
		named[u] = named[u.Parent] || slices.ContainsFunc(patterns, func(p jvm.Pattern) bool { return p.Match(c.unitName(u)) })
		if small || named[u] {
			reveal(u, detailed)
		}
		if u.Kind == condense.Stretch && c.views[u.Parent] == detailed && looseParts(u.Parent) <= mostOpenBoxes/2 {
			c.views[u] = detailed
		}
		if open, asked := c.opts.Open[unitKey(u)]; open {
			c.views[u] = detailed
		} else if asked {
			c.views[u] = folded
		}
	})
	for node, holder := range c.Holder {
		switch {
		case !c.opts.isSubject(node) || holder == ir.Unknown:
		case c.Boxes[holder].OnPath && !c.IsUnfolded(holder):
			reveal(c.unitOf[holder], pathOnly)
		default:
			reveal(c.unitOf[holder], detailed)
		}
	}
}

// looseParts returns how many boxes a unit's path has if only its stretches are open.
func looseParts(u *condense.Unit) int {
	parts := u.Parts()
	for _, child := range u.Children {
		if child.Kind == condense.Stretch {
			parts += child.Parts() - 1
		}
	}
	return parts
}

// openOverview opens the units that hide the most, for as long as their parts fit. One with nothing named in it says
// more folded. In a difference, the units with changes come first.
func (c *condensed) openOverview() {
	c.views[c.whole] = pathOnly
	boxes, waiting := c.whole.Parts(), slices.Clone(c.whole.Children)
	for len(waiting) > 0 {
		u := slices.MaxFunc(waiting, func(a, b *condense.Unit) int {
			return cmp.Or(cmp.Compare(c.contents[a].changed(), c.contents[b].changed()), cmp.Compare(c.contents[a].weight, c.contents[b].weight))
		})
		waiting = slices.DeleteFunc(waiting, func(other *condense.Unit) bool { return other == u })
		worthOpening := len(u.Children) > 0 && (u.Kind != condense.Stretch || len(u.Path) > len(c.whole.Path)/8) || len(u.Path) > len(c.whole.Path)/4
		if c.opts.Difference != nil {
			worthOpening = c.contents[u].changed() > 0
		}
		if worthOpening && boxes+u.Parts()-1 <= overviewBoxes {
			c.views[u], boxes, waiting = pathOnly, boxes+u.Parts()-1, append(waiting, u.Children...)
		}
	}
}

// foldedAround returns the outermost folded unit that is or holds a unit, or nil.
func (c *condensed) foldedAround(u *condense.Unit) (outermost *condense.Unit) {
	for ; u != nil; u = u.Parent {
		if c.views[u] == folded {
			outermost = u
		}
	}
	return outermost
}

// contents is what a unit holds, with its children.
type contents struct {
	nodes, loops int
	changes      [ir.Changed + 1]int
	// weight counts the boxes on its path, and those on the likely path several times.
	weight int
	// extreme has the highest frequency and the widest escape among its nodes.
	extreme ir.Node
}

func (c *contents) changed() int {
	return c.changes[ir.Added] + c.changes[ir.Removed] + c.changes[ir.Changed]
}

func (c *condensed) countContents() {
	const likelyWeight = 4
	eachUnit(c.whole, func(u *condense.Unit) {
		c.contents[u] = &contents{weight: len(u.Path), extreme: ir.Node{Frequency: ir.Unknown}}
		for outer := u.Parent; outer != nil && u.Kind == condense.Loop; outer = outer.Parent {
			c.contents[outer].loops++
		}
	})
	for node, holder := range c.Holder {
		if holder == ir.Unknown {
			continue
		}
		for u := c.unitOf[holder]; u != nil; u = u.Parent {
			held := c.contents[u]
			held.nodes++
			held.extreme.Frequency, held.extreme.Escape = max(held.extreme.Frequency, c.Nodes[node].Frequency), max(held.extreme.Escape, c.Nodes[node].Escape)
			held.changes[c.NodeChange(int32(node))]++
			if int(holder) == node && c.likely[node] {
				held.weight += likelyWeight
			}
		}
	}
}

// unitName returns "main loop 503", "String::length" or "lines 12–40".
func (c *condensed) unitName(u *condense.Unit) string {
	switch {
	case u.Kind == condense.Loop:
		return words.LoopName(c.Paths.Graph, c.Flow.Loops[u.Loop])
	case u.Kind == condense.Stretch:
		return strings.TrimSpace(u.Method.Name + " " + cmp.Or(c.linesOf(u), "from "+words.NodeName(&c.Nodes[u.Path[0]])))
	case u.Method.Name == "":
		return "inlined method"
	case strings.HasPrefix(u.Method.Class, "0x"):
		return "(hidden class)::" + u.Method.Name // all that a frame prints of its name is the address
	}
	return u.Method.Short()
}

// linesOf returns the lines of its method that a unit's path comes from, as "lines 12–40", or "".
func (c *condensed) linesOf(u *condense.Unit) string {
	var lines []int
	for _, node := range u.Path {
		frames := c.Nodes[node].Frames
		if i := len(frames) - 1 - u.Depth; i >= 0 && frames[i].Method == u.Method && frames[i].Line > 0 && c.Nodes[node].Role != ir.Merge {
			lines = append(lines, frames[i].Line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	first, last := strconv.Itoa(slices.Min(lines)), strconv.Itoa(slices.Max(lines))
	if first == last {
		return "line " + first
	}
	return "lines " + first + "–" + last
}

// unitBox returns a unit as the outline around its boxes, or folded into one.
func (c *condensed) unitBox(u *condense.Unit) diagram.Box {
	look, medium, isFolded := unitLooks[u.Kind], c.opts.Medium, c.views[u] == folded
	title := diagram.Line{{Text: medium.Fit(c.unitName(u), lineLength), Tone: look.Tone, Bold: true}}
	box := diagram.Box{Key: unitKey(u), Style: look.Style, Lines: []diagram.Line{title}, Landmark: unitLandmarks[u.Kind]}
	if c.picture.Folded[box.Key] = isFolded; medium == figures.Screen {
		box.Fold = map[bool]diagram.Fold{false: diagram.Unfolded, true: diagram.Folded}[isFolded]
	}
	held := c.contents[u]
	switch {
	case c.opts.byCategory():
		c.nodeLegend.Use(look.Word, look.Style, false)
	case !isFolded:
		box.Tone, title[0].Tone, box.Landmark = diagram.Routine, diagram.Plain, lastLandmark
	default:
		title[0].Tone = diagram.Plain
		c.paint(&box, &held.extreme, held.change())
	}
	if !isFolded {
		return box
	}
	nodes := held.nodes
	if u.Kind == condense.Loop && c.opts.Difference == nil {
		nodes = len(c.Flow.Loops[u.Loop].Nodes) // as in the loop tree, without its traps
	}
	second := diagram.Text(words.Count(nodes, "node"), diagram.Routine)
	if held.loops > 0 {
		second = append(second, diagram.Span{Text: " · " + words.Count(held.loops, "loop"), Tone: loopStyle.Tone, Bold: true})
	}
	if lines := c.linesOf(u); lines != "" && u.Kind == condense.Loop {
		second = append(second, diagram.Span{Text: " · " + lines, Tone: diagram.Routine})
	}
	for change, count := range held.changes {
		if look := changeLooks[change]; count > 0 && ir.Change(change) != ir.Unchanged {
			second = append(second, diagram.Span{Text: " " + strings.TrimSpace(look.Sign) + words.Number(count), Tone: look.Tone, Bold: true})
		}
	}
	box.Tip = "Double-click to open it"
	for _, line := range listText("It calls", c.details(u, ir.Call), 16, figures.Screen) {
		box.Tip += "\n" + line.String()
	}
	box.Lines = slices.Concat(box.Lines, []diagram.Line{second}, listText("calls", c.details(u, ir.Call), 3, medium),
		listText("new", c.details(u, ir.Allocation), 1, medium))
	if u.Kind == condense.Stretch {
		var inlined []string
		for _, child := range u.Children {
			inlined = append(inlined, c.unitName(child))
		}
		box.Lines = append(box.Lines, listText("inlines", inlined, 1, medium)...)
	}
	if u.Kind == condense.Loop && held.loops == 1 {
		eachUnit(u, func(inner *condense.Unit) {
			if inner != u && inner.Kind == condense.Loop {
				box.Lines[1][1].Text = " · " + c.unitName(inner)
			}
		})
	}
	if held.loops > 0 && c.opts.byCategory() {
		box.Stroke = diagram.Thick
	}
	return box
}

// change returns what became of a unit as a whole.
func (c *contents) change() ir.Change {
	for change, count := range c.changes {
		if count == c.nodes {
			return ir.Change(change)
		}
	}
	return ir.Changed
}

// details returns the Detail of a unit's nodes of one part, those on the likely path first.
func (c *condensed) details(u *condense.Unit, part ir.Part) (details []string) {
	for _, likely := range []bool{true, false} {
		for _, node := range u.Path {
			if n := &c.Nodes[node]; n.Part == part && c.likely[node] == likely {
				details = append(details, cmp.Or(n.Detail, n.Name))
			}
		}
	}
	return details
}
