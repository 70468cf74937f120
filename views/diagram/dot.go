package diagram

import (
	"fmt"
	"image/color"
	"io"
	"strings"
)

// maxDOTLine keeps a line, once escaped, within the 16 KB that Graphviz allows for one string.
const maxDOTLine = 3000

const dotNoteWidth = 120 * CharWidth

var (
	dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	dotShapes  = [...]string{Rounded: "box", Square: "box", Pill: "box", Chamfered: "octagon", Diamond: "diamond", Bare: "plaintext"}
	dotStrokes = [...]string{Thin: "solid", Thick: "bold", Dashed: "dashed", Dotted: "dotted", NoStroke: "invis", Heavy: "bold"}
)

// writeDOT writes a node for each box that has a key or an edge, and an edge for each edge between boxes. It leaves
// the layout to whoever reads it.
func writeDOT(w io.Writer, s *Scene, palette *Palette) error {
	var out strings.Builder
	heading := []Line{Text(s.Title, Plain), Text(s.Subtitle, Plain)}
	if len(s.Notes) > 0 {
		heading = append(heading, Paragraph(Span{Text: strings.Join(s.Notes, "\n")}, Style{}, dotNoteWidth).Lines...)
	}
	fmt.Fprintf(&out, "digraph {\n  graph [label=%s, labelloc=t, bgcolor=%s, fontcolor=%s];\n",
		dotLabel(heading, true), dotColor(palette.Background), dotColor(palette.Color(Plain)))
	fmt.Fprintf(&out, "  node [fontname=monospace, fontsize=%d];\n", FontSize)
	joined := map[int]bool{}
	for _, edge := range s.Edges {
		joined[edge.From], joined[edge.To] = true, true
	}
	for i := range s.Boxes {
		if box := &s.Boxes[i]; box.Key != "" || joined[i] {
			fmt.Fprintf(&out, "  n%d [%s];\n", i, dotNode(box, palette))
		}
	}
	for _, edge := range s.Edges {
		if edge.From == NoBox || edge.To == NoBox {
			continue
		}
		head := "none"
		if edge.Arrow {
			head = "normal"
		}
		fmt.Fprintf(&out, "  n%d -> n%d [color=%s, style=%s, arrowhead=%s];\n",
			edge.From, edge.To, dotColor(palette.lineColor(edge.Tone)), dotStrokes[edge.Stroke], head)
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func dotNode(box *Box, palette *Palette) string {
	style := "filled"
	if box.Shape == Rounded || box.Shape == Pill {
		style += ",rounded"
	}
	if box.Stroke != NoStroke {
		style += "," + dotStrokes[box.Stroke]
	}
	paints := palette.boxColors(box)
	return fmt.Sprintf(`label=%s, shape=%s, style="%s", color=%s, fillcolor=%s, fontcolor=%s`, dotLabel(box.Lines, box.Centered),
		dotShapes[box.Shape], style, dotColor(paints.outline), dotColor(paints.fill), dotColor(palette.textColor(box, Plain)))
}

// dotLabel quotes lines so that Graphviz shows them as they are.
func dotLabel(lines []Line, centered bool) string {
	end := `\l`
	if centered {
		end = `\n`
	}
	quoted := make([]string, len(lines))
	for i, line := range lines {
		quoted[i] = dotEscaper.Replace(strings.Map(printable, Shorten(line.String(), maxDOTLine))) + end
	}
	return `"` + strings.Join(quoted, `" + "`) + `"`
}

func dotColor(c color.RGBA) string {
	if c.A == 0 {
		return "transparent"
	}
	return `"` + Hex(c) + `"`
}
