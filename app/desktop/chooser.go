package desktop

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/views/widgets"
)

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

func (s *shell) showOpenFolder() { s.chooseFolder(s.recentFolder(), s.openPath) }

func (s *shell) openPath(path string) { s.openPaths([]string{path}) }

// folderField returns an entry with a button that fills it with a chosen folder.
func (s *shell) folderField(e *widgets.Entry) fyne.CanvasObject {
	return widgets.Border(nil, nil, nil, widgets.Tool("", theme.FolderOpenIcon(), func() { s.chooseFolder(e.Text, e.SetText) }), e)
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
	s.pushModal(chooser.Hide, nil)
}
