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
	search   *widgets.Search
	all, own *widgets.Chip
	from, to *widgets.Entry
	controls []fyne.CanvasObject
	clearing bool
}

// newFilter calls changed when the rules must be applied again, and searched when only the text has changed.
func newFilter(changed, searched func()) *filter {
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
	f.search = widgets.NewSearch("Filter", func(string) { searched() })
	const searchWidth, timeWidth = 130, 84
	f.controls = []fyne.CanvasObject{widgets.Wide(searchWidth, f.search), f.all, f.own, widgets.Wide(timeWidth, f.from), widgets.Wide(timeWidth, f.to)}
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

// matches reports whether a finding's title, kind, severity or method has every word of the search.
func (f *filter) matches(finding findings.Finding) bool {
	text := strings.ToLower(strings.Join([]string{finding.Title, string(finding.Kind), finding.Severity.String(), words.FullName(finding.Method)}, " "))
	for word := range strings.FieldsSeq(strings.ToLower(f.search.Text)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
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
	f.search.Preset("")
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
