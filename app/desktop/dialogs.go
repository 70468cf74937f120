package desktop

import (
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"github.com/hotlens/hotlens/views/widgets"
)

func (s *shell) showError(err error) { dialog.ShowError(err, s.window) }

// showFault reports a panic. One in drawing comes again at every frame, so each is shown once, and after the frame.
func (s *shell) showFault(err error) {
	if message := err.Error(); message != s.lastFault {
		s.lastFault = message
		go s.tasks.dispatch(func() { s.showError(err) })
	}
	s.status.message = s.lastFault
}

func (s *shell) showOpen() {
	s.showChooser(s.recentFolder(), dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		switch {
		case err != nil:
			s.showError(err)
		case file != nil:
			_ = file.Close()
			s.openURIs([]fyne.URI{file.URI()})
		}
	}, s.window))
}

func (s *shell) showOpenFolder() {
	s.chooseFolder(s.recentFolder(), func(path string) { s.openPaths([]string{path}) })
}

func (s *shell) chooseFolder(from string, chosen func(path string)) {
	s.showChooser(from, dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		switch {
		case err != nil:
			s.showError(err)
		case folder != nil:
			chosen(filepath.FromSlash(folder.Path()))
		}
	}, s.window))
}

func (s *shell) recentFolder() string {
	if recent := s.prefs.Recent; len(recent) > 0 {
		return filepath.Dir(recent[0])
	}
	return ""
}

func (s *shell) showChooser(folder string, chooser *dialog.FileDialog) {
	if folder != "" {
		if location, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
			chooser.SetLocation(location)
		}
	}
	chooser.SetView(dialog.ListView)
	chooser.Show()
	chooser.Resize(fyne.NewSize(820, 560).Min(s.window.Canvas().Size()))
}

func (s *shell) showSheet(title string, size fyne.Size, blocks ...widgets.Block) {
	sheet := dialog.NewCustom(title, "Close", widgets.NewSheet(blocks...), s.window)
	sheet.Resize(size.Min(s.window.Canvas().Size()))
	sheet.Show()
}

func (s *shell) showAbout() {
	s.showSheet("About", fyne.NewSize(460, 260),
		widgets.Headline(appName+" "+s.app.Metadata().Version),
		widgets.Prose("Interactive diagrams from HotSpot JVM logs. It never changes a log and never reaches out to the network."),
		widgets.Prose("Built with Fyne, Graphviz and the DejaVu fonts."),
	)
}

// commandKey returns a shortcut as this platform writes it.
func commandKey(key string) string {
	if runtime.GOOS == "darwin" {
		return "Cmd+" + key
	}
	return "Ctrl+" + key
}

func (s *shell) showKeys() {
	s.showSheet("Keys and Mouse", fyne.NewSize(560, 640),
		widgets.Heading("Anywhere"),
		widgets.Field(commandKey("O"), "open a file; with Shift, a folder"),
		widgets.Field(commandKey("V"), "read the log text on the clipboard"),
		widgets.Field(commandKey("E"), "export the diagram"),
		widgets.Field(commandKey("K"), "search all that is open, and the menus"),
		widgets.Field(commandKey("R"), "record a program"),
		widgets.Field(commandKey("T"), "follow the open files as they grow"),
		widgets.Field(commandKey("F"), "go to the view's filter"),
		widgets.Field(commandKey("1, 2, …"), "switch views"),
		widgets.Field(commandKey("[ and ]"), "back and forward"),
		widgets.Field(commandKey("W"), "close all files"),
		widgets.Field(commandKey("Q"), "quit"),
		widgets.Field("Tab", "next control"),
		widgets.Heading("In a diagram"),
		widgets.Field("Drag, wheel", "pan, and zoom at the pointer"),
		widgets.Field("Arrows", "walk from box to box"),
		widgets.Field("Double-click, Enter", "expand or follow"),
		widgets.Field("Space", "fold or unfold"),
		widgets.Field("F, +, –, 0", "fit, zoom in, zoom out, 100%"),
		widgets.Field("Right-click", "copy, or show elsewhere"),
		widgets.Heading("On the timeline"),
		widgets.Field("Wheel", "zoom time; over the names, scroll"),
		widgets.Field("Drag, Z", "select a time range, and zoom to it"),
		widgets.Field("Arrows, Enter", "walk, and open a method's story"),
		widgets.Heading("In a filter, or an inspector"),
		widgets.Field("Up, Down, Enter", "step through the rows, hits or links"),
		widgets.Field("Escape", "clear the filter"),
		widgets.Heading("In a table"),
		widgets.Field("Click a title", "sort"),
		widgets.Field("Left, Right", "fold or unfold"),
		widgets.Field(commandKey("C"), "copy the row"),
		widgets.Field("Right-click", "copy a cell or the table"),
	)
}
