package figures

import (
	"context"
	"math"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// Medium is what a figure is drawn for. The screen is short of room, and makes up for it with tips and fold handles.
// An export has all the room it wants, and neither.
type Medium uint8

// The media.
const (
	Screen Medium = iota
	Export
)

// Draw returns a figure for the Screen, which is drawn again when it is exported. That happens later and on another
// goroutine, so draw must hold a copy of whatever its caller goes on changing, such as a map of folds.
func Draw(draw func(Medium) *diagram.Scene) *diagram.Scene {
	scene := draw(Screen)
	scene.ForExport = func(context.Context) (*diagram.Scene, error) { return draw(Export), nil }
	return scene
}

// DrawContext is Draw for a figure whose layout is slow and can fail. A caller that has no screen asks the Export
// medium, and so pays for one layout.
func (m Medium) DrawContext(ctx context.Context, draw func(context.Context, Medium) (*diagram.Scene, error)) (*diagram.Scene, error) {
	scene, err := draw(ctx, m)
	if err == nil && m == Screen {
		scene.ForExport = func(ctx context.Context) (*diagram.Scene, error) { return draw(ctx, Export) }
	}
	return scene, err
}

// Limit returns how many characters a text may take that has room for so many on the screen.
func (m Medium) Limit(onScreen int) int {
	if m == Export {
		return math.MaxInt32
	}
	return onScreen
}

// Shorten is diagram.Shorten on the screen, and leaves an export's text whole.
func (m Medium) Shorten(text string, limit int) string { return diagram.Shorten(text, m.Limit(limit)) }

// Fit is words.Fit on the screen, and leaves an export's name whole.
func (m Medium) Fit(name string, limit int) string { return words.Fit(name, m.Limit(limit)) }

// Folded says how many things a folded box hides: " +12" by its handle, or " · 12 more calls" where it has none.
func (m Medium) Folded(n int, noun string) diagram.Span {
	if m == Export {
		return diagram.Span{Text: " · " + words.Count(n, "more "+noun)}
	}
	return diagram.Span{Text: " +" + words.Number(n), Tone: diagram.Accent, Bold: true}
}
