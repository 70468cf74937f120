package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

var exportFormats = []string{"PNG", "SVG"}

// showExport asks where to save the current diagram. Fyne's own save dialog would empty an existing file before
// there is anything to put in it.
func (s *shell) showExport() {
	scene := s.current.Scene()
	if scene == nil || s.window.Canvas().Overlays().Top() != nil {
		s.status.say("There is no diagram here to export.")
		return
	}
	name, folder := widget.NewEntry(), widget.NewEntry()
	name.SetText(fileName(scene.Title))
	folder.SetText(s.prefs.ExportFolder)
	format, colours := radio(s.prefs.ExportFormat, exportFormats...), radio("Light", "Light", "Dark")
	if widgets.Palette() == diagram.Dark {
		colours.SetSelected("Dark")
	}
	browse := widgets.Tool("", theme.FolderOpenIcon(), func() { s.chooseFolder(folder.Text, folder.SetText) })
	form := dialog.NewForm("Export Diagram", "Export", "Cancel", []*widget.FormItem{
		widget.NewFormItem("Name", name),
		widget.NewFormItem("Folder", container.NewBorder(nil, nil, nil, browse, folder)),
		widget.NewFormItem("Format", format),
		widget.NewFormItem("Colours", colours),
	}, func(confirmed bool) {
		if !confirmed {
			return
		}
		s.prefs.ExportFolder, s.prefs.ExportFormat = folder.Text, format.Selected
		s.prefs.save()
		palette := diagram.Light
		if colours.Selected == "Dark" {
			palette = diagram.Dark
		}
		s.exportTo(exportPath(folder.Text, name.Text, format.Selected), scene, palette)
	}, s.window)
	name.OnSubmitted = func(string) { form.Submit() }
	form.Resize(fyne.NewSize(560, 0))
	form.Show()
	s.window.Canvas().Focus(name)
	name.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func radio(selected string, options ...string) *widget.RadioGroup {
	group := widget.NewRadioGroup(options, nil)
	group.Horizontal, group.Required, group.Selected = true, true, selected
	return group
}

// fileName makes a title safe as a file's name on any system.
func fileName(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	return string(name[:min(len(name), 80)])
}

// exportPath joins the dialog's fields. A name that ends in a format's extension picks that format.
func exportPath(folder, name, format string) string {
	if name = strings.TrimSpace(name); name == "" {
		name = "diagram"
	}
	if !slices.Contains(exportFormats, strings.ToUpper(strings.TrimPrefix(filepath.Ext(name), "."))) {
		name += "." + strings.ToLower(format)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func (s *shell) exportTo(path string, scene *diagram.Scene, palette *diagram.Palette) {
	save := func() {
		s.Background("Exporting "+filepath.Base(path), func(ctx context.Context) (func(), error) {
			notice, err := diagram.Export(ctx, path, scene, diagram.ExportOptions{Palette: palette})
			return func() {
				s.status.say("Exported " + path)
				if notice != "" {
					s.showSheet("Exported", fyne.NewSize(460, 220), widgets.Prose(notice))
				}
			}, err
		})
	}
	existing, err := os.Stat(path)
	if err != nil {
		save()
		return
	}
	for _, file := range s.workspace.Files {
		if input, err := os.Stat(file.Path); err == nil && os.SameFile(existing, input) {
			s.showError(errors.New(path + " is an open log, which is never changed"))
			return
		}
	}
	dialog.ShowConfirm("Replace the file?", fmt.Sprintf("%s already exists.", filepath.Base(path)), func(replace bool) {
		if replace {
			save()
		}
	}, s.window)
}
