package widgets

import (
	"cmp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
)

// splitTables makes each row of a table a block of its own, since a sheet points at and follows whole blocks. The
// cells are padded to their columns, and a row leads where its first link does.
func splitTables(blocks []report.Block) (split []report.Block) {
	for _, b := range blocks {
		if b.Kind != report.TableKind {
			split = append(split, b)
			continue
		}
		rows, widths := b.AllRows(), map[int]int{}
		for _, row := range rows {
			for i, cell := range row {
				widths[i] = max(widths[i], runewidth.StringWidth(cell.Text))
			}
		}
		for _, row := range rows {
			split = append(split, rowBlock(row, widths).Indented(b.Indent))
		}
	}
	return split
}

func rowBlock(row report.Row, widths map[int]int) report.Block {
	b := report.Table(nil)
	for i, cell := range row {
		if widths[i] == 0 {
			continue
		}
		if cell.Right {
			cell.Text = runewidth.FillLeft(cell.Text, widths[i])
		}
		cell.Text = runewidth.FillRight(cell.Text, widths[i]+2)
		if cell.To != nil && b.To == nil {
			b = b.Linked(*cell.To)
			cell.Tone = cmp.Or(cell.Tone, b.Tone)
		}
		b.Text, b.Rows[0] = b.Text+cell.Text, append(b.Rows[0], cell)
	}
	b.Text = strings.TrimRight(b.Text, " ")
	return b
}

// copiedText returns a block as it goes to the clipboard, where a row from splitTables is cells for a spreadsheet.
func copiedText(b report.Block) string {
	if b.Kind != report.TableKind {
		return b.String()
	}
	cells := lists.Map(b.Rows[0], func(cell report.Cell) string { return strings.Trim(cell.Text, " ") })
	return report.SpreadsheetLine(cells, "\t")
}

// drawRow draws a block from splitTables. A row that doesn't fit is wrapped, in one colour.
func drawRow(b block, k *drawList, at area) float32 {
	if b.face.measure(b.Text).Width > at.width {
		return drawParagraph(b, k, at)
	}
	for _, cell := range b.Rows[0] {
		k.text(cell.Text, at.x, at.y, b.face.lineHeight(), b.face, at.palette.Color(cell.Tone))
		at.x += b.face.measure(cell.Text).Width
	}
	return b.face.lineHeight()
}
