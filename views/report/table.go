package report

import (
	"strconv"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
)

// Cell is one entry of a table.
type Cell struct {
	Text string
	Tone diagram.Tone
	// Right aligns the text to the right.
	Right bool
	// To is where the cell leads, or nil.
	To *Place
	// At is a position in a log, in place of Text. Its line is counted only by an output that writes it.
	At source.Pos
}

// Row is a row of a table. Rows may differ in length.
type Row []Cell

// String returns the cell's text, or its position as "jit.log:1841".
func (c Cell) String() string {
	if c.At.Valid() {
		return c.At.String()
	}
	return c.Text
}

// NumberCell returns the cell of a count.
func NumberCell(n int) Cell { return Cell{Text: strconv.Itoa(n), Right: true} }

// Table is rows in aligned columns. A column that is empty throughout takes no room.
func Table(rows ...Row) Block { return Block{Kind: TableKind, Rows: rows} }

// TableOf is a Table with a row for each item.
func TableOf[T any](items []T, row func(T) Row) Block { return Table(lists.Map(items, row)...) }

// AllRows returns a table's rows below its header, if it has one.
func (b Block) AllRows() []Row {
	if len(b.Header) == 0 {
		return b.Rows
	}
	return append([]Row{b.Header}, b.Rows...)
}
