package diagram

import (
	"image"
	"math"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/hotlens/hotlens/assets"
)

const (
	// glyphPhases is the number of places within a pixel where a glyph can start, which keeps spacing even.
	glyphPhases = 4
	// glyphBudget bounds a cache, in bytes.
	glyphBudget = 8 << 20
)

var fonts = sync.OnceValue(func() map[bool]*opentype.Font {
	parsed := map[bool]*opentype.Font{}
	for bold, data := range map[bool][]byte{false: assets.MonoFont, true: assets.MonoBoldFont} {
		font, err := opentype.Parse(data)
		if err != nil {
			panic("diagram: the built-in font is damaged: " + err.Error())
		}
		parsed[bold] = font
	}
	return parsed
})

// glyphKey has no padding, so that it hashes as one word.
type glyphKey struct {
	char     rune
	quarters uint16 // the font size in quarter pixels
	phase    uint8
	bold     bool
}

// glyphCache holds masks, placed relative to the start of the baseline. It starts afresh when it is full.
type glyphCache struct {
	masks map[glyphKey]*image.Alpha
	bytes int
}

func (c *glyphCache) mask(key glyphKey) *image.Alpha {
	if mask, ok := c.masks[key]; ok {
		return mask
	}
	if c.masks == nil || c.bytes > glyphBudget {
		*c = glyphCache{masks: map[glyphKey]*image.Alpha{}}
	}
	const overhead = 96
	mask := rasterize(key)
	c.masks[key] = mask
	c.bytes += len(mask.Pix) + overhead
	return mask
}

func rasterize(key glyphKey) *image.Alpha {
	font, char := fonts()[key.bold], printable(key.char)
	if index, err := font.GlyphIndex(nil, char); err != nil || index == 0 {
		char = utf8.RuneError
	}
	face, err := opentype.NewFace(font, &opentype.FaceOptions{Size: float64(key.quarters) / 4, DPI: 72})
	if err != nil {
		return &image.Alpha{}
	}
	area, drawn, _, _, _ := face.Glyph(fixed.Point26_6{X: fixed.Int26_6(key.phase) * 64 / glyphPhases}, char)
	mask := image.NewAlpha(area)
	if alpha, ok := drawn.(*image.Alpha); ok {
		for i, a := range alpha.Pix[:len(mask.Pix)] {
			// Unhinted stems fall between pixels and look pale unless partial coverage is darkened.
			mask.Pix[i] = uint8(255*math.Pow(float64(a)/255, 0.8) + 0.5)
		}
	}
	return mask
}

// stamp draws the mask at a point, within a clip that lies inside the surface.
func (s *surface) stamp(mask *image.Alpha, at image.Point, clip image.Rectangle, c pixel) {
	area, paint := mask.Rect.Add(at).Intersect(clip), c.spread()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := s.pix[y*s.stride+area.Min.X*4:]
		for i, a := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if a != 0 {
				blend(row, i*4, paint, uint32(a)+uint32(a>>7))
			}
		}
	}
}
