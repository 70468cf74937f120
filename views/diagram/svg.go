package diagram

import (
	"bufio"
	"fmt"
	"html"
	"image/color"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/lists"
)

// svgWriter writes Scenes as SVG elements. Its buffer keeps the first error.
type svgWriter struct {
	out     *bufio.Writer
	palette *Palette
}

func (p page) writeSVG(w io.Writer, palette *Palette) error {
	s := svgWriter{bufio.NewWriter(w), palette}
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" `+
		`font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="%[3]d">`+"\n",
		number(p.size.W), number(p.size.H), FontSize)
	s.rect(Rect{W: p.size.W, H: p.size.H}, 0, fillWith(palette.Background))
	for _, layer := range p.layers {
		shift := layer.view.FromScene(Point{})
		s.printf(`<g transform="translate(%v %v) scale(%.4g)">`+"\n", number(shift.X), number(shift.Y), layer.view.Zoom)
		s.boxes(layer.scene, true)
		for i := range layer.scene.Edges {
			s.edge(&layer.scene.Edges[i])
		}
		s.boxes(layer.scene, false)
		s.printf("</g>\n")
	}
	s.printf("</svg>\n")
	return s.out.Flush()
}

func (s svgWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }

func (s svgWriter) boxes(scene *Scene, backdrops bool) {
	for i := range scene.Boxes {
		if box := &scene.Boxes[i]; box.Backdrop == backdrops {
			s.box(box)
		}
	}
}

func (s svgWriter) box(box *Box) {
	s.printf("<g>")
	if box.Tip != "" {
		s.printf("<title>%s</title>", strings.Join(lists.Map(strings.Split(box.Tip, "\n"), escape), "\n"))
	}
	if box.Shape != Bare {
		s.shape(box.Shape, box.Rect, s.palette.boxColors(box), box.Stroke)
	}
	if box.Share > 0 {
		s.rect(box.shareBar(), 0, fillWith(s.palette.textColor(box, box.Tone)))
	}
	s.text(box)
	s.printf("</g>\n")
}

func (s svgWriter) shape(shape Shape, r Rect, c colors, stroke Stroke) {
	paint := fillWith(c.fill)
	if c.outline.A != 0 {
		paint += " " + strokeWith(c.outline, stroke)
		r = r.Grow(-min(stroke.width(), r.W/2, r.H/2) / 2) // an outline lies inside its box
	}
	corner := shape.corner(r, 1)
	if shape.hasCutCorners() {
		s.printf(`<polygon points="%s" %s/>`, coordinates(shape.outline(nil, r, corner)), paint)
	} else {
		s.rect(r, corner.W, paint)
	}
}

func (s svgWriter) rect(r Rect, radius float32, paint string) {
	s.printf(`<rect x="%v" y="%v" width="%v" height="%v" rx="%v" %s/>`,
		number(r.X), number(r.Y), number(r.W), number(r.H), number(radius), paint)
}

// text places every span by itself, so that a viewer's substitute font can't push the columns out of line.
func (s svgWriter) text(box *Box) {
	box.typeset(func(at Point, span Span) {
		if strings.TrimSpace(span.Text) == "" {
			return
		}
		paint := fillWith(s.palette.textColor(box, span.Tone))
		if span.Bold {
			paint += ` font-weight="bold"`
		}
		if strings.Contains(" "+strings.Map(printable, span.Text)+" ", "  ") { // spaces that a viewer would drop
			paint += ` xml:space="preserve"`
		}
		s.printf(`<text x="%v" y="%v" textLength="%v" %s>%s</text>`, number(at.X), number(at.Y),
			number(float32(utf8.RuneCountInString(span.Text))*CharWidth), paint, escape(span.Text))
	})
}

func (s svgWriter) edge(edge *Edge) {
	if len(edge.Points) < 2 || edge.Stroke == NoStroke {
		return
	}
	paint := s.palette.lineColor(edge.Tone)
	path, rest := "M"+coordinates(edge.Points[:1]), edge.Points[1:]
	if curves := len(rest) / 3 * 3; edge.Curved && curves > 0 {
		path, rest = path+"C"+coordinates(rest[:curves]), rest[curves:]
	}
	if len(rest) > 0 {
		path += "L" + coordinates(rest)
	}
	s.printf(`<path d="%s" fill="none" %s/>`+"\n", path, strokeWith(paint, edge.Stroke))
	if !edge.Arrow {
		return
	}
	if head, ok := arrowhead(flatten(nil, edge.Points, edge.Curved, Viewport{Zoom: 1}, smooth), edge.Stroke.arrowScale()); ok {
		s.printf(`<polygon points="%s" %s/>`+"\n", coordinates(head[:]), fillWith(paint))
	}
}

func fillWith(c color.RGBA) string { return `fill="` + Hex(c) + `"` }

func strokeWith(c color.RGBA, stroke Stroke) string {
	paint := fmt.Sprintf(`stroke="%s" stroke-width="%v"`, Hex(c), stroke.width())
	if on, off := stroke.dashes(); on > 0 {
		paint += fmt.Sprintf(` stroke-dasharray="%v %v"`, on, off)
	}
	return paint
}

func coordinates(points []Point) string {
	return strings.Join(lists.Map(points, func(p Point) string { return fmt.Sprintf("%v,%v", number(p.X), number(p.Y)) }), " ")
}

// number rounds to the two decimals that anyone can see.
func number(x float32) float64 { return math.Round(float64(x)*100) / 100 }

func escape(text string) string { return html.EscapeString(strings.Map(printable, text)) }
