package desktop

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/widgets"
)

// preferences is what the window remembers between starts. The keys are a stored format: add, and don't rename.
type preferences struct{ store fyne.Preferences }

const (
	keyAppearance   = "appearance"
	keyRecent       = "recent"
	keyWidth        = "window.width"
	keyHeight       = "window.height"
	keyExportFolder = "export.folder"
	keyExportFormat = "export.format"

	mostRecent = 8
)

func (p preferences) appearance() widgets.Appearance {
	return widgets.Appearance(p.store.StringWithFallback(keyAppearance, string(widgets.FollowSystem)))
}

func (p preferences) setAppearance(a widgets.Appearance) { p.store.SetString(keyAppearance, string(a)) }

func (p preferences) recent() []string { return p.store.StringList(keyRecent) }

func (p preferences) addRecent(path string) {
	others := slices.DeleteFunc(slices.Clone(p.recent()), func(other string) bool { return other == path })
	p.store.SetStringList(keyRecent, append([]string{path}, others[:min(len(others), mostRecent-1)]...))
}

func (p preferences) clearRecent() { p.store.SetStringList(keyRecent, nil) }

func (p preferences) windowSize() fyne.Size {
	return fyne.NewSize(float32(p.store.FloatWithFallback(keyWidth, 1440)), float32(p.store.FloatWithFallback(keyHeight, 860)))
}

func (p preferences) setWindowSize(size fyne.Size) {
	p.store.SetFloat(keyWidth, float64(size.Width))
	p.store.SetFloat(keyHeight, float64(size.Height))
}

func (p preferences) export(fallbackFolder string) (folder, format string) {
	return p.store.StringWithFallback(keyExportFolder, fallbackFolder), p.store.StringWithFallback(keyExportFormat, exportFormats[0])
}

func (p preferences) setExport(folder, format string) {
	p.store.SetString(keyExportFolder, folder)
	p.store.SetString(keyExportFormat, format)
}

// flushPreferences writes what was set as the window closed. Fyne puts off all but the first of several changes, and
// the hook with which it means to save them at exit can be dropped as its event loop ends.
func flushPreferences(app fyne.App) {
	if lifecycle, ok := app.Lifecycle().(interface{ OnStopped() func() }); ok && lifecycle.OnStopped() != nil {
		lifecycle.OnStopped()()
	}
}
