package diagram

import (
	"context"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// The limits of an exported PNG, beyond which many viewers fail.
const (
	MaxPNGSide   = 16384
	MaxPNGPixels = 40_000_000
)

// Export writes the whole Scene, with its title, legend and notes, as PNG or SVG by the path's extension, or its boxes and
// edges as DOT. The notice is for the user, and is empty unless the picture had to be scaled down.
// A failure leaves the path as it was.
func Export(ctx context.Context, path string, s *Scene, palette *Palette) (notice string, err error) {
	if s, err = s.Exported(ctx); err != nil {
		return "", err
	}
	page := newPage(s)
	var write func(io.Writer) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		write = func(w io.Writer) error {
			if _, err := io.WriteString(w, xml.Header); err != nil {
				return err
			}
			return page.writeSVG(w, palette)
		}
	case ".png":
		scale, pixels := page.pngSize()
		if scale < 1 {
			notice = fmt.Sprintf("The picture is %.0f×%.0f, and a PNG is limited to %d pixels a side and %d million in all, "+
				"so it was scaled to %.3g%% (%d×%d). Export as SVG to keep every detail.",
				page.size.W, page.size.H, MaxPNGSide, MaxPNGPixels/1_000_000, scale*100, pixels.X, pixels.Y)
		}
		// Painting can't be cancelled, so it is done before there is a temporary file to leave behind.
		img := page.paint(palette)
		write = func(w io.Writer) error { return png.Encode(w, img) }
	case ".dot":
		write = func(w io.Writer) error { return writeDOT(w, s, palette) }
	default:
		return "", fmt.Errorf("cannot export to %s: the name must end in .png or .svg (or .dot, for Graphviz)", path)
	}
	if err := WriteFile(path, func(w io.Writer) error { return write(cancellable{ctx, w}) }); err != nil {
		return "", err
	}
	return notice, nil
}

// WriteSVG writes what Export does as one svg element, for an HTML page. It has no ids, style sheet or fonts, so a page
// can hold many, and it has a viewBox, so that "max-width: 100%; height: auto" scales it.
func WriteSVG(ctx context.Context, w io.Writer, s *Scene) error {
	s, err := s.Exported(ctx)
	if err != nil {
		return err
	}
	return newPage(s).writeSVG(cancellable{ctx, w}, Light)
}

// Exported returns the Scene as an export shows it: drawn by ForExport, and without fold handles.
func (s *Scene) Exported(ctx context.Context) (*Scene, error) {
	whole := s
	if s.ForExport != nil {
		var err error
		if whole, err = s.ForExport(ctx); err != nil {
			return nil, err
		}
	}
	whole = whole.WithNotes(s.Notes)
	whole.ForExport, whole.Boxes = nil, slices.Clone(whole.Boxes)
	for i := range whole.Boxes {
		whole.Boxes[i].Fold = NoFold
	}
	return whole, nil
}

// pngSize returns the pixels a unit takes, which is 2 where the limits allow it, and the size of the image.
func (p page) pngSize() (scale float32, pixels image.Point) {
	w, h := float64(p.size.W), float64(p.size.H)
	s := min(2, MaxPNGSide/max(w, h), math.Sqrt(MaxPNGPixels/(w*h)))
	return float32(s), image.Pt(max(1, int(w*s)), max(1, int(h*s)))
}

func (p page) paint(palette *Palette) image.Image {
	scale, pixels := p.pngSize()
	img := image.NewRGBA(image.Rectangle{Max: pixels})
	palette.Clear(img)
	var painter Painter
	for _, layer := range p.layers {
		painter.Paint(img, layer.scene, Frame{Viewport: layer.view, Scale: scale, Palette: palette})
	}
	return img
}

// cancellable is a writer that fails once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}
