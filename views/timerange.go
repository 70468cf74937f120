package views

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// TimeRange is the part of the run on show that the findings and the profile are of. It counts from the JVM's start,
// and a To of 0 leaves the end open.
type TimeRange struct{ From, To time.Duration }

// Ranged is a pane that shows the Host's TimeRange. The window calls FollowRange whenever it shows the pane.
type Ranged interface{ FollowRange() }

// RangeFields is the controls that show and set the Host's TimeRange.
type RangeFields struct {
	From, To *widgets.Entry
	// Clear is on show while the entries hold anything.
	Clear *widgets.Chip

	host    Host
	changed func()
	// shown is the range as the entries last had it.
	shown   TimeRange
	filling bool
}

// NewRangeFields returns empty fields, which call changed after each edit, readable or not.
func NewRangeFields(host Host, changed func()) *RangeFields {
	f := &RangeFields{From: widgets.NewEntry(""), To: widgets.NewEntry(""), host: host, changed: changed}
	f.From.PlaceHolder, f.To.PlaceHolder = "From, in s", "To, in s"
	f.From.OnChanged, f.To.OnChanged = f.edited, f.edited
	f.Clear = widgets.NewChip("× Whole run", func() { f.Pick(TimeRange{}) })
	f.Clear.Hide()
	return f
}

// Controls returns the fields for a toolbar.
func (f *RangeFields) Controls() []fyne.CanvasObject {
	const width = 84
	return []fyne.CanvasObject{widgets.Wide(width, f.From), widgets.Wide(width, f.To), f.Clear}
}

// IsEmpty reports whether both entries are.
func (f *RangeFields) IsEmpty() bool { return f.From.Text == "" && f.To.Text == "" }

func (f *RangeFields) edited(string) {
	if f.filling {
		return
	}
	if r, err := f.Range(); err == nil {
		f.shown, *f.host.TimeRange() = r, r
	}
	widgets.SetVisible(f.Clear, !f.IsEmpty())
	f.changed()
}

// Range reads the entries.
func (f *RangeFields) Range() (TimeRange, error) {
	from, fromErr := timeIn(f.From)
	to, toErr := timeIn(f.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return TimeRange{}, err
	}
	if strings.TrimSpace(f.To.Text) != "" && to <= from {
		return TimeRange{}, errors.New("its end must be later than its start")
	}
	return TimeRange{from, to}, nil
}

func timeIn(entry *widgets.Entry) (time.Duration, error) {
	if strings.TrimSpace(entry.Text) == "" {
		return 0, nil
	}
	return words.ParseUptime(entry.Text)
}

// Pick sets the range as the user does.
func (f *RangeFields) Pick(r TimeRange) {
	*f.host.TimeRange() = r
	f.Fill()
	f.changed()
}

// Follow is Pick if another view has changed the range.
func (f *RangeFields) Follow() {
	if r := *f.host.TimeRange(); r != f.shown {
		f.Pick(r)
	}
}

// Fill writes the Host's range into the entries, and reports no change.
func (f *RangeFields) Fill() {
	text := func(at time.Duration) string {
		if at == 0 {
			return ""
		}
		return strconv.FormatFloat(float64(at)/float64(time.Second), 'f', -1, 64)
	}
	f.shown, f.filling = *f.host.TimeRange(), true
	f.From.SetText(text(f.shown.From))
	f.To.SetText(text(f.shown.To))
	f.filling = false
	widgets.SetVisible(f.Clear, !f.IsEmpty())
}
