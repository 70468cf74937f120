package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Button is Fyne's button, but Enter presses it too, it keeps the keyboard when pressed, and it shows when it has it.
type Button struct {
	widget.Button
	focused bool
}

// NewButton returns a button with a label, an icon or both.
func NewButton(label string, icon fyne.Resource, tapped func()) *Button {
	b := &Button{}
	b.Text, b.Icon, b.OnTapped = label, icon, Guarded(tapped)
	b.ExtendBaseWidget(b)
	return b
}

// Tool returns a flat button.
func Tool(label string, icon fyne.Resource, tapped func()) *Button {
	b := NewButton(label, icon, tapped)
	b.Importance = widget.LowImportance
	return b
}

// Primary returns the button for what the user most likely came to do.
func Primary(label string, icon fyne.Resource, tapped func()) *Button {
	b := NewButton(label, icon, tapped)
	b.Importance = widget.HighImportance
	return b
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	r := ringed(b.Button.CreateRenderer(), &b.focused)
	r.strong = b.Importance == widget.HighImportance
	return r
}

// SetEnabled enables or disables the button.
func (b *Button) SetEnabled(on bool) {
	if on {
		b.Enable()
	} else {
		yieldFocus(b)
		b.Disable()
	}
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { b.focused = true; b.Refresh() }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { b.focused = false; b.Refresh() }

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(e *fyne.KeyEvent) {
	if !SharedKey(b, e) && presses(e) && !b.Disabled() {
		b.OnTapped()
	}
}

// PointerTool is a flat button inside a region that has a key for the same thing. Tab passes it over, since Fyne
// would come to it after the region in both directions.
type PointerTool struct {
	widget.Button
	// FocusGained hides the button's method of that name, so that this is no fyne.Focusable.
	FocusGained struct{}
}

// NewPointerTool returns a tool with a label, an icon or both.
func NewPointerTool(label string, icon fyne.Resource, tapped func()) *PointerTool {
	b := &PointerTool{}
	b.Text, b.Icon, b.OnTapped, b.Importance = label, icon, Guarded(tapped), widget.LowImportance
	b.ExtendBaseWidget(b)
	return b
}
