package code

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// comparison shows the open listing beside another of the same method.
type comparison struct {
	pane      *Pane
	choice    *widgets.Select
	verdict   *widgets.Sheet
	table     *widgets.Table[*asm.Row]
	content   fyne.CanvasObject
	comparing views.Task

	candidates  []*asm.Listing
	other       *asm.Listing
	left, right *asm.Normal
	result      asm.Comparison
}

func newComparison(p *Pane) *comparison {
	c := &comparison{pane: p, verdict: widgets.NewSheet()}
	c.choice = widgets.NewSelect(func() {
		c.other, c.left = c.candidates[c.choice.SelectedIndex()], nil
		c.refresh()
	})
	side := func(title string, line func(*asm.Row) diagram.Span) widgets.Column[*asm.Row] {
		return widgets.Column[*asm.Row]{Title: title, Chars: 20, Grow: 1, Cell: func(r *asm.Row) widgets.Cell { return widgets.Cell{Spans: diagram.Line{line(r)}} }}
	}
	c.table = widgets.NewTable(
		side("this listing, normalised", func(r *asm.Row) diagram.Span { return codefig.SideLine(c.left, r.Left, r.Differs, "−") }),
		side("the other", func(r *asm.Row) diagram.Span { return codefig.SideLine(c.right, r.Right, r.Differs, "+") }),
	)
	c.table.Remember(p.Arrangement(), "code.comparison")
	c.table.OnSelect = func(r *asm.Row) {
		if r.Left != asm.Unknown {
			p.pick(c.left.Lines[r.Left].Instruction)
		}
	}
	next := widgets.NewChip("Next difference", c.nextDifference)
	chooser := container.NewPadded(widgets.Border(nil, nil, widget.NewLabel("Against"), next, c.choice))
	c.content = widgets.Border(chooser, nil, nil, nil, p.Arrangement().Above("code.verdict", 0.2, c.verdict, c.table))
	return c
}

// reset lists what the open listing can be compared with: the same method in this run and in the others.
func (c *comparison) reset(other *asm.Listing) {
	c.comparing.Cancel()
	c.table.SetRows(nil)
	c.candidates, c.other, c.left, c.right = nil, other, nil, nil
	c.choice.Options, c.choice.Selected = nil, ""
	defer c.choice.Refresh()
	if c.pane.code == nil {
		return
	}
	own, names := c.pane.code.Listing, words.NamesAmong(c.pane.ws.Runs)
	for _, run := range c.pane.ws.Runs {
		alike := slices.DeleteFunc(slices.Clone(run.Listings), func(l *asm.Listing) bool {
			sameName := l.Method == nil || own.Method == nil || l.Method.StableName() == own.Method.StableName()
			return l != other && (l == own || (l.Form == asm.Opto) != (own.Form == asm.Opto) || !sameName)
		})
		if best := asm.Representatives(alike); len(best) > 0 && other == nil && (c.other == nil || slices.Contains(c.pane.run.Listings, c.other)) {
			c.other = best[0]
		}
		for _, l := range alike {
			label := "run " + words.Number(run.Index) + ", " + names.File(l.At.File.Path) + ": " + words.ListingName(l)
			c.candidates, c.choice.Options = append(c.candidates, l), append(c.choice.Options, label)
		}
	}
	if i := slices.Index(c.candidates, c.other); i >= 0 {
		c.choice.Selected = c.choice.Options[i]
	}
}

func (c *comparison) refresh() {
	code, other := c.pane.code, c.other
	switch {
	case other == nil:
		c.verdict.Set(report.Prose("This method has no other listing. Drop the output of another run, or a folder of mutants, to compare with."))
		return
	case c.left != nil:
		return
	}
	c.comparing.Start(c.pane, "Comparing", func(ctx context.Context) (func(), error) {
		otherCode, err := other.Load(ctx)
		if err != nil {
			return nil, err
		}
		left, right := asm.Normalize(code), asm.Normalize(otherCode)
		result, aligned := asm.Compare(left, right), asm.Align(left, right)
		return func() {
			if judged, ok := c.pane.mutants.verdictOn(code.Listing, other); ok {
				result = judged
			}
			c.table.SetRows(nil)
			c.left, c.right, c.result = left, right, result
			c.table.SetRows(lists.Pointers(aligned))
			c.showVerdict(result)
			c.nextDifference()
		}, nil
	})
}

func (c *comparison) showVerdict(result asm.Comparison) {
	look := codefig.VerdictLook(result.Verdict)
	c.verdict.Set(report.Callout(look.Sign+" "+look.Word, result.Why, look.Tone))
}

// nextDifference goes to the next stretch of rows that differ or, if the code matches, that hold a doubt.
func (c *comparison) nextDifference() {
	rows := c.table.Rows()
	notable := func(i int) bool {
		return rows[i].Differs || c.result.CodeMatches && codefig.SideLine(c.left, rows[i].Left, false, "").Bold
	}
	current, _ := c.table.Selected()
	from := slices.Index(rows, current)
	for step := 1; step <= len(rows); step++ {
		if i := (from + step) % len(rows); notable(i) && (i == 0 || !notable(i-1)) {
			c.table.SelectRow(rows[i])
			c.table.OnSelect(rows[i])
			return
		}
	}
}

func (c *comparison) scene() *diagram.Scene {
	if c.left == nil {
		return nil
	}
	var other jvm.VM
	for _, run := range c.pane.ws.Runs {
		if slices.Contains(run.Listings, c.other) {
			other = run.VM
		}
	}
	return codefig.Comparison(c.left, c.right, c.result).WithNotes(words.ComparedJVMNotes("Left", c.pane.run.VM, "Right", other))
}
