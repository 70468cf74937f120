package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// scrollByKey scrolls as the arrow and page keys ask, and passes over other keys.
func scrollByKey(scroll *container.Scroll, key fyne.KeyName) {
	const line = 3 * excerptLineHeight
	room, all := scroll.Size(), scroll.Content.MinSize()
	page := max(excerptLineHeight, room.Height-excerptLineHeight)
	by := map[fyne.KeyName]fyne.Delta{
		fyne.KeyUp: {DY: -min(line, page)}, fyne.KeyDown: {DY: min(line, page)},
		fyne.KeyLeft: {DX: -room.Width / 4}, fyne.KeyRight: {DX: room.Width / 4},
		fyne.KeyPageUp: {DY: -page}, fyne.KeyPageDown: {DY: page},
		fyne.KeyHome: {DY: -all.Height}, fyne.KeyEnd: {DY: all.Height},
	}[key]
	to := scroll.Offset.Add(by)
	scroll.ScrollToOffset(fyne.NewPos(max(0, min(to.X, all.Width-room.Width)), max(0, min(to.Y, all.Height-room.Height))))
}
