package inlining

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// compilationRow is a compilation with what the list sorts and filters it by, worked out once.
type compilationRow struct {
	*jit.Compilation
	full    string // the name that the filter looks at
	tally   jit.Tally
	unnamed int
	// hottestRefusal is the most often run call whose refusal isn't routine, or nil, and refusalWeight how often it ran.
	hottestRefusal jit.Path
	refusalWeight  int32
	// self counts the samples in its code, if that has calls to show.
	self int64
}

func (r *compilationRow) place(path jit.Path) report.Compilation {
	return report.Compilation{ID: r.ID, Unnamed: r.unnamed, Path: path}
}

func compilationRows(log *jit.Log, vm jvm.VM, shares *profile.Shares) []*compilationRow {
	rows, unnamed := make([]*compilationRow, len(log.Compilations)), 0
	for i, c := range log.Compilations {
		rows[i] = &compilationRow{Compilation: c, full: words.FullName(c.Method), tally: c.Tree.Tally(), unnamed: unnamed}
		rows[i].findHottestRefusal(vm)
		if shares != nil && rows[i].tally.Total() > 0 {
			rows[i].self = shares.Compilation(c).Self
		}
		if c.ID == jit.Unknown {
			unnamed++
		}
	}
	return rows
}

func (r *compilationRow) findHottestRefusal(vm jvm.VM) {
	if r.Compiler == jit.C1 && jit.ReachesC2(vm) {
		return
	}
	for path, call := range r.Tree.All() {
		if call.Remains() && (r.hottestRefusal == nil || call.Weight > r.refusalWeight) && words.LookOf(call, r.Compiler, vm).Tone == diagram.Trouble {
			r.hottestRefusal, r.refusalWeight = slices.Clone(path), call.Weight
		}
	}
}

// compareInterest orders compilations for a first look: the hottest tree, a sure one before a doubtful one, the
// user's code before the runtime's, C2 before C1, one with a refusal that matters, and then the biggest.
func compareInterest(a, b *compilationRow) int {
	merits := func(r *compilationRow) []bool {
		return []bool{r.tally.Total() > 0, r.Tree != nil && r.Tree.Uncertain == "", r.Method != nil && !jvm.InRuntime(r.Method.Class),
			r.Compiler != jit.C1, r.hottestRefusal != nil}
	}
	return cmp.Or(cmp.Compare(a.self, b.self), slices.CompareFunc(merits(a), merits(b), lists.FalseFirst), a.tally.Total()-b.tally.Total())
}

func idColumn[T any](compilation func(T) *jit.Compilation) widgets.Column[T] {
	return widgets.NumberColumn("id", 5, diagram.Routine, func(row T) int { return compilation(row).ID })
}

func tierColumn[T any](compilation func(T) *jit.Compilation) widgets.Column[T] {
	return widgets.Column[T]{
		Title: "tier", Chars: 6, Optional: true,
		Compare: func(a, b T) int {
			x, y := compilation(a), compilation(b)
			return cmp.Or(y.Tier-x.Tier, cmp.Compare(y.Compiler, x.Compiler))
		},
		Cell: func(row T) widgets.Cell {
			c := compilation(row)
			cell := widgets.Cell{Text: words.ShortKind(c), Tone: diagram.Routine}
			if c.Compiler > jit.C1 {
				cell.Tone = diagram.Plain
			}
			return cell
		},
	}
}

func newCompilationTable(shares **profile.Shares) *widgets.Table[*compilationRow] {
	type row = *compilationRow
	compilation := func(r row) *jit.Compilation { return r.Compilation }
	ofTree := func(count func(jit.Tally) int) func(row) int {
		return func(r row) int {
			if r.Tree == nil {
				return jit.Unknown
			}
			return count(r.tally)
		}
	}
	method := views.MethodColumn("method", func(r row) *jvm.Method { return r.Method })
	method.Cell = func(r row) widgets.Cell {
		cell := views.MethodCell(r.Method)
		switch {
		case r.Tree == nil:
			cell.Tone = diagram.Routine
		case r.Tree.Uncertain != "":
			cell.Text, cell.Tone = "? "+cell.Text, diagram.Caution
		}
		return cell
	}
	cpu, total := views.CompilationColumns(shares, compilation)
	return widgets.NewTable(
		method, cpu, tierColumn(compilation),
		widgets.NumberColumn("fail", 3, diagram.Trouble, ofTree(jit.Tally.Remaining)),
		widgets.NumberColumn("inl", 3, diagram.Good, ofTree(func(t jit.Tally) int { return t.Inlined + t.Intrinsic })),
		idColumn(compilation),
		widgets.NumberColumn("ms", 4, diagram.Plain, func(r row) int {
			if r.CompileTime() == jit.Unknown {
				return jit.Unknown
			}
			return int(r.CompileTime().Milliseconds())
		}),
		widgets.NumberColumn("bytes", 5, diagram.Plain, func(r row) int { return r.BytecodeSize }).AsHidden(),
		widgets.NumberColumn("native", 6, diagram.Plain, func(r row) int { return r.CodeSize }).AsHidden(), total,
	)
}

// calleeRow is a method in the list of callees.
type calleeRow struct {
	*jit.Callee
	full string // the name that the filter looks at
	// weight is the method's, however it ran.
	weight profile.Weight
}

func calleeRows(log *jit.Log, shares *profile.Shares) []*calleeRow {
	var rows []*calleeRow
	for _, callee := range log.Callees() {
		row := &calleeRow{Callee: callee, full: words.FullName(&callee.Target.Method)}
		if shares != nil {
			row.weight = shares.Method(&callee.Target.Method)
		}
		rows = append(rows, row)
	}
	return rows
}

func newCalleeTable(shares **profile.Shares) *widgets.Table[*calleeRow] {
	type row = *calleeRow
	table := widgets.NewTable(
		views.MethodColumn("method", func(r row) *jvm.Method { return &r.Target.Method }),
		views.ShareColumn(views.CPUTitle, shares, func(r row) int64 { return r.weight.Self }),
		widgets.NumberColumn("refused", 6, diagram.Trouble, func(r row) int { return r.Remaining() }),
		widgets.NumberColumn("inlined", 6, diagram.Good, func(r row) int { return r.Inlined + r.Intrinsic }),
		widgets.NumberColumn("bytes", 5, diagram.Plain, func(r row) int { return int(r.Size) }),
		views.ShareColumn(views.TotalTitle, shares, func(r row) int64 { return r.weight.Total }).AsHidden(),
	)
	table.SortBy("refused", true)
	return table
}
