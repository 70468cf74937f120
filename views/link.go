package views

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// Link leads elsewhere, from an inspector and from a context menu alike.
type Link struct {
	Label  string
	Follow func()
}

// LinkTo returns a link to a subject in a view.
func LinkTo(host Host, label string, view View, subject any) Link {
	return Link{label, func() { host.Go(Place{View: view, Subject: subject}) }}
}

// LinkBlocks returns an inspector's section of links.
func LinkBlocks(links ...Link) []widgets.Block {
	if len(links) == 0 {
		return nil
	}
	blocks := []widgets.Block{widgets.Heading("Go to")}
	for _, link := range links {
		blocks = append(blocks, widgets.Link(link.Label, link.Follow))
	}
	return blocks
}

// LinkItems returns links as the items of a menu.
func LinkItems(links ...Link) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, link := range links {
		items = append(items, fyne.NewMenuItem(link.Label, link.Follow))
	}
	return items
}

// MethodBlocks heads an inspector with a method's short and whole name.
func MethodBlocks(m *jvm.Method) []widgets.Block {
	if m == nil {
		return widgets.Named(words.ShortName(m), "")
	}
	return widgets.Named(m.Short(), m.String()+m.Descriptor)
}
