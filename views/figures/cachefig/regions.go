package cachefig

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

var regionLooks = map[string]struct {
	holds string
	style diagram.Style
}{
	"header":      {"the archive's settings", diagram.Style{Tone: diagram.Plain, Fill: diagram.Solid}},
	"rw":          {"metadata that the JVM writes to", diagram.Style{Tone: diagram.Special, Fill: diagram.Solid}},
	"ro":          {"read-only metadata", diagram.Style{Tone: diagram.Special, Fill: diagram.Hollow, Stroke: diagram.Thick}},
	"bitmap":      {"where the pointers are, for relocation", diagram.Style{Tone: diagram.Plain, Fill: diagram.Hollow}},
	"heap":        {"Java objects", diagram.Style{Tone: diagram.Routine, Fill: diagram.Solid}},
	"closed heap": {"Java objects that never change", diagram.Style{Tone: diagram.Routine, Fill: diagram.Solid}},
	"open heap":   {"Java objects that can change", diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow, Stroke: diagram.Thick}},
	"code":        {"machine code", diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow, Stroke: diagram.Dashed}},
}

// regionBar draws the regions side by side from the origin, with a caption and a key, and returns the y below them.
func regionBar(regions []aot.Region, width float32) (boxes []diagram.Box, bottom float32) {
	const height, least = 22, 2 // the least width keeps a small region visible
	var total int64
	for _, region := range regions {
		total += int64(region.Size)
	}
	if total <= 0 {
		return nil, 0
	}
	boxes = []diagram.Box{captionBox("Regions", words.Bytes(total), 0, width)}
	var key []diagram.LegendEntry
	rect := diagram.Rect{Y: captionHeight, H: height}
	for _, region := range regions {
		look, size := regionLooks[region.Name], int64(region.Size)
		look.style.Shape = diagram.Square
		rect.X, rect.W = rect.Right(), least+max(0, width-least*float32(len(regions)))*float32(size)/float32(total)
		share := words.Percent(int(size), int(total))
		box := diagram.Box{Rect: rect, Style: look.style, Centered: true,
			Tip: fmt.Sprintf("%s: %s\n%s, %s of the archive", region.Name, cmp.Or(look.holds, "a region"), words.Bytes(size), share)}
		for _, label := range []string{region.Name, region.Name + " " + share} {
			if line := diagram.Text(label, diagram.Plain); line.Len() <= columnsIn(rect.W-cellMargin) {
				box.Lines = []diagram.Line{line}
			}
		}
		boxes = append(boxes, box)
		if size*1000 >= total { // a sliver, such as the header, isn't worth a second row of the key
			key = append(key, diagram.LegendEntry{Label: region.Name + " " + words.Bytes(size), Style: look.style})
		}
	}
	legend, top := diagram.LegendScene(key, width), rect.Bottom()+2
	for _, box := range legend.Boxes {
		box.Rect.Y += top
		boxes = append(boxes, box)
	}
	return boxes, top + legend.Bounds().Bottom() + 6
}
