package overview

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// filter is the controls that choose which findings are listed.
type filter struct {
	search   *widgets.Search
	all, own *widgets.Chip
	times    *views.RangeFields
	controls []fyne.CanvasObject
}

// newFilter calls changed when the rules must be applied again, and searched when only the text has changed.
func newFilter(host views.Host, changed, searched func()) *filter {
	f := &filter{all: widgets.NewToggle("Every case", false, changed), own: widgets.NewToggle("Own code only", false, changed)}
	f.times = views.NewRangeFields(host, changed)
	f.search = widgets.NewSearch("Filter", searched)
	const searchWidth = 130
	f.controls = append([]fyne.CanvasObject{widgets.Wide(searchWidth, f.search), f.all, f.own}, f.times.Controls()...)
	return f
}

func (f *filter) options() (findings.Options, error) {
	r, err := f.times.Range()
	if err != nil {
		return findings.Options{}, err
	}
	return findings.Options{All: f.all.On(), Own: f.own.On(), From: r.From, To: r.To}, nil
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

func (f *filter) isClear() bool {
	opts, err := f.options()
	return err == nil && opts == findings.Options{}
}

func (f *filter) clear() {
	f.search.Clear()
	f.all.SetOn(false)
	f.own.SetOn(false)
	f.times.Fill()
}

func (f *filter) setVisible(visible bool) {
	for _, control := range f.controls {
		widgets.SetVisible(control, visible && (control != f.times.Clear || !f.times.IsEmpty()))
	}
}

// FindingOptions returns the filter, with which the window exports a report.
func (p *Pane) FindingOptions() (findings.Options, error) { return p.filter.options() }
