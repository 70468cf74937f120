// Package inlinefig draws inline trees, callers, and the changes between two trees. It is part of the Hotlens program,
// not of its public interface.
package inlinefig

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// The characters that a tree's box gives to a name on the screen, and to a line before it starts another.
const (
	nameLimit = 60
	lineLimit = 102
)

// Tree draws what a compilation inlined and what it refused.
func Tree(c *jit.Compilation, opts Options) *diagram.Scene {
	rows := Rows(c, opts)
	return figures.Draw(func(medium figures.Medium) *diagram.Scene {
		scene := drawRows(c, rows, opts, medium)
		scene.Subtitle += hiddenNote(c, rows)
		return scene
	})
}

// Around draws the part of a tree about one call: the way to it from the root, and its nearest siblings. An empty path
// gives the compiled method's first calls. It ignores the options' filter and folds.
func Around(c *jit.Compilation, path jit.Path, opts Options) *diagram.Scene {
	const siblings = 3 // on each side
	opts.Filter, opts.Folded, opts.Depth, opts.HottestFirst = Filter{}, nil, 0, false
	parent, index := path, siblings
	if len(path) > 0 {
		parent, index = path[:len(path)-1], path[len(path)-1]
	}
	var rows []Row
	for _, row := range Rows(c, opts) {
		switch at := CallPath(row.Key); {
		case len(at) <= len(parent) && slices.Equal(at, parent[:len(at)]):
			rows = append(rows, row)
		case slices.Equal(at[:row.Depth], parent) && at[row.Depth] >= index-siblings && at[row.Depth] <= index+siblings:
			if row.Below > 0 {
				row.Fold = diagram.Folded
			}
			rows = append(rows, row)
		}
	}
	return figures.Draw(func(medium figures.Medium) *diagram.Scene {
		scene := drawRows(c, rows, opts, medium)
		if len(rows) < c.Tree.Tally().Total() {
			scene.Subtitle += " · " + words.Number(len(rows)) + " shown"
		}
		if i := scene.Find(CallKey(path)); i > 0 {
			r, line := scene.Boxes[i].Rect, diagram.Line{{Text: "← this call", Tone: diagram.Accent, Bold: true}}
			scene.Add(diagram.CenteredLabel(diagram.Rect{X: r.Right(), Y: r.Y, W: diagram.Measure(line).W, H: r.H}, line))
		}
		return scene
	})
}

func drawRows(c *jit.Compilation, rows []Row, opts Options, medium figures.Medium) *diagram.Scene {
	var t figures.Tree
	marked := func(box diagram.Box) diagram.Box {
		for _, fact := range opts.Marks[box.Key].facts() {
			addFact(&box, fact)
		}
		return box
	}
	parents := []int{t.Add(diagram.NoBox, marked(sampled(compilationBox(c, medium), words.CodeSamples(opts.Shares, c))), diagram.Edge{})}
	for _, row := range rows {
		edge := diagram.Edge{Tone: diagram.Routine}
		if row.Call.ParentInferred {
			edge.Stroke, edge.Tone = diagram.Dotted, diagram.Caution
		}
		parents = append(parents[:row.Depth+1], t.Add(parents[row.Depth], marked(rowBox(c, row, opts, medium)), edge))
	}
	scene := t.Indented()
	scene.Title, scene.Subtitle = heading(c)
	scene.Subtitle += samplesNote(c, opts)
	scene.Legend = outcomeLegend(scene.Boxes)
	if slices.ContainsFunc(rows, func(row Row) bool { return row.Call.ParentInferred }) {
		scene.Legend = append(scene.Legend, diagram.LegendEntry{
			Label: "caller inferred", Edge: true, Style: diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted},
		})
	}
	return scene
}

func heading(c *jit.Compilation) (title, subtitle string) {
	return "Inlining in " + words.FullName(c.Method), words.CompileID(c) + " · " + words.Kind(c) + " · " + words.TreeTally(c.Tree)
}

// sampled adds a share of samples to a box, unless that is empty.
func sampled(box diagram.Box, share string) diagram.Box {
	if share != "" {
		addFact(&box, diagram.Span{Text: share, Tone: diagram.Accent, Bold: true})
	}
	return box
}

// samplesNote says what the shares are of, for a picture that is seen by itself.
func samplesNote(c *jit.Compilation, opts Options) string {
	if opts.Shares == nil || opts.Shares.Compilation(c).Total == 0 {
		return ""
	}
	note := " · shares of " + words.Count(opts.Shares.Total, "sample") + ", callees included"
	if ambiguous, _ := opts.Shares.Ambiguous(c); ambiguous.Total > 0 {
		note += " · ~ other code fits some too"
	}
	return note
}

// hiddenNote counts the calls that are neither among the rows nor folded into one.
func hiddenNote(c *jit.Compilation, rows []Row) string {
	hidden := c.Tree.Tally().Total() - len(rows)
	for _, row := range rows {
		if row.Fold == diagram.Folded {
			hidden -= row.Below
		}
	}
	if hidden == 0 {
		return ""
	}
	return " · " + words.Number(hidden) + " hidden by filters"
}

// addFact appends to a box's last line, or starts another where that would get too long.
func addFact(box *diagram.Box, fact diagram.Span) {
	last := &box.Lines[len(box.Lines)-1]
	if !fits(box, fact) {
		box.Lines = append(box.Lines, diagram.Line{{Text: "  "}, fact})
	} else {
		*last = append(*last, diagram.Span{Text: " · ", Tone: diagram.Routine}, fact)
	}
}

func fits(box *diagram.Box, fact diagram.Span) bool {
	return box.Lines[len(box.Lines)-1].Len()+len(" · ")+(diagram.Line{fact}).Len() <= lineLimit
}

func routine(text string) diagram.Span { return diagram.Span{Text: text, Tone: diagram.Routine} }

func lateMark(call *jit.Call) diagram.Span {
	return diagram.Span{Text: words.LateMark(call), Tone: diagram.Late, Bold: true}
}

func compilationBox(c *jit.Compilation, medium figures.Medium) diagram.Box {
	box := diagram.Box{Key: figures.RootKey, Style: figures.SubjectStyle, Tip: words.FullJavaName(c.Method), Lines: []diagram.Line{{
		{Text: medium.Fit(words.ShortName(c.Method), nameLimit), Bold: true},
		routine(" " + words.CompileID(c) + " " + words.Kind(c)),
	}}}
	if c.BytecodeSize != jit.Unknown {
		addFact(&box, routine(words.CalleeSize(int32(c.BytecodeSize))))
	}
	if c.State == jit.Unfinished || c.State == jit.Failed {
		addFact(&box, diagram.Span{Text: "! " + c.State.String(), Tone: diagram.Trouble})
	}
	if c.Tree != nil && c.Tree.OmitsCalls {
		addFact(&box, routine("virtual calls not recorded"))
	}
	if c.Tree != nil && c.Tree.Uncertain != "" {
		addFact(&box, diagram.Span{Text: "? uncertain tree", Tone: diagram.Caution, Bold: true})
	}
	return box
}

func rowBox(c *jit.Compilation, row Row, opts Options, medium figures.Medium) diagram.Box {
	call := row.Call
	look := words.LookOf(call, c.Compiler, opts.VM)
	line := diagram.Line{{Text: look.Sign + " ", Tone: look.Tone}, {Text: medium.Fit(call.Callee.Short(), nameLimit), Bold: true}}
	if call.Outcome != jit.Inlined { // most calls are, and the sign says so
		line = append(line, diagram.Span{Text: strings.TrimPrefix(words.Verdict(call, look), look.Sign), Tone: look.Tone})
	}
	if call.Late == jit.Late {
		line = append(line, lateMark(call))
	}
	box := diagram.Box{Key: row.Key, Fold: row.Fold, Style: styleOf(row, look, opts.Filter), Tip: words.FullJavaName(call.Callee), Lines: []diagram.Line{line}}
	box = sampled(box, words.CodeOfSamples(opts.Shares, c, opts.samples(call)))
	for _, fact := range facts(c, row, opts) {
		addFact(&box, routine(fact))
	}
	if shares := words.SharesText(call); shares != "" {
		// Rather than take a line of its own, a receiver that the callee's name already gives is left at its share.
		if own, ok := words.OwnReceiver(call); ok && own.Class == call.Callee.Class && !fits(&box, routine(shares)) {
			shares = words.Percent(own.Count, call.Profile.Total)
		}
		addFact(&box, diagram.Span{Text: shares})
	}
	if last := &box.Lines[len(box.Lines)-1]; row.Fold == diagram.Folded {
		*last = append(*last, medium.Folded(row.Below, "nested call"))
	}
	return box
}

// facts returns where a call is, the callee's size, and how often it was made.
func facts(c *jit.Compilation, row Row, opts Options) []string {
	site, _ := c.Site(CallPath(row.Key))
	facts := []string{words.CallSite(opts.Library, opts.Shares, site)}
	if row.Call.Size != 0 && !c.Recorded { // an abstract or native method has none, and a recording gives none
		facts = append(facts, words.CalleeSize(row.Call.Size))
	}
	switch all := words.CallCount(row.Call); {
	case row.Count >= 0 && row.Count < all:
		facts = append(facts, words.Number(row.Count)+" of "+words.Count(all, "call"))
	case row.Count >= 0:
		facts = append(facts, words.Count(row.Count, "call"))
	}
	return facts
}

func styleOf(row Row, look words.Look, filter Filter) diagram.Style {
	switch {
	case !row.Passes && filter.Narrows():
		return figures.ContextStyle
	case row.Call.Late == jit.Late:
		look.Tone, look.Stroke = lateStyle.Tone, lateStyle.Stroke
	}
	return look.Style
}

var lateStyle = diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}

// outcomeLegend explains the looks, in a fixed order, of which a picture uses any.
func outcomeLegend(boxes []diagram.Box) []diagram.LegendEntry {
	return lists.Filter([]diagram.LegendEntry{
		{Label: words.Inlined.Word, Style: words.Inlined.Style},
		{Label: words.Intrinsic.Word, Style: words.Intrinsic.Style},
		{Label: "late", Style: lateStyle},
		{Label: words.Devirtualized.Word, Style: words.Devirtualized.Style},
		{Label: words.Refused.Word, Style: words.Refused.Style},
		{Label: "routine refusal", Style: words.RoutineRefusal.Style},
	}, func(entry diagram.LegendEntry) bool {
		return slices.ContainsFunc(boxes, func(box diagram.Box) bool { return box.Tone == entry.Tone && box.Stroke == entry.Stroke })
	})
}
