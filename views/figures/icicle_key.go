package figures

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// addKey numbers what has no room for a name in an export, and lists the names below it.
func (ic *Icicle) addKey(scene *diagram.Scene) {
	bottom := scene.Bounds().Bottom()
	stubs := ic.numberStubs(scene)
	boxes := ic.numberBoxes(scene, len(stubs)+1)
	x := float32(0)
	list := func(heading string, lines []diagram.Line) {
		if len(lines) > 0 {
			box := diagram.LabelAt(x, bottom+diagram.LineHeight, slices.Insert(lines, 0, diagram.Line{{Text: heading, Bold: true}})...)
			scene.Boxes, x = append(scene.Boxes, box), x+box.Rect.W
		}
	}
	list("Solid marks with no name, from left to right", stubs)
	list("Numbered boxes (a figure is that of one box, not a sum)", boxes)
}

// numberStubs returns a line for each notable stub that has no name. Those with room for their number get it.
func (ic *Icicle) numberStubs(scene *diagram.Scene) (lines []diagram.Line) {
	for _, i := range ic.Notable {
		node, slot := ic.Describe(i), cellRect(ic.Cell(i), layout.Whole, diagram.Size{W: exportWidth, H: icicleTallRow})
		if node.Stub == "" || node.stubName(slot, Export) != nil {
			continue
		}
		number := diagram.Text(strconv.Itoa(len(lines)+1), node.Tone)
		if width := number.Width(); width <= slot.W {
			label := diagram.LabelAt(slot.X, slot.Y+stubSide, number)
			label.Rect.W, label.Rect.H, label.Centered = max(width, min(slot.W, stubSide)), diagram.LineHeight, true
			scene.Add(label)
		}
		lines = append(lines, append(number, diagram.Span{Text: " " + node.Names[0]},
			diagram.Span{Text: " " + node.Detail, Tone: node.Tone}, diagram.Span{Text: " · in " + ic.Describe(ic.Parent(i)).Names[0], Tone: diagram.Routine}))
	}
	return lines
}

// numberBoxes writes numbers, from first on, in the widest boxes that have no name, and returns a line for each number.
// Boxes of one name share it. The root's children go first, or one deep stack would use the numbers up.
func (ic *Icicle) numberBoxes(scene *diagram.Scene, first int) (lines []diagram.Line) {
	const mostNames = 30
	type unnamed struct {
		box       *diagram.Box
		node, row int
	}
	var all []unnamed
	for i := range scene.Boxes {
		if box := &scene.Boxes[i]; box.Key != "" && box.Lines == nil && box.Rect.W > diagram.CharWidth {
			if node, ok := ic.Find(box.Key); ok {
				all = append(all, unnamed{box, node, min(ic.Cell(node).Row, 2)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b unnamed) int { return cmp.Or(a.row-b.row, cmp.Compare(b.box.Rect.W, a.box.Rect.W)) })
	numbers := map[string]int{}
	for _, u := range all {
		node := ic.Describe(u.node)
		if node.Stub != "" || len(node.Names) == 0 {
			continue
		}
		number, listed := numbers[node.Names[0]]
		if !listed {
			number = first + len(lines)
		}
		text := strconv.Itoa(number)
		if float32(len(text))*diagram.CharWidth+2 > u.box.Rect.W || !listed && len(lines) == mostNames {
			continue
		}
		u.box.Lines, u.box.Centered = []diagram.Line{diagram.Text(text, diagram.Plain)}, true
		if !listed {
			numbers[node.Names[0]] = number
			lines = append(lines, diagram.Line{{Text: text + " " + node.Names[0]}, {Text: " " + node.Detail, Tone: diagram.Routine}})
		}
	}
	return lines
}
