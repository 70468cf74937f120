package desktop

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/widgets"
)

// chooser picks a file or a folder. Unlike Fyne's dialog, it takes a typed or pasted path and works without a mouse.
type chooser struct {
	dialog      *dialog.CustomDialog
	tasks       *tasks
	path        *widgets.Search
	table       *widgets.Table[*folderEntry]
	foldersOnly bool
	chosen      func(path string)

	// folder is the one that the typed path lies in, and name the rest of that path.
	folder, name string
	entries      []*folderEntry
	// reading is set until the folder's entries have come, and awaited if the user pressed Enter meanwhile.
	reading, awaited bool
	cancel           context.CancelFunc
}

func (s *shell) showOpen() { s.showChooser("Open", s.recentFolder(), false, s.openPath) }

func (s *shell) showOpenFolder() { s.showChooser("Open Folder", s.recentFolder(), true, s.openPath) }

func (s *shell) openPath(path string) { s.openPaths([]string{path}) }

func (s *shell) recentFolder() string {
	if recent := s.prefs.Recent; len(recent) > 0 {
		return filepath.Dir(recent[0])
	}
	return ""
}

// folderField returns an entry with a button that fills it with a chosen folder.
func (s *shell) folderField(e *widgets.Entry) fyne.CanvasObject {
	browse := widgets.Tool("", theme.FolderOpenIcon(), func() { s.showChooser("Choose a Folder", e.Text, true, e.SetText) })
	return widgets.Border(nil, nil, nil, browse, e)
}

func (s *shell) showChooser(title, folder string, foldersOnly bool, chosen func(string)) {
	c := &chooser{tasks: s.tasks, table: newFolderTable(), foldersOnly: foldersOnly, chosen: chosen, cancel: func() {}}
	c.path = widgets.NewSearch("Type or paste a path", c.typed)
	c.path.OnStep, c.path.OnEnter, c.table.OnActivate = c.table.Step, c.enter, c.activate
	places := widgets.NewMenuChip("Places", func() (items []*fyne.MenuItem) {
		for _, place := range places(s.prefs.Recent) {
			items = append(items, fyne.NewMenuItem(diagram.Shorten(place, 70), func() { c.turnTo(place) }))
		}
		return items
	})
	buttons := []fyne.CanvasObject{widgets.NewButton("Cancel", nil, s.closeModal)}
	if foldersOnly {
		buttons = append(buttons, widgets.Primary("Choose", nil, c.chooseFolder))
	} else {
		buttons = append(buttons, widgets.NewButton("Open whole folder", nil, c.chooseFolder), widgets.Primary("Open", nil, c.enter))
	}
	c.dialog = s.newDialog(title, widgets.Border(widgets.Border(nil, nil, container.NewCenter(places), nil, c.path), nil, nil, nil, c.table), buttons...)
	c.dialog.SetOnClosed(func() { c.cancel() })
	s.showDialog(c.dialog, fyne.NewSize(820, 560), c.path)
	c.turnTo(nearestFolder(cmp.Or(folder, startFolder())))
}

func newFolderTable() *widgets.Table[*folderEntry] {
	type row = *folderEntry
	type column = widgets.Column[row]
	return widgets.NewTable(
		widgets.TextColumn("name", 30, 1, func(e row) widgets.Cell {
			if e.isFolder {
				return widgets.Cell{Text: e.name + string(filepath.Separator), Tone: diagram.Accent}
			}
			return widgets.Cell{Text: e.name}
		}),
		column{Title: "size", Chars: 9, Numeric: true, Compare: func(a, b row) int { return cmp.Compare(a.size, b.size) }, Cell: func(e row) widgets.Cell {
			if e.isFolder {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: figures.Bytes(e.size), Tone: diagram.Routine}
		}},
		column{Title: "modified", Chars: 17, Numeric: true, Compare: func(a, b row) int { return a.modified.Compare(b.modified) }, Cell: func(e row) widgets.Cell {
			if e.modified.IsZero() {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: e.modified.Format("2006-01-02 15:04"), Tone: diagram.Routine}
		}},
	)
}

func (c *chooser) turnTo(folder string) {
	const separator = string(filepath.Separator)
	c.path.SetText(strings.TrimSuffix(folder, separator) + separator)
	c.path.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
}

func (c *chooser) typed(text string) {
	folder, name := splitTyped(text)
	c.name, c.awaited = name, false
	if folder != c.folder {
		c.read(folder)
	}
	c.narrow()
}

func (c *chooser) read(folder string) {
	c.folder, c.entries, c.reading, c.table.Empty = folder, nil, true, ""
	c.cancel()
	c.cancel = c.tasks.start("Reading "+folder, func(ctx context.Context, _ func(float64)) (func(), error) {
		entries, err := readFolder(ctx, folder)
		return func() {
			c.entries, c.reading, c.table.Empty = entries, false, "No name here matches."
			if err != nil {
				c.table.Empty = err.Error()
			}
			if c.narrow(); c.awaited {
				c.enter()
			}
		}, nil
	}, nil)
}

// narrow lists the entries that hold the typed name, and selects the one that fits it best.
func (c *chooser) narrow() {
	wanted := strings.ToLower(c.name)
	c.table.SetRows(slices.DeleteFunc(slices.Clone(c.entries), func(e *folderEntry) bool {
		hidden := strings.HasPrefix(e.name, ".") && e.name != ".." && !strings.HasPrefix(wanted, ".")
		return hidden || c.foldersOnly && !e.isFolder || !strings.Contains(strings.ToLower(e.name), wanted)
	}))
	for _, fits := range []func(*folderEntry) bool{
		func(e *folderEntry) bool { return e.name == c.name },
		func(e *folderEntry) bool { return wanted != "" && strings.HasPrefix(strings.ToLower(e.name), wanted) },
		func(*folderEntry) bool { return wanted != "" },
	} {
		if _, ok := c.table.Select(fits); ok {
			return
		}
	}
}

func (c *chooser) enter() {
	c.awaited = c.reading
	if e, ok := c.table.Selected(); ok {
		c.activate(e)
	} else if c.foldersOnly {
		c.chooseFolder()
	}
}

func (c *chooser) activate(e *folderEntry) {
	if path := filepath.Join(c.folder, e.name); e.isFolder {
		c.turnTo(path)
	} else {
		c.choose(path)
	}
}

// chooseFolder chooses the selected folder, or else the one on show.
func (c *chooser) chooseFolder() {
	if e, ok := c.table.Selected(); ok && e.isFolder && e.name != ".." {
		c.choose(filepath.Join(c.folder, e.name))
	} else if len(c.table.Rows()) > 0 {
		c.choose(c.folder)
	}
}

func (c *chooser) choose(path string) {
	c.dialog.Hide()
	c.chosen(path)
}
