package views

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// The titles of columns of shares. A list's CPU is its rows' self time.
const (
	CPUTitle   = "CPU"
	SelfTitle  = "self"
	TotalTitle = "total"
)

// ShareColumn returns a column of shares of samples, each with a bar. It exists only while *shares isn't nil.
func ShareColumn[T any](title string, shares **profile.Shares, weight func(T) int64) widgets.Column[T] {
	return widgets.Column[T]{
		Title: title, Chars: 6, Numeric: true, When: func() bool { return *shares != nil },
		Compare: func(a, b T) int {
			if *shares == nil {
				return 0
			}
			return cmp.Compare(weight(a), weight(b))
		},
		Cell: func(row T) widgets.Cell {
			if *shares == nil {
				return widgets.Cell{}
			}
			w := weight(row)
			return widgets.Cell{Text: words.SampleShare(w, (*shares).Total), Share: float32((*shares).Share(w))}
		},
	}
}

// CodeShareColumn is ShareColumn for weights within a compilation, which can be ambiguous or not measured. A row
// without a compilation is blank.
func CodeShareColumn[T any](title string, shares **profile.Shares, code func(T) *jit.Compilation, weight func(T) int64) widgets.Column[T] {
	column := ShareColumn(title, shares, weight)
	plain := column.Cell
	column.Cell = func(row T) widgets.Cell {
		if *shares == nil || code(row) == nil {
			return widgets.Cell{}
		}
		cell := plain(row)
		if cell.Text = words.CodeShare(*shares, code(row), weight(row)); cell.Text == words.NotMeasured {
			cell.Tone = diagram.Routine
		}
		return cell
	}
	rank := func(row T) int64 {
		if *shares == nil || code(row) == nil || (*shares).Gap(code(row)) != profile.NoGap {
			return -1
		}
		return weight(row)
	}
	column.Compare = func(a, b T) int { return cmp.Compare(rank(a), rank(b)) }
	return column
}

// CompilationColumns returns the CPU column of a list of compilations, and a hidden one that includes their callees.
func CompilationColumns[T any](shares **profile.Shares, code func(T) *jit.Compilation) (cpu, total widgets.Column[T]) {
	return CodeShareColumn(CPUTitle, shares, code, func(row T) int64 { return (*shares).Compilation(code(row)).Self }),
		CodeShareColumn(TotalTitle, shares, code, func(row T) int64 { return (*shares).Compilation(code(row)).Total }).AsHidden()
}

// SortByCPU sorts a list by its CPU column when a profile comes, and by another, or none, when it goes.
func SortByCPU[T comparable](table *widgets.Table[T], before, now *profile.Shares, otherwise string) {
	switch {
	case before == nil && now != nil:
		table.SortBy(CPUTitle, true)
	case before != nil && now == nil:
		table.SortBy(otherwise, true)
	}
}
