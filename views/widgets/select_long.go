package widgets

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// maxFlatOptions is the most options in one list. Fyne makes a widget of each, also in a submenu that is
// closed, so of more the user picks a group first.
const maxFlatOptions = 200

// Tapped drops the list down.
func (s *Select) Tapped(e *fyne.PointEvent) {
	if len(s.Options) <= maxFlatOptions || s.Disabled() {
		s.Select.Tapped(e)
		return
	}
	Focus(s)
	s.dropDown(s.optionGroups())
}

func (s *Select) dropDown(items []*MenuItem) { PopUpMenu(s, fyne.NewPos(0, s.Size().Height), items) }

// optionGroups returns about as many groups as each has options. Picking one drops its options down.
func (s *Select) optionGroups() (groups []*MenuItem) {
	for options := range slices.Chunk(s.Options, int(math.Sqrt(float64(len(s.Options))))+1) {
		var items []*MenuItem
		for _, option := range options {
			items = append(items, Tick(option, option == s.Selected, func() { s.SetSelected(option) }))
		}
		label := diagram.Shorten(options[0], 30) + " to " + diagram.Shorten(options[len(options)-1], 30)
		groups = append(groups, Tick(label, slices.Contains(options, s.Selected), func() { s.dropDown(items) }))
	}
	return groups
}
