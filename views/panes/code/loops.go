package code

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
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
	column := func(title string, chars int, grow float32, text func(row) string, tone func(row) diagram.Tone) widgets.Column[row] {
		return widgets.TextColumn(title, chars, grow, func(l row) widgets.Cell {
			if l.Role != asm.MainLoop {
				return widgets.Cell{Text: text(l), Tone: diagram.Routine}
			}
			return widgets.Cell{Text: text(l), Tone: tone(l)}
		}).Unsorted()
	}
	plain := func(row) diagram.Tone { return diagram.Plain }
	toneIf := func(tone diagram.Tone, applies bool) diagram.Tone {
		if applies {
			return tone
		}
		return diagram.Plain
	}
	t.table = widgets.NewTable(
		widgets.TextColumn("head", 8, 0, func(l row) widgets.Cell {
			return widgets.Cell{Text: codereport.LoopHead(p.code, l), Bold: l.Role == asm.MainLoop}
		}).Unsorted(),
		column("~line", 14, 1, words.LoopSite, plain), column("~role", 10, 0, words.LoopRole, plain),
		column("vector", 7, 0, words.LoopVector, func(l row) diagram.Tone { return toneIf(diagram.Good, l.Vectorized()) }),
		column("~unroll", 7, 0, words.LoopUnroll, plain),
		column("range checks", 11, 0, words.LoopRangeChecks, func(l row) diagram.Tone { return toneIf(diagram.Caution, len(l.RangeChecks) > 0) }),
		column("calls", 5, 0, words.LoopCalls, func(l row) diagram.Tone { return toneIf(diagram.Caution, len(l.Calls) > 0) }),
		column("note", 12, 2, func(l row) string { return codereport.LoopRemarks(p.code, l) }, func(row) diagram.Tone { return diagram.Routine }).AsOptional(),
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
	rows := slices.DeleteFunc(slices.Clone(t.all), func(l *asm.Loop) bool { return l.Intrinsic })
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
	if t.of == code {
		t.pickFirst()
		return
	}
	t.of = code
	t.finding.Start(t.pane, "Finding loops", func(context.Context) (func(), error) {
		found := code.Loops(library)
		rows := make([]*asm.Loop, len(found))
		for i := range found {
			rows[i] = &found[i]
		}
		return func() {
			t.table.Empty = "This code has no loop. C2 unrolls a short one completely, and replaces some with a call."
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
