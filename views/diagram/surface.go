package diagram

import (
	"encoding/binary"
	"image"
	"image/color"
)

// surface is an opaque image that is drawn on in its own pixels, counted from its top left corner.
type surface struct {
	pix          []byte
	stride, w, h int
	top, bottom  int // the rows that may be drawn on
}

func newSurface(img *image.RGBA) surface {
	return surface{img.Pix, img.Stride, img.Rect.Dx(), img.Rect.Dy(), 0, img.Rect.Dy()}
}

// rows returns the surface confined to a band. Its coordinates stay, so that bands meet without a seam.
func (s *surface) rows(top, bottom int) surface {
	return surface{s.pix, s.stride, s.w, s.h, top, min(bottom, s.h)}
}

// pixel is a colour as its four bytes lie in an image.
type pixel uint32

// opaque is full coverage. A power of two lets blending shift instead of divide.
const opaque = 256

func pack(c color.RGBA) pixel {
	return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | pixel(c.A)<<24
}

// coverage turns a fraction, which may lie outside 0 to 1, into an alpha.
func coverage(fraction float32) uint32 { return uint32(min(max(int(fraction*opaque), 0), opaque)) }

// channels is a colour with 16 bits for each channel, so that all four share one multiplication.
type channels uint64

const lanes = 0x00ff00ff00ff00ff

func (c pixel) spread() channels { return (channels(c) | channels(c)<<24) & lanes }

// blend mixes the colour into the pixel at a byte offset.
func blend(pix []byte, offset int, c channels, alpha uint32) {
	dst := pix[offset : offset+4 : offset+4]
	under := pixel(binary.LittleEndian.Uint32(dst)).spread()
	under = (under + (c-under)*channels(alpha)>>8) & lanes
	binary.LittleEndian.PutUint32(dst, uint32(under|under>>24))
}

func (s *surface) bounds() image.Rectangle { return image.Rect(0, s.top, s.w, s.bottom) }

func (s *surface) dot(x, y int, c pixel, alpha uint32) {
	if alpha > 0 && uint(x) < uint(s.w) && y >= s.top && y < s.bottom {
		blend(s.pix, y*s.stride+x*4, c.spread(), alpha)
	}
}

// span blends the colour into the row from x0 up to x1.
func (s *surface) span(x0, x1, y int, c pixel, alpha uint32) {
	x0, x1 = max(x0, 0), min(x1, s.w)
	if x0 >= x1 || y < s.top || y >= s.bottom || alpha == 0 {
		return
	}
	row := s.pix[y*s.stride+x0*4 : y*s.stride+x1*4]
	if alpha < opaque {
		for i, paint := 0, c.spread(); i < len(row); i += 4 {
			blend(row, i, paint, alpha)
		}
		return
	}
	for pair := uint64(c)<<32 | uint64(c); len(row) >= 16; row = row[16:] {
		binary.LittleEndian.PutUint64(row, pair)
		binary.LittleEndian.PutUint64(row[8:], pair)
	}
	for ; len(row) >= 4; row = row[4:] {
		binary.LittleEndian.PutUint32(row, uint32(c))
	}
}

func (s *surface) fill(r image.Rectangle, c pixel, alpha uint32) {
	r = r.Intersect(s.bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if at := y*s.stride + r.Min.X*4; alpha == opaque && y > r.Min.Y {
			copy(s.pix[at:at+r.Dx()*4], s.pix[r.Min.Y*s.stride+r.Min.X*4:])
		} else {
			s.span(r.Min.X, r.Max.X, y, c, alpha)
		}
	}
}

// snap returns the whole pixels nearest to r, and at least one.
func snap(r Rect) image.Rectangle {
	x, y := round(r.X), round(r.Y)
	return image.Rectangle{image.Pt(x, y), image.Pt(max(x+1, round(r.Right())), max(y+1, round(r.Bottom())))}
}

func unsnap(r image.Rectangle) Rect {
	return Rect{float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy())}
}

// shape draws a shape with an outline of the width inside it. Only the corners are worked out pixel by pixel, from
// their distance to the border, and each serves both ends of its row.
func (s *surface) shape(shape Shape, r image.Rectangle, corner Size, c colors, width int) {
	fill, outline := pack(c.fill), pack(c.outline)
	if outline == 0 {
		width = 0
	}
	band := func(x0, x1, y int, depth float32) {
		outer, inner := coverage(depth+0.5), coverage(depth+0.5-float32(width))
		if fill == 0 {
			s.span(x0, x1, y, outline, outer-inner)
			return
		}
		if inner < outer {
			s.span(x0, x1, y, outline, outer)
		}
		s.span(x0, x1, y, fill, inner)
	}
	diagonal := length(corner.W, corner.H)
	for y := max(r.Min.Y, s.top); y < min(r.Max.Y, s.bottom); y++ {
		down := float32(min(y-r.Min.Y, r.Max.Y-1-y)) + 0.5
		left, right := r.Min.X, r.Max.X
		for ; left < right; left, right = left+1, right-1 {
			across := float32(left-r.Min.X) + 0.5
			depth := min(across, down)
			switch dx, dy := corner.W-across, corner.H-down; {
			case shape.hasCutCorners() && diagonal > 0:
				depth = min(depth, (across*corner.H-dy*corner.W)/diagonal)
			case dx > 0 && dy > 0:
				depth = corner.W - length(dx, dy)
			}
			if depth >= down || depth >= float32(width)+0.5 {
				break
			}
			if depth > -0.5 {
				band(left, left+1, y, depth)
				band(max(left+1, right-1), right, y, depth)
			}
		}
		band(left, right, y, down)
	}
}

// triangle fills three points that turn anticlockwise.
func (s *surface) triangle(t [3]Point, c pixel) {
	var normals [3]Point
	for i, a := range t {
		b := t[(i+1)%3]
		side := a.distance(b)
		normals[i] = Point{(b.Y - a.Y) / side, (a.X - b.X) / side}
	}
	area := snap(hull(t[:]).Grow(0.5)).Intersect(s.bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			inside := func(side int) uint32 {
				return coverage((float32(x)+0.5-t[side].X)*normals[side].X + (float32(y)+0.5-t[side].Y)*normals[side].Y + 0.5)
			}
			s.dot(x, y, c, min(inside(0), inside(1), inside(2)))
		}
	}
}

// Clear fills the image with the background.
func (p *Palette) Clear(img *image.RGBA) {
	s := newSurface(img)
	s.fill(s.bounds(), pack(p.Background), opaque)
}
