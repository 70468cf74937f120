package widgets

import (
	"unicode/utf8"

	"github.com/hotlens/hotlens/views/diagram"
)

// Wire is the part of a jump's arrow that lies in one row of a Table.
type Wire struct {
	// Lane counts from the right of the cell.
	Lane int
	// Up and Down say which ways it leaves the row. A wire that ends in the row runs across to the right.
	Up, Down bool
	Arrow    bool
	Tone     diagram.Tone
}

// WireLanes is how many lanes fit in a column of six characters.
const WireLanes = 7

func drawWires(k *drawList, p *diagram.Palette, wires []Wire, at span, y float32) {
	const laneWidth, middle = 5, rowHeight / 2
	right := at.x + at.width + columnGap/2
	for _, wire := range wires {
		x, colour := right-10-float32(wire.Lane)*laneWidth, p.Color(wire.Tone)
		if wire.Up {
			k.rect(x, y, 1, middle+1, 0, colour)
		}
		if wire.Down {
			k.rect(x, y+middle, 1, rowHeight-middle, 0, colour)
		}
		if wire.Up != wire.Down {
			k.rect(x, y+middle, right-x-1, 1, 0, colour)
		}
		for step := float32(1); wire.Arrow && step <= 3; step++ {
			k.rect(right-2-step, y+middle-step, 1, 2*step+1, 0, colour)
		}
	}
}

// drawSpans draws text in several colours, cut off at the cell's end.
func drawSpans(k *drawList, p *diagram.Palette, line diagram.Line, at span, y float32) {
	for _, piece := range line.Clip(at.chars()) {
		k.text(piece.Text, at.x, y, rowHeight, codeFace.bold(piece.Bold), p.Color(piece.Tone))
		at.x += float32(utf8.RuneCountInString(piece.Text)) * codeCharWidth()
	}
}
