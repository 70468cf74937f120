package graphfig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
	"github.com/hotlens/hotlens/views/words"
)

// The room in a condensed box.
const (
	lineLength  = 46
	screenLines = 4
)

// boxLines returns a condensed box's label: the node and its operands, as in "145 If n141 != 7".
func (c *condensed) boxLines(box *condense.Box) []diagram.Line {
	n, medium := &c.Nodes[box.Node], c.opts.Medium
	lines := []diagram.Line{{{Text: strconv.Itoa(n.Idx) + " ", Tone: diagram.Routine}, {Text: n.Name, Bold: true}}}
	add := func(span diagram.Span) {
		last := &lines[len(lines)-1]
		if span.Text == "" {
			return
		}
		if span.Text = medium.Shorten(span.Text, lineLength); last.Len()+len(span.Text) >= lineLength {
			lines = append(lines, diagram.Line{span})
			return
		}
		span.Text = " " + span.Text
		*last = append(*last, span)
	}
	switch {
	case len(box.Predicates) > 0:
		return []diagram.Line{{{Text: words.Count(len(box.Predicates), "predicate"), Bold: true}}}
	case n.Part == ir.Call && n.Detail != "":
		lines[0][1].Text = medium.Fit(n.Detail, lineLength)
		lines = append(lines, diagram.Text(n.Name, diagram.Routine))
	case n.Part == ir.Allocation && n.Detail != "":
		lines[0][1].Text = "new " + medium.Fit(n.Detail, lineLength)
		add(diagram.Span{Text: n.Name, Tone: diagram.Routine})
	case n.Part == ir.Branch, n.Part == ir.Guard, n.Part == ir.Predicate && len(box.Operands) > 0:
		// Its edges and badges tell the details.
	default:
		add(diagram.Span{Text: n.Detail, Tone: diagram.Special})
	}
	var operands diagram.Line
	for i, term := range box.Operands {
		span := diagram.Span{Text: c.termText(term, true)}
		switch {
		case term.Back:
			span = diagram.Span{Text: "↺" + span.Text, Tone: figures.BackEdgeStyle.Tone}
		case i > 0 || n.Part == ir.Call: // an address that is stored or passed is not read
		case len(term.Inner) > 1 && c.Nodes[term.Node].Symbol == "+", term.Folded && strings.HasPrefix(c.Nodes[term.Node].Symbol, "+ "):
			span.Text = "[" + span.Text + "]" // the only sums that are folded are addresses
		}
		if i < len(box.Operands)-1 {
			span.Text += ","
		}
		operands = append(operands, span)
	}
	// Operands that don't all fit after the name start a line of their own.
	wrap := lines[len(lines)-1].Len()+operands.Len()+len(operands) > lineLength
	for i, span := range operands {
		if i == 0 && wrap {
			span.Text = medium.Shorten(span.Text, lineLength)
			lines = append(lines, diagram.Line{span})
		} else {
			add(span)
		}
	}
	if medium == figures.Screen && len(lines) > screenLines {
		lines = append(lines[:screenLines-1], diagram.Text("…", diagram.Routine))
	}
	return withType(lines, n, c.opts)
}

// withType adds a line with the node's type, if that was asked for.
func withType(lines []diagram.Line, n *ir.Node, opts Options) []diagram.Line {
	if !opts.Types || n.Type == "" {
		return lines
	}
	return append(lines, diagram.Text(opts.Medium.Shorten(n.Type, lineLength), diagram.Good))
}

// termText writes an operand. "n98" is the node with that idx, so that it can't be taken for a constant.
func (c *condensed) termText(term condense.Term, outermost bool) string {
	n := &c.Nodes[term.Node]
	inner := make([]string, len(term.Inner))
	for i, operand := range term.Inner {
		// A sum within a sum needs no brackets.
		inner[i] = c.termText(operand, n.Symbol == "" || n.Symbol == "+" && c.Nodes[operand.Node].Symbol == "+")
	}
	var text string
	switch {
	case !term.Folded:
		return "n" + strconv.Itoa(n.Idx)
	case len(inner) == 0:
		return cmp.Or(n.Symbol, n.Name)
	case len(inner) == 1 && n.Symbol == "+":
		return inner[0]
	case n.Symbol == "", len(inner) == 1 && !strings.Contains(n.Symbol, " "): // such as a test whose comparison has a box
		return n.Name + "(" + strings.Join(inner, ", ") + strings.TrimRight(" "+n.Detail, " ") + ")"
	case len(inner) == 1:
		text = inner[0] + " " + n.Symbol
	default:
		text = strings.Join(inner, " "+n.Symbol+" ")
	}
	if outermost {
		return text
	}
	return "(" + text + ")"
}

// boxTip lists what a box holds, after its own node's line.
func (c *condensed) boxTip(node int32, members []int32) string {
	const most = 12
	tip := diagram.Shorten(c.Nodes[node].Dump, 160)
	var names []string
	for _, member := range members[:min(len(members), most)] {
		names = append(names, words.NodeName(&c.Nodes[member]))
	}
	if len(members) > most {
		names = append(names, "…")
	}
	if len(names) > 0 {
		tip += "\nDouble-click to unfold " + strings.Join(names, ", ")
	}
	return tip
}

// badgeText returns the reason of a trap, or the name of another exit.
func (c *condensed) badgeText(badge condense.Badge) string {
	exit := &c.Nodes[badge.Exit]
	return cmp.Or(exit.Detail, exit.Name)
}

// outcomeText returns "T 98%".
func outcomeText(link condense.Link) string {
	const whole = 1_000_000_000
	if link.Probability == 0 {
		return link.Outcome
	}
	return strings.TrimSpace(link.Outcome + " " + words.Percent(min(int(float64(link.Probability)*whole), whole-1), whole))
}

// listText returns a line for each of the first few names, the last as "calls c and 3 more". An export has them all.
func listText(verb string, names []string, most int, medium figures.Medium) (lines []diagram.Line) {
	var distinct []string
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	bold := most > 1
	if most = medium.Limit(most); len(distinct) == most+1 {
		most++ // the name says more than "and 1 more"
	}
	for i, name := range distinct[:min(len(distinct), most)] {
		line := diagram.Line{{Text: verb + " ", Tone: diagram.Routine}, {Text: medium.Fit(name, lineLength), Bold: bold}}
		if i == most-1 && len(distinct) > most {
			line = append(line, diagram.Span{Text: " and " + words.Number(len(distinct)-most) + " more", Tone: diagram.Routine})
		}
		lines, verb = append(lines, line), strings.Repeat(" ", len(verb))
	}
	return lines
}
