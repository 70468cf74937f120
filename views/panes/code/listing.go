package code

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// part is a stretch of a listing that can be folded away.
type part uint8

const (
	body part = iota
	prologue
	stubs
)

// row is an instruction or, if heading is set, the line that starts a block or a part at that instruction.
type row struct {
	instruction int
	heading     diagram.Line
	folds       part
	wires       []widgets.Wire
}

// listing is the code as text.
type listing struct {
	pane    *Pane
	table   *widgets.Table[*row]
	caption *widgets.Caption
	content fyne.CanvasObject

	prologueEnd int
	open        [stubs + 1]bool
	hits        []int
}

func newListing(p *Pane) *listing {
	l := &listing{pane: p, caption: widgets.NewCaption(), open: [stubs + 1]bool{body: true}}
	l.table = widgets.NewTable(l.columns(nil)...)
	l.table.Remember(p.Arrangement(), "code.instructions")
	l.table.Empty = "This listing holds no instructions."
	l.table.OnSelect = func(r *row) {
		if r.heading == nil {
			p.pick(r.instruction)
		}
	}
	l.table.OnFold = l.toggle
	l.table.OnActivate = func(r *row) {
		if r.heading != nil {
			l.toggle(r)
		} else if in := &p.code.Instructions[r.instruction]; max(in.Target, in.OnFault) != asm.Unknown {
			p.pick(max(in.Target, in.OnFault))
		}
	}
	l.table.Menu = func(r *row) []*fyne.MenuItem { return p.MenuItems(p.linksOf(r.instruction)...) }
	l.content = widgets.Border(l.caption, nil, nil, nil, l.table)
	return l
}

// columns returns those of any listing, after one for each event that was sampled in code, which may be nil.
func (l *listing) columns(code *asm.Code) []widgets.Column[*row] {
	type column = widgets.Column[*row]
	var grow float32 = 3
	// With vectors in memory, x86's instructions are half as long again.
	if code != nil && slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return strings.Contains(in.Text, "mmword") }) {
		grow = 20
	}
	return append(shareColumns(code),
		column{Title: "offset", Chars: 5, Cell: l.offsetCell},
		column{Chars: 6, Cell: func(r *row) widgets.Cell { return widgets.Cell{Wires: r.wires} }},
		column{Title: "instruction", Chars: 32, Grow: grow, Cell: l.instructionCell},
		column{Title: "note", Chars: 16, Grow: 4, Cell: l.noteCell},
		column{Title: "from", Chars: 16, Grow: 1, Optional: true, Cell: l.scopeCell},
	)
}

func (l *listing) offsetCell(r *row) widgets.Cell {
	if r.heading != nil {
		return widgets.Cell{}
	}
	all := l.pane.code.Instructions
	cell := widgets.Cell{Text: fmt.Sprintf("%04x", all[r.instruction].Address-all[0].Address), Full: words.Address(all[r.instruction].Address), Tone: diagram.Routine}
	if _, hit := slices.BinarySearch(l.hits, r.instruction); hit {
		cell.Tone, cell.Bold, cell.Share = diagram.Accent, true, 1
	}
	return cell
}

func (l *listing) instructionCell(r *row) widgets.Cell {
	switch {
	case r.heading == nil:
		return widgets.Cell{Spans: append(diagram.Text("  ", diagram.Plain), codefig.InstructionLine(l.pane.code, r.instruction, l.pane.att.On())...)}
	case r.folds == body:
		return widgets.Cell{Spans: r.heading}
	case l.open[r.folds]:
		return widgets.Cell{Spans: r.heading, Nested: true, Fold: diagram.Unfolded}
	}
	return widgets.Cell{Spans: r.heading, Nested: true, Fold: diagram.Folded}
}

func (l *listing) noteCell(r *row) widgets.Cell {
	if r.heading != nil {
		return widgets.Cell{}
	}
	return widgets.Cell{Spans: diagram.Line{codefig.InstructionNote(l.pane.code, r.instruction)}}
}

// scopeCell marks in the margin how deep an instruction is inlined, and from where.
func (l *listing) scopeCell(r *row) widgets.Cell {
	if r.heading != nil || len(l.pane.code.Instructions[r.instruction].Scope) == 0 {
		return widgets.Cell{}
	}
	scope := l.pane.code.Instructions[r.instruction].Scope
	cell := widgets.Cell{Text: words.ScopeSite(scope[0]), Full: words.ScopeText(scope[0]), Tone: diagram.Routine}
	if len(scope) > 1 {
		cell.Text, cell.Tone = strings.Repeat("›", min(len(scope)-1, 5))+" "+cell.Text, diagram.Good
	}
	return cell
}

func (l *listing) partOf(instruction int) part {
	switch {
	case l.pane.code.Listing.Region != nil:
		return body // a fold would hide samples
	case l.pane.code.Instructions[instruction].Section == asm.Stubs:
		return stubs
	case instruction < l.prologueEnd:
		return prologue
	}
	return body
}

func (l *listing) reset() {
	l.hits = nil
	l.table.SetRows(nil)
	if code := l.pane.code; code != nil {
		l.table.SetColumns(l.columns(code)...)
		l.prologueEnd = code.PrologueEnd()
		l.fill()
		l.find()
	}
}

func (l *listing) fill() {
	code := l.pane.code
	var rows []*row
	for i, in := range code.Instructions {
		here := l.partOf(i)
		if here != body && (i == 0 || l.partOf(i-1) != here) {
			rows = append(rows, &row{instruction: i, folds: here, heading: diagram.Text([...]string{prologue: "prologue", stubs: "stubs"}[here], diagram.Routine)})
		}
		if !l.open[here] {
			continue
		}
		if b := code.BlockOf(i); b != asm.Unknown && (code.Blocks[b].First == i || i > 0 && here == body && l.partOf(i-1) == prologue && !l.open[prologue]) {
			rows = append(rows, &row{instruction: i, heading: codefig.BlockTitle(code.Blocks[b])})
		}
		for _, label := range in.Labels {
			rows = append(rows, &row{instruction: i, heading: diagram.Text(label, diagram.Routine)})
		}
		rows = append(rows, &row{instruction: i})
	}
	wire(code, rows)
	l.table.SetRows(rows)
}

// wire gives the jumps their lanes, the shortest innermost. Those that find none, and those into traps, have only
// their labels.
func wire(code *asm.Code, rows []*row) {
	rowOf := map[int]int{}
	for at, r := range slices.Backward(rows) {
		if _, seen := rowOf[r.instruction]; !seen {
			rowOf[r.instruction] = at
		}
	}
	type jump struct{ from, to, top, bottom int }
	var jumps []jump
	for from, r := range rows {
		target := code.Instructions[r.instruction].Target
		if to, shown := rowOf[target]; shown && r.heading == nil && from != to && codefig.BlockKey(code, target) == codefig.InstructionKey(target) {
			jumps = append(jumps, jump{from, to, min(from, to), max(from, to)})
		}
	}
	slices.SortStableFunc(jumps, func(a, b jump) int { return (a.bottom - a.top) - (b.bottom - b.top) })
	used := make([]uint8, len(rows))
	for _, j := range jumps {
		var busy uint8
		for _, lanes := range used[j.top : j.bottom+1] {
			busy |= lanes
		}
		lane := bits.TrailingZeros8(^busy)
		tone := diagram.Routine
		if j.to < j.from {
			tone = diagram.Late
		}
		for at := j.top; at <= j.bottom && lane < widgets.WireLanes; at++ {
			used[at] |= 1 << lane
			rows[at].wires = append(rows[at].wires, widgets.Wire{Lane: lane, Up: at > j.top, Down: at < j.bottom, Arrow: at == j.to, Tone: tone})
		}
	}
}

func (l *listing) toggle(r *row) {
	if r.folds != body {
		l.open[r.folds] = !l.open[r.folds]
		l.fill()
		l.table.Select(func(other *row) bool { return other.folds == r.folds })
	}
}

func (l *listing) reveal(instruction int) {
	if instruction != asm.Unknown && !l.open[l.partOf(instruction)] {
		l.open[l.partOf(instruction)] = true
		l.fill()
	}
	l.table.Select(func(r *row) bool { return r.instruction == instruction && r.heading == nil })
}

// find marks the instructions whose text, note or scope matches the search.
func (l *listing) find() {
	code, pattern := l.pane.code, jvm.NewPattern(l.pane.search.Text)
	if code == nil {
		return
	}
	l.mark(func(i int) bool {
		in := &code.Instructions[i]
		return !pattern.MatchesAll() && (pattern.Match(in.Text) || pattern.Match(in.ATT) || pattern.Match(codefig.InstructionNote(code, i).Text) ||
			slices.ContainsFunc(in.Scope, func(f asm.Frame) bool { return pattern.Match(words.ScopeText(f)) }))
	}, !pattern.MatchesAll())
}

func (l *listing) mark(matches func(instruction int) bool, counted bool) {
	code := l.pane.code
	l.hits = nil
	for i := range code.Instructions {
		if matches(i) {
			l.hits = append(l.hits, i)
		}
	}
	caption := words.CodeCounts(code)
	if code.WholeBodyIsTrap() {
		caption += ": the whole body is left to the interpreter"
	}
	if counted {
		caption += "  ·  " + words.Number(len(l.hits)) + " marked"
	}
	l.caption.Set(caption)
	l.markHits()
	l.table.Refresh()
}

func (l *listing) markHits() {
	l.pane.Canvas.Mark(lists.Map(l.hits, func(hit int) diagram.Key { return codefig.BlockKey(l.pane.code, hit) }))
}

// step goes to the next or the previous hit.
func (l *listing) step(by int) {
	if len(l.hits) == 0 {
		return
	}
	at, onHit := slices.BinarySearch(l.hits, l.pane.selected)
	if onHit || by < 0 {
		at += by
	}
	l.pane.pick(l.hits[(at+len(l.hits))%len(l.hits)])
}

// shareColumns returns a column for each event of a perfasm region, with a bar that is full for its hottest instruction.
func shareColumns(code *asm.Code) (columns []widgets.Column[*row]) {
	if code == nil || code.HottestShare() == 0 {
		return nil
	}
	for event := range code.Listing.Region.Events {
		var hottest float64
		for i := range code.Instructions {
			hottest = max(hottest, code.Instructions[i].Shares[event])
		}
		title := diagram.Shorten(words.EventName(code.Listing.Region, event), 12)
		columns = append(columns, widgets.Column[*row]{Title: title, Chars: max(9, len(title)), Numeric: true, Optional: event > 0, Cell: func(r *row) widgets.Cell {
			share := code.Instructions[r.instruction].Shares[event]
			if r.heading != nil || share == 0 {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: words.ProfilerShare(share), Share: float32(share / hottest)}
		}})
	}
	return columns
}
