package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// startScreen is what the window shows while no file is open.
type startScreen struct {
	shell   *shell
	content fyne.CanvasObject
	open    *widgets.Button
	sheet   *widgets.Sheet
}

func newStartScreen(s *shell) *startScreen {
	icon := canvas.NewImageFromResource(fyne.NewStaticResource("icon.png", assets.Icon))
	icon.FillMode = canvas.ImageFillContain
	icon.SetMinSize(fyne.NewSquareSize(88))
	headline := widget.NewLabelWithStyle("Drop JVM logs or a .jfr here", fyne.TextAlignCenter, fyne.TextStyle{Bold: true})
	headline.SizeName = theme.SizeNameHeadingText
	hint := widget.NewLabelWithStyle("Files, a folder, a zip or a tar, plain, .gz or .zst. Or paste log text with "+commandKey("V")+".", fyne.TextAlignCenter, fyne.TextStyle{})
	open := widgets.Primary("Open…", theme.FolderOpenIcon(), s.showOpen)
	buttons := container.NewCenter(container.New(layout.NewCustomPaddedHBoxLayout(8), open, widgets.NewButton("Open sample", nil, s.openSample)))
	zone := widgets.DropZone(container.NewCenter(container.NewVBox(icon, headline, hint, buttons)))

	screen := &startScreen{shell: s, open: open, sheet: widgets.NewSheet()}
	screen.sheet.OnFollow = s.Go
	column := container.New(layout.NewGridWrapLayout(fyne.NewSize(660, 290)), zone, screen.sheet)
	screen.content = widgets.Paper(container.NewScroll(container.NewCenter(column)))
	screen.refresh()
	return screen
}

func (screen *startScreen) refresh() {
	blocks := []report.Block{report.Heading("No log yet? Press Record, or start any JVM with"), report.Command(views.LogCompilationFlags)}
	if recent := screen.shell.prefs.Recent; len(recent) > 0 {
		blocks = append(blocks, report.Heading("Recent"))
		for _, path := range recent {
			blocks = append(blocks, report.Code(diagram.Shorten(path, 86)).Linked(report.Here(report.File(path))))
		}
	}
	screen.sheet.Set(blocks...)
}
