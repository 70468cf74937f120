package code

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/codereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// loops is the table of the open listing's loops, above that listing.
type loops struct {
	pane  *Pane
	table *widgets.Table[*asm.Loop]
	count *widgets.Caption
	// intrinsics lets in the loops of the JVM's own sequences, of which one String.equals has three.
	intrinsics      *widgets.Chip
	footer, content fyne.CanvasObject
	finding         views.Task
	// of is the code that the table holds, or is about to.
	of  *asm.Code
	all []*asm.Loop
	// described is the loop that the inspector shows, or nil.
	described *asm.Loop
}

func newLoops(p *Pane) *loops {
	t := &loops{pane: p, count: widgets.NewCaption()}
	type row = *asm.Loop
	column := func(cell int, title string, chars int, grow float32) widgets.Column[row] {
		return widgets.Column[row]{Title: title, Chars: chars, Grow: grow, Cell: func(l row) widgets.Cell {
			c := codereport.LoopRow(p.code, l)[cell]
			return widgets.Cell{Text: c.Text, Tone: c.Tone, Bold: cell == 0 && l.Role == asm.MainLoop}
		}}
	}
	t.table = widgets.NewTable(
		column(0, "head", 8, 0), column(1, "~line", 14, 1), column(2, "~role", 10, 0), column(3, "vector", 7, 0), column(4, "~unroll", 7, 0),
		column(5, "range checks", 11, 0), column(6, "calls", 5, 0), column(7, "note", 12, 2).AsOptional(),
	)
	t.table.Remember(p.Arrangement(), "code.loops")
	t.table.OnSelect, t.table.OnActivate = t.pick, t.pick
	t.table.Menu = func(l row) []*fyne.MenuItem { return p.MenuItems(p.linksOfScope(l.Scope)...) }
	t.intrinsics = widgets.NewToggle("Intrinsics", false, func() {
		t.fill()
		t.pickFirst()
	})
	t.footer = widgets.Border(nil, nil, nil, t.intrinsics, t.count)
	top := widgets.Border(nil, t.footer, nil, nil, t.table)
	t.content = p.Arrangement().Above("code.loops.split", 0.36, top, p.listing.content)
	return t
}

func (t *loops) reset() {
	t.finding.Cancel()
	t.of, t.all, t.described, t.table.Empty = nil, nil, nil, ""
	t.fill()
}

func (t *loops) fill() {
	rows := lists.Filter(t.all, func(l *asm.Loop) bool { return !l.Intrinsic })
	mixed := len(rows) > 0 && len(rows) < len(t.all)
	if !mixed || t.intrinsics.On() {
		rows = t.all
	}
	t.table.SetRows(rows)
	t.count.Set(words.CountOf(len(rows), len(t.all), "loop") + "  ·  ~ inferred from the code  ·  ? unknown")
	widgets.SetVisible(t.intrinsics, mixed)
	t.footer.Refresh()
}

// refresh fills the table, and picks the loop of the selected instruction or else the one most likely to be hot.
func (t *loops) refresh() {
	code, library := t.pane.code, t.pane.ws.Library
	if t.of == code && !t.finding.Abandoned() {
		t.pickFirst()
		return
	}
	t.of = code
	t.finding.Start(t.pane, "Finding loops", func(context.Context) (func(), error) {
		rows := lists.Pointers(code.Loops(library))
		return func() {
			t.table.Empty = "This code has no loop. If the source has one, it was unrolled completely, replaced with a call, or left out as never reached."
			if code.Cut {
				t.table.Empty = "No loop lies wholly in this part of the code."
			}
			t.all = rows
			t.fill()
			t.pickFirst()
		}, nil
	})
}

func (t *loops) pickFirst() {
	rows := t.table.Rows()
	if len(rows) == 0 || t.pane.formTabs.Selected() != asLoops {
		return
	}
	rank := func(l *asm.Loop) int {
		if l.Role != asm.MainLoop {
			return 0
		}
		return l.Depth
	}
	l := t.around(t.pane.selected)
	if !slices.Contains(rows, l) {
		l = slices.MaxFunc(rows, func(a, b *asm.Loop) int { return rank(a) - rank(b) })
	}
	t.pick(l)
}

// around returns the innermost loop that holds an instruction, or nil.
func (t *loops) around(instruction int) *asm.Loop {
	block := t.pane.code.BlockOf(instruction)
	if i := slices.IndexFunc(t.all, func(l *asm.Loop) bool { return l.Holds(block) }); i >= 0 {
		return t.all[i]
	}
	return nil
}

// pick marks a loop's instructions in the listing, and describes it.
func (t *loops) pick(l *asm.Loop) {
	p, head := t.pane, t.pane.code.Blocks[l.Head]
	t.table.SelectRow(l)
	p.listing.mark(func(i int) bool { return l.Holds(p.code.BlockOf(i)) }, true)
	p.listing.reveal(head.End - 1) // so that as much of it as fits is in view
	p.pick(l.Entry)
	t.described = l
	p.inspect()
}

// linkFrom returns the way back to the loop that an instruction is in.
func (t *loops) linkFrom(instruction int) []report.Link {
	l := t.around(instruction)
	if !slices.Contains(t.table.Rows(), l) {
		return nil
	}
	return []report.Link{{Label: "Its loop, at " + t.pane.code.Blocks[l.Head].Name, To: report.Here(report.LoopAround(instruction))}}
}
