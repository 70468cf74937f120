package widgets

import (
	"cmp"
	"strconv"

	"github.com/hotlens/hotlens/views/diagram"
)

// NumberColumn returns an optional, sortable column of counts. It greys out 0, and leaves a negative one blank.
func NumberColumn[T any](title string, chars int, tone diagram.Tone, value func(T) int) Column[T] {
	return Column[T]{
		Title: title, Chars: chars, Numeric: true, Optional: true,
		Compare: func(a, b T) int { return cmp.Compare(value(a), value(b)) },
		Cell: func(row T) Cell {
			switch n := value(row); {
			case n < 0:
				return Cell{}
			case n == 0:
				return Cell{Text: "0", Tone: diagram.Routine}
			default:
				return Cell{Text: strconv.Itoa(n), Tone: tone}
			}
		},
	}
}

// TextColumn returns a column that sorts by its text, and takes a share of the spare width.
func TextColumn[T any](title string, chars int, grow float32, cell func(T) Cell) Column[T] {
	return Column[T]{
		Title: title, Chars: chars, Grow: grow, Cell: cell,
		SortText: func(row T) string { return cell(row).Text },
	}
}

// AsHidden returns the column hidden until the user asks for it.
func (c Column[T]) AsHidden() Column[T] {
	c.Optional, c.Hidden = true, true
	return c
}

// AsOptional returns the column as an Optional one.
func (c Column[T]) AsOptional() Column[T] {
	c.Optional = true
	return c
}

// Unsorted returns the column without sorting, which would tear an outline apart.
func (c Column[T]) Unsorted() Column[T] {
	c.Compare, c.SortText = nil, nil
	return c
}
