package desktop

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

var exportFormats = []string{"PNG", "SVG"}

// showExport asks where to save the current diagram. Fyne's own save dialog would empty an existing file before
// there is anything to put in it.
func (s *shell) showExport() {
	if pane, ok := s.current.Pane.(reporter); ok {
		s.showReportExport(pane)
		return
	}
	scene := s.current.Scene()
	if scene == nil || s.isEmpty() {
		s.status.say("There is no diagram here to export.")
		return
	}
	if scene.Notes == nil { // a comparison names its two JVMs itself
		scene = scene.WithNotes(words.JVMNotes(s.run.VM))
	}
	format, colours := widgets.NewChoice(func() {}, exportFormats...), widgets.NewChoice(func() {}, "Light", "Dark")
	palettes := []*diagram.Palette{diagram.Light, diagram.Dark}
	format.Select(max(0, slices.Index(exportFormats, s.prefs.ExportFormat)))
	colours.Select(slices.Index(palettes, widgets.Palette()))
	s.askWhereToExport("Export Diagram", scene.Title, []field{{"Format", format}, {"Colours", colours}}, func(folder, name string) {
		s.prefs.ExportFormat = exportFormats[format.Selected()]
		s.exportTo(exportPath(folder, name, s.prefs.ExportFormat), scene, palettes[colours.Selected()])
	})
}

// askWhereToExport asks for a name, a folder and some more, with a name for the subject ready to be typed over.
func (s *shell) askWhereToExport(title, subject string, more []field, export func(folder, name string)) {
	name, folder := widgets.NewEntry(fileName(subject)), widgets.NewEntry(s.prefs.ExportFolder)
	q := s.newQuestion(title, newForm(append([]field{{"Name", name}, {"Folder", s.folderField(folder)}}, more...)...), "Export", func() {
		s.prefs.ExportFolder = folder.Text
		export(folder.Text, name.Text)
		s.prefs.save()
	})
	name.OnSubmitted, folder.OnSubmitted = q.submit, q.submit
	s.showDialog(q, fyne.NewSize(560, 0), name)
	name.TypedShortcut(&fyne.ShortcutSelectAll{})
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
	return inFolder(folder, name)
}

func inFolder(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func (s *shell) exportTo(path string, scene *diagram.Scene, palette *diagram.Palette) {
	s.saveAs(path, func(ctx context.Context) (string, error) {
		return diagram.Export(ctx, path, scene, palette)
	})
}

// saveAs runs export, which writes path, unless that is an open log or the user wants to keep what is there.
func (s *shell) saveAs(path string, export func(context.Context) (notice string, err error)) {
	save := func() {
		s.Background("Exporting "+filepath.Base(path), func(ctx context.Context) (func(), error) {
			notice, err := export(ctx)
			return func() {
				s.status.say("Exported " + path)
				if notice != "" {
					s.showSheet("Exported", fyne.NewSize(460, 220), report.Prose(notice))
				}
			}, err
		})
	}
	if _, err := os.Stat(path); err != nil {
		save()
	} else if s.workspace.HasFile(path) {
		s.showError(errors.New(path + " is an open log, which is never changed"))
	} else {
		q := s.newQuestion("Replace the file?", widget.NewLabel(filepath.Base(path)+" already exists."), "Replace", save)
		s.showDialog(q, fyne.Size{}, q.cancel)
	}
}
