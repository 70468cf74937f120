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
		SortText: func(row T) string {
			m := cmp.Or(method(row), new(jvm.Method))
			return jvm.SimpleName(m.Class) + "\x00" + m.Name + "\x00" + m.Descriptor
		},
	}
}
