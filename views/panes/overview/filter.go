package overview

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// filter is the controls that choose which findings are listed.
type filter struct {
	all, own *widgets.Chip
	from, to *widgets.Entry
	controls []fyne.CanvasObject
	clearing bool
}

func newFilter(changed func()) *filter {
	f := &filter{all: widgets.NewToggle("Every case", false, changed), own: widgets.NewToggle("Own code only", false, changed)}
	newTime := func(placeholder string) *widgets.Entry {
		entry := widgets.NewEntry("")
		entry.PlaceHolder = placeholder
		entry.OnChanged = func(string) {
			if !f.clearing {
				changed()
			}
		}
		return entry
	}
	f.from, f.to = newTime("From, in s"), newTime("To, in s")
	const timeWidth = 100
	f.controls = []fyne.CanvasObject{f.all, f.own, widgets.Wide(timeWidth, f.from), widgets.Wide(timeWidth, f.to)}
	return f
}

func (f *filter) options() (findings.Options, error) {
	from, fromErr := timeIn(f.from)
	to, toErr := timeIn(f.to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return findings.Options{}, err
	}
	if strings.TrimSpace(f.to.Text) != "" && to <= from {
		return findings.Options{}, errors.New("its end must be later than its start")
	}
	return findings.Options{All: f.all.On(), Own: f.own.On(), From: from, To: to}, nil
}

func timeIn(entry *widgets.Entry) (time.Duration, error) {
	if strings.TrimSpace(entry.Text) == "" {
		return 0, nil
	}
	return words.ParseUptime(entry.Text)
}

func (f *filter) isClear() bool {
	opts, err := f.options()
	return err == nil && opts == findings.Options{}
}

func (f *filter) clear() {
	f.clearing = true
	f.all.SetOn(false)
	f.own.SetOn(false)
	f.from.SetText("")
	f.to.SetText("")
	f.clearing = false
}

func (f *filter) setVisible(visible bool) {
	for _, control := range f.controls {
		widgets.SetVisible(control, visible)
	}
}
