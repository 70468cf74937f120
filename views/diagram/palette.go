package diagram

import (
	"fmt"
	"image/color"
)

// Palette gives the tones their colours in one theme. The hues follow Okabe and Ito's colour-blind-safe set,
// darkened or lightened until they can be read as text.
type Palette struct {
	Background color.RGBA
	tones      [Special + 1]color.RGBA
}

// The two themes.
var (
	Light = &Palette{Background: rgb(0xffffff), tones: [...]color.RGBA{
		Plain: rgb(0x1f2530), Routine: rgb(0x69727f), Good: rgb(0x00795a), Late: rgb(0x9a3f9c),
		Caution: rgb(0x996400), Trouble: rgb(0xc24400), Accent: rgb(0x1264c4), Special: rgb(0x0b7790),
	}}
	Dark = &Palette{Background: rgb(0x16191f), tones: [...]color.RGBA{
		Plain: rgb(0xdfe3ea), Routine: rgb(0x929baa), Good: rgb(0x3fc79a), Late: rgb(0xdb93dd),
		Caution: rgb(0xe9b949), Trouble: rgb(0xff8a52), Accent: rgb(0x62aaff), Special: rgb(0x52c6e0),
	}}
)

// Color returns a tone at full strength.
func (p *Palette) Color(tone Tone) color.RGBA { return p.tones[tone] }

// Wash returns a tone mixed into the background, from none of it at 0 to all of it at 1.
func (p *Palette) Wash(tone Tone, strength float32) color.RGBA {
	mix := func(under, over uint8) uint8 {
		return uint8(float32(under) + (float32(over)-float32(under))*strength + 0.5)
	}
	c, b := p.tones[tone], p.Background
	return color.RGBA{mix(b.R, c.R), mix(b.G, c.G), mix(b.B, c.B), 0xff}
}

// Hex returns a colour as "#1264c4".
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Translucent returns a colour that lets some of what is under it show.
func Translucent(c color.RGBA, alpha uint8) color.NRGBA {
	return color.NRGBA{c.R, c.G, c.B, alpha}
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}
