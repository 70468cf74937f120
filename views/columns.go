package views

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// NameChars is the width of a list's column of names. Nearly any method's own name fits, with some of its class.
const NameChars = 28

// MethodCell shows a method as Java writes it, and copies it with its package.
func MethodCell(m *jvm.Method) widgets.Cell {
	return widgets.Cell{Text: words.JavaName(m), Full: words.FullJavaName(m)}
}

// MethodColumn returns a column of MethodCells, which goes first in a list.
func MethodColumn[T any](title string, method func(T) *jvm.Method) widgets.Column[T] {
	return widgets.Column[T]{
		Title: title, Chars: NameChars, Grow: 1,
		Cell: func(row T) widgets.Cell { return MethodCell(method(row)) },
		Compare: func(a, b T) int {
			var unknown jvm.Method
			x, y := cmp.Or(method(a), &unknown), cmp.Or(method(b), &unknown)
			return cmp.Or(cmp.Compare(jvm.SimpleName(x.Class), jvm.SimpleName(y.Class)), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Descriptor, y.Descriptor))
		},
	}
}
