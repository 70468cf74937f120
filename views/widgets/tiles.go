package widgets

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// Tile is a headline figure.
type Tile struct{ Value, Label string }

// Tiles is a row of headline figures, which wraps.
func Tiles(tiles ...Tile) Block {
	var text []string
	for _, tile := range tiles {
		text = append(text, tile.Value+" "+tile.Label)
	}
	return Block{text: strings.Join(text, ", "), gap: 10, draw: func(_ Block, k *ink, at area) float32 {
		const minWidth, height, gap = 112, 58, 8
		across := max(1, min(len(tiles), int((at.width+gap)/(minWidth+gap))))
		width := min(200, (at.width+gap)/float32(across)-gap)
		for i, tile := range tiles {
			x, y := at.x+float32(i%across)*(width+gap), at.y+float32(i/across)*(height+gap)
			k.rect(x, y, width, height, 5, at.palette.Wash(diagram.Routine, 0.1))
			k.text(tile.Value, x+10, y+6, 28, face{size: 20, style: fyne.TextStyle{Bold: true}}, at.palette.Color(diagram.Plain))
			k.text(tile.Label, x+10, y+33, 18, labelFace, at.palette.Color(diagram.Routine))
		}
		return float32((len(tiles)+across-1)/across)*(height+gap) - gap
	}}
}
