// Package widgets holds the Fyne parts that all views share: the controls, the table, the sheet of text that
// inspectors are made of, and the log excerpt. It is part of the Hotlens program, not of its public interface.
package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views/diagram"
)

// Appearance is the user's choice of theme.
type Appearance string

// The appearances.
const (
	FollowSystem Appearance = "system"
	LightTheme   Appearance = "light"
	DarkTheme    Appearance = "dark"
)

// Theme is Fyne's theme made denser, in the colours of the diagrams.
type Theme struct{ Appearance Appearance }

var (
	monoFont     = fyne.NewStaticResource("DejaVuSansMono.ttf", assets.MonoFont)
	monoBoldFont = fyne.NewStaticResource("DejaVuSansMono-Bold.ttf", assets.MonoBoldFont)
)

// Palette returns the diagram colours of the current theme.
func Palette() *diagram.Palette {
	if r, _, _, _ := theme.Color(theme.ColorNameBackground).RGBA(); r < 0x8000 {
		return diagram.Dark
	}
	return diagram.Light
}

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	p := diagram.Light
	if t.Appearance == DarkTheme || t.Appearance != LightTheme && variant == theme.VariantDark {
		p, variant = diagram.Dark, theme.VariantDark
	} else {
		variant = theme.VariantLight
	}
	switch name {
	case theme.ColorNameBackground, theme.ColorNameHeaderBackground:
		return p.Wash(diagram.Routine, 0.07)
	case theme.ColorNameInputBackground, theme.ColorNameForegroundOnPrimary:
		return p.Background
	case theme.ColorNameMenuBackground:
		return p.Wash(diagram.Routine, 0.14) // it has no border to set it off
	case theme.ColorNameOverlayBackground:
		return p.Wash(diagram.Routine, 0.04)
	case theme.ColorNameButton:
		return p.Wash(diagram.Routine, 0.17)
	case theme.ColorNameSeparator:
		return p.Wash(diagram.Routine, 0.25)
	case theme.ColorNameInputBorder:
		return p.Wash(diagram.Routine, 0.45)
	case theme.ColorNameDisabled:
		return p.Wash(diagram.Routine, 0.6)
	case theme.ColorNameForeground:
		return p.Color(diagram.Plain)
	case theme.ColorNamePlaceHolder:
		return p.Color(diagram.Routine)
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return p.Color(diagram.Accent)
	case theme.ColorNameError:
		return p.Color(diagram.Trouble)
	case theme.ColorNameWarning:
		return p.Color(diagram.Caution)
	case theme.ColorNameSuccess:
		return p.Color(diagram.Good)
	case theme.ColorNameHover:
		return diagram.Translucent(p.Color(diagram.Routine), 0x26)
	case theme.ColorNameFocus, theme.ColorNameSelection:
		return diagram.Translucent(p.Color(diagram.Accent), 0x40)
	case theme.ColorNameScrollBar:
		return diagram.Translucent(p.Color(diagram.Routine), 0x90)
	case theme.ColorNameShadow:
		if p == diagram.Dark {
			return color.NRGBA{A: 0x70}
		}
		return diagram.Translucent(p.Color(diagram.Routine), 0x38)
	case theme.ColorNameScrollBarBackground:
		return color.Transparent
	}
	return theme.DefaultTheme().Color(name, variant)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace && style.Bold:
		return monoBoldFont
	case style.Monospace:
		return monoFont
	}
	return theme.DefaultTheme().Font(style)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return textSize
	case theme.SizeNameCaptionText:
		return captionSize
	case theme.SizeNamePadding:
		return 3
	case theme.SizeNameInnerPadding:
		return 5
	case theme.SizeNameInlineIcon:
		return 16
	case theme.SizeNameSplitThickness:
		return 5
	case theme.SizeNameModalBlurRadius:
		return 0 // slow without a GPU
	case theme.SizeNameScrollBar:
		return 10
	case theme.SizeNameScrollBarSmall:
		return 6 // a focus ring covers 2 of them
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return 4
	}
	return theme.DefaultTheme().Size(name)
}
