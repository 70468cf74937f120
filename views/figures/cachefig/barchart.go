package cachefig

import "github.com/hotlens/hotlens/views/diagram"

const barRowHeight, barInset = 22, 4

// barChart is captions and named rows of bars, which grow downwards.
type barChart struct {
	*diagram.Scene
	nameColumns int
	// left is where the names end, and bottom where the last row or caption does.
	left, width, bottom float32
}

// newBarChart leaves room for names of so many characters, and to their right for the bars and their figures.
func newBarChart(scene *diagram.Scene, nameColumns int, room float32) *barChart {
	left := float32(nameColumns)*diagram.CharWidth + 2*diagram.PaddingX
	return &barChart{Scene: scene, nameColumns: nameColumns, left: left, width: left + room}
}

func (c *barChart) caption(heading, detail string) {
	c.Add(captionBox(heading, detail, c.bottom, c.width))
	c.bottom += captionHeight
}

// row starts a row. The box of its name spans the chart, so that all of the row can be picked.
func (c *barChart) row(key diagram.Key, name, tip string) {
	box := diagram.Label(diagram.Rect{Y: c.bottom, W: c.width, H: barRowHeight}, diagram.Text(diagram.Shorten(name, c.nameColumns), diagram.Plain))
	box.Key, box.Tip = key, tip
	c.Add(box)
	c.bottom += barRowHeight
}

// bar draws in the last row, and returns the bar's right end.
func (c *barChart) bar(x, length float32, style diagram.Style) float32 {
	c.Add(diagram.Box{Rect: diagram.Rect{X: x, Y: c.bottom - barRowHeight + barInset + 1, W: length, H: barRowHeight - 2*barInset}, Style: style})
	return x + length
}

// figure writes in the last row.
func (c *barChart) figure(x float32, line diagram.Line) {
	c.Add(diagram.Label(diagram.Rect{X: x, Y: c.bottom - barRowHeight, W: diagram.Measure(line).W, H: barRowHeight}, line))
}

const captionHeight = diagram.LineHeight + 2*diagram.PaddingY

// captionBox returns a heading with a quieter detail, which is dropped if the two don't fit.
func captionBox(heading, detail string, y, width float32) diagram.Box {
	columns := columnsIn(width - 2*diagram.PaddingX)
	line := diagram.Line{{Text: diagram.Shorten(heading, columns), Bold: true}, {Text: "  " + detail, Tone: diagram.Routine}}
	if line.Len() > columns {
		line = line[:1]
	}
	return diagram.Label(diagram.Rect{Y: y, W: width, H: captionHeight}, line)
}

func columnsIn(width float32) int { return int(width / diagram.CharWidth) }
