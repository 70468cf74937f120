// Package assets holds the icon, the fonts and the built-in sample.
package assets

import (
	"github.com/go-fonts/dejavu/dejavusansmono"
	"github.com/go-fonts/dejavu/dejavusansmonobold"
)

// MonoFont and MonoBoldFont are DejaVu Sans Mono, as TrueType: the font of diagrams and of code in the window.
var (
	MonoFont     = dejavusansmono.TTF
	MonoBoldFont = dejavusansmonobold.TTF
)
