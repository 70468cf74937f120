package desktop

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/app/follow"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/widgets"
)

func TestTheNextWindowStartsAsTheLastOneEnded(t *testing.T) {
	last := newTestShell(t)
	last.drop(fixture.Path("cases/plain.txt"))
	last.setAppearance(widgets.DarkTheme)
	last.window.Resize(fyne.NewSize(1300, 700))
	last.arrangement.Beside("inlining.list", 0.2, widgets.NewDeck(last.rail), widgets.NewDeck(last.rail)).Offset = 0.4
	last.arrangement.SetColumns("table", widgets.ColumnLayout{Widths: map[string]float32{"Method": 300}, Hidden: map[string]bool{"Tier": true}})
	last.rememberLayout()

	next := newShell(t.Context(), test.NewTempApp(t), loadPreferences(last.prefs.path), func(func()) {})
	if !reflect.DeepEqual(next.prefs, last.prefs) || len(next.prefs.Recent) != 1 {
		t.Errorf("stored %+v, and read %+v", last.prefs, next.prefs)
	}
	if size, list := next.window.Canvas().Size(), next.arrangement.Stored().Splits["inlining.list"]; size != fyne.NewSize(1300, 700) || list != 0.4 {
		t.Errorf("the window is %v, with its list at %v", size, list)
	}
}

func TestDamagedPreferencesKeepWhatCanBeRead(t *testing.T) {
	for stored, width := range map[string]float32{`{"width":9`: 1440, `{"recent":7,"width":1300}`: 1300, "": 1440} {
		if p := loadPreferences(fixture.Write(t, "window.json", stored)); p.Width != width || p.Height != 860 {
			t.Errorf("%q gives %v by %v", stored, p.Width, p.Height)
		}
	}
}

func TestAWildNumberIsClampedAndCostsNoOtherSetting(t *testing.T) {
	for number, want := range map[string]struct {
		size  fyne.Size
		split float64
	}{
		"1e30": {fyne.NewSize(maxWidth, maxHeight), 1}, "99999999": {fyne.NewSize(maxWidth, maxHeight), 1},
		"-5": {fyne.NewSize(minWidth, minHeight), 0}, "1e999": {fyne.NewSize(1440, 860), 0.5},
		"NaN": {fyne.NewSize(1440, 860), 0.5}, "-Infinity": {fyne.NewSize(1440, 860), 0.5},
		`"NaN"`: {fyne.NewSize(1440, 860), 0.5}, "[{}]": {fyne.NewSize(1440, 860), 0.5},
	} {
		stored := `{"width":§,"height":§,"livePort":§,"splits":{"odd":§,"good":0.3},"recent":["\"NaN.log"],"appearance":"dark"}`
		p := loadPreferences(fixture.Write(t, "window.json", strings.ReplaceAll(stored, "§", number)))
		split := widgets.NewArrangement(p.StoredArrangement).Beside("odd", 0.5, nil, nil).Offset
		if fyne.NewSize(p.Width, p.Height) != want.size || split != want.split || p.LivePort != follow.DefaultPort {
			t.Errorf("%s gives %+v", number, p)
		}
		if p.Splits["good"] != 0.3 || !slices.Equal(p.Recent, []string{`"NaN.log`}) || p.Appearance != widgets.DarkTheme {
			t.Errorf("%s loses a setting: %+v", number, p)
		}
	}
}

func TestDamagedFoldsAndColumnsGiveWayToTheirDefaults(t *testing.T) {
	p := loadPreferences(fixture.Write(t, "window.json", `{"folded":{"odd":7,"good":true},"columns":{"odd":[],
		"good":{"widths":{"nan":NaN,"text":"9","thin":-5,"wide":1e30,"good":80},"hidden":{"odd":null,"good":false}}},"width":1300}`))
	want := widgets.ColumnLayout{
		Widths: map[string]float32{"thin": widgets.MinColumnWidth, "wide": widgets.MaxColumnWidth, "good": 80},
		Hidden: map[string]bool{"good": false},
	}
	got := widgets.NewArrangement(p.StoredArrangement).Columns("good")
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(p.Folded, map[string]bool{"good": true}) || p.Width != 1300 {
		t.Errorf("read %+v", p)
	}
}

func TestPreferencesThatCannotBeWrittenLastAsLongAsTheWindow(t *testing.T) {
	s := newTestShell(t)
	s.prefs.path = filepath.Join(fixture.Write(t, "a file", ""), "window.json")
	s.drop(fixture.Path("cases/plain.txt"))
	if len(s.prefs.Recent) != 1 || s.window.Canvas().Overlays().Top() != nil {
		t.Errorf("recent files %q, and a dialog: %v", s.prefs.Recent, s.window.Canvas().Overlays().Top())
	}
}

// The file has the keys that release 6ab88d1 writes, each with a value that is not its default.
func TestTheSettingsOfTheFirstReleaseOpenWhole(t *testing.T) {
	stored, err := os.ReadFile(fixture.Path("window/6ab88d1.json"))
	if err != nil {
		t.Fatal(err)
	}
	path := fixture.Write(t, "window.json", string(stored))
	newShell(t.Context(), test.NewTempApp(t), loadPreferences(path), func(func()) {}).rememberLayout()
	rewritten, err := os.ReadFile(path)
	var before, after map[string]any
	if err = errors.Join(err, json.Unmarshal(stored, &before), json.Unmarshal(rewritten, &after)); err != nil {
		t.Fatal(err)
	}
	checkKept(t, before, after)
}

// checkKept checks that after has every value of before. It may have more.
func checkKept(t *testing.T, before, after map[string]any) {
	t.Helper()
	for key, was := range before {
		if object, ok := was.(map[string]any); ok {
			now, _ := after[key].(map[string]any)
			checkKept(t, object, now)
		} else if !reflect.DeepEqual(was, after[key]) {
			t.Errorf("%s was %v, and is %v", key, was, after[key])
		}
	}
}
