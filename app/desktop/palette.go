package desktop

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// hit is one line of the palette.
type hit struct {
	views.Hit
	// to is where it leads, unless it is a command.
	to      report.Place
	command func()
}

// palette searches all that is loaded, and the menus.
type palette struct {
	shell  *shell
	entry  *widgets.Search
	table  *widgets.Table[*hit]
	popUp  *widget.PopUp
	cancel context.CancelFunc
	// searching is set while the rows are those of an earlier text, and enterPending if the user pressed Enter meanwhile.
	searching, enterPending bool
}

func (s *shell) showPalette() { newPalette(s).show() }

func newPalette(s *shell) *palette {
	p := &palette{shell: s, cancel: func() {}}
	p.table = widgets.NewTable(
		widgets.TextColumn("found", 30, 1, func(h *hit) widgets.Cell { return widgets.Cell{Text: h.Label} }).Unsorted(),
		widgets.TextColumn("what", 34, 0, func(h *hit) widgets.Cell { return widgets.Cell{Text: h.Kind, Tone: diagram.Routine} }).Unsorted(),
	)
	p.table.Empty = "Nothing matches."
	p.table.OnActivate, p.table.OneClick = p.choose, true
	p.entry = widgets.NewSearch("A method, class, phase, node, #id or command; * for any text", func() { p.search(p.entry.Text) })
	p.entry.OnStep = p.table.Step
	p.entry.OnEnter = p.enter
	p.popUp = widget.NewPopUp(widgets.Framed(widgets.Border(container.NewPadded(p.entry), nil, nil, nil, p.table)), s.window.Canvas())
	p.search("")
	return p
}

func (p *palette) show() {
	room := p.shell.window.Canvas().Size()
	size := fyne.NewSize(820, 440).Min(room)
	p.popUp.Resize(size)
	p.popUp.ShowAtPosition(fyne.NewPos((room.Width-size.Width)/2, 56))
	p.shell.pushModal(p.close, p.entry)
}

func (p *palette) close() {
	p.cancel()
	p.popUp.Hide()
}

func (p *palette) search(text string) {
	s := p.shell
	hits := append(commandHits(s.window.MainMenu(), jvm.NewPattern(text)), s.searchShown(text)...)
	ws, first := s.workspace, s.run.Index
	p.searching, p.enterPending = true, false
	p.cancel()
	p.cancel = s.tasks.start("", func(ctx context.Context, _ func(float64)) (func(), error) {
		found := searchRuns(ctx, ws, first, text)
		return func() {
			p.table.SetRows(slices.Concat(found, hits))
			p.table.SelectedOrFirst()
			if p.searching = false; p.enterPending {
				p.enter()
			}
		}, nil
	}, nil)
}

func commandHits(menus *fyne.MainMenu, pattern jvm.Pattern) []*hit {
	var hits []*hit
	var visit func(path string, items []*fyne.MenuItem)
	visit = func(path string, items []*fyne.MenuItem) {
		for _, item := range items {
			switch {
			case item.ChildMenu != nil:
				visit(path+" › "+item.Label, item.ChildMenu.Items)
			case item.Action != nil && !item.Disabled && pattern.Match(commandName(item)):
				hits = append(hits, &hit{Hit: views.Hit{Label: commandName(item), Kind: "command: " + path}, command: item.Action})
			}
		}
	}
	for _, menu := range menus.Items {
		visit(menu.Label, menu.Items)
	}
	return hits
}

func (p *palette) enter() {
	if p.searching {
		p.enterPending = true
	} else if h, ok := p.table.Selected(); ok {
		p.choose(h)
	}
}

func (p *palette) choose(h *hit) {
	p.close()
	if h.command != nil {
		h.command()
	} else {
		p.shell.visit(h.to)
	}
}
