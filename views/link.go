package views

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// LinkItems returns links as the items of a menu.
func LinkItems(host Host, links ...report.Link) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, link := range links {
		items = append(items, fyne.NewMenuItem(link.Label, func() { host.Go(link.To) }))
	}
	return items
}

// Follower returns what follows a sheet's links: to lines of the log in excerpt, and to all else through the host.
func Follower(host Host, excerpt *widgets.Excerpt) func(report.Place) {
	return func(to report.Place) {
		if lines, ok := to.Subject.(report.Lines); ok {
			excerpt.Set(lines...)
		} else {
			host.Go(to)
		}
	}
}
