package desktop

import (
	"encoding/json"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/app/follow"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

const maxRecent = 8

// The bounds of a stored size. A window far larger than any screen can't be opened.
const (
	minWidth, minHeight = 640, 400
	maxWidth, maxHeight = 5120, 2880
)

// preferences is what the window remembers between starts. The keys are a stored format: add, and don't rename.
// Fyne's own store won't do: it rewrites its file in place, on a timer that can fire as the process ends.
type preferences struct {
	path string // empty if the user has no folder for it

	Appearance   widgets.Appearance `json:"appearance"`
	Recent       []string           `json:"recent"`
	Width        float32            `json:"width"`
	Height       float32            `json:"height"`
	ExportFolder string             `json:"exportFolder"`
	ExportFormat string             `json:"exportFormat"`
	LivePort     int                `json:"livePort"`
	Record       recordForm         `json:"record"`
	widgets.StoredArrangement
}

// recordForm is the Record dialog as it was last used. A folder is nil until then, since an empty one is a choice.
type recordForm struct {
	Command  string          `json:"command"`
	WorkDir  *string         `json:"workDir"`
	LogDir   *string         `json:"logDir"`
	Method   string          `json:"method"`
	Presets  []record.Preset `json:"presets"`
	Complete bool            `json:"complete"`
	Verify   bool            `json:"verify"`
	Follow   bool            `json:"follow"`
}

func preferencesPath() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "hotlens", "window.json")
}

// loadPreferences reads the file at path. What is missing or damaged there keeps its default, and a number that is
// out of range is brought into it.
func loadPreferences(path string) *preferences {
	home, _ := os.UserHomeDir()
	p := &preferences{
		path:       path,
		Appearance: widgets.FollowSystem, Width: 1440, Height: 860,
		ExportFolder: home, ExportFormat: exportFormats[0], LivePort: follow.DefaultPort,
		Record: recordForm{Presets: []record.Preset{record.Profile, record.JIT, record.Code}},
	}
	stored, err := os.ReadFile(p.path)
	if err != nil {
		return p
	}
	stored = stringOrNaN.ReplaceAllFunc(stored, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return []byte("null")
	})
	_ = json.Unmarshal(stored, p)
	// The file lists the default presets even if the dialog was never used, and those of older releases lack the profile.
	if p.Record.WorkDir == nil && p.Record.Command == "" && slices.Equal(p.Record.Presets, []record.Preset{record.JIT, record.Code}) {
		p.Record.Presets = slices.Insert(p.Record.Presets, 0, record.Profile)
	}
	p.StoredArrangement = readArrangement(stored)
	p.Width, p.Height = min(max(p.Width, minWidth), maxWidth), min(max(p.Height, minHeight), maxHeight)
	if p.LivePort < 0 || p.LivePort > math.MaxUint16 {
		p.LivePort = follow.DefaultPort
	}
	p.Recent = slices.DeleteFunc(p.Recent, func(path string) bool { return path == "" })
	p.Recent = p.Recent[:min(len(p.Recent), maxRecent)]
	return p
}

// readArrangement reads the splits, folds and columns. It decodes loosely, since in a typed map a damaged value
// would become a zero rather than give way to its default.
func readArrangement(stored []byte) widgets.StoredArrangement {
	var loose struct {
		Splits, Folded map[string]any
		Columns        map[string]struct{ Widths, Hidden map[string]any }
	}
	_ = json.Unmarshal(stored, &loose)
	a := widgets.StoredArrangement{
		Splits:  wellTyped(loose.Splits, func(offset float64) float64 { return min(max(offset, 0), 1) }),
		Folded:  wellTyped(loose.Folded, asStored),
		Columns: map[string]widgets.ColumnLayout{},
	}
	if loose.Folded == nil {
		dropFirstReleaseDefaults(a.Splits)
	}
	width := func(w float64) float32 { return float32(min(max(w, widgets.MinColumnWidth), widgets.MaxColumnWidth)) }
	for table, columns := range loose.Columns {
		a.Columns[table] = widgets.ColumnLayout{Widths: wellTyped(columns.Widths, width), Hidden: wellTyped(columns.Hidden, asStored)}
	}
	return a
}

// dropFirstReleaseDefaults drops the splits that stand where release 6ab88d1 put them. It stored every split, moved
// or not, and no folds.
func dropFirstReleaseDefaults(splits map[string]float64) {
	defaults := map[string]float64{
		"overview.excerpt": 0.65, "overview.files": 0.58, "code.verdict": 0.2,
		"source.list": 0.17, "source.excerpt": 0.69, "source.inspector": 0.4, "source.bytecode": 0.58, "source.machine": 0.71,
	}
	for view, list := range map[string]float64{"inlining": 0.335, "lifecycle": 0.235, "aot": 0.28, "graphs": 0.235, "code": 0.22, "compare": 0.37} {
		defaults[view+".list"], defaults[view+".inspector"], defaults[view+".excerpt"] = list, 1-0.205/(1-list), 0.8
	}
	maps.DeleteFunc(splits, func(name string, offset float64) bool {
		was, ok := defaults[name]
		return ok && math.Abs(offset-was) < 1e-9
	})
}

// wellTyped converts the values that have the type which convert takes, and drops the others.
func wellTyped[From, To any](loose map[string]any, convert func(From) To) map[string]To {
	values := map[string]To{}
	for name, value := range loose {
		if from, ok := value.(From); ok {
			values[name] = convert(from)
		}
	}
	return values
}

func asStored(on bool) bool { return on }

// stringOrNaN finds the NaN and Infinity that some tools write, which JSON lacks, and the strings to leave alone.
var stringOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+]?(?i:nan|inf(?:inity)?)`)

// save writes the preferences whole or not at all. Where it can't, they last as long as the window.
func (p *preferences) save() {
	if p.path != "" && os.MkdirAll(filepath.Dir(p.path), 0o700) == nil {
		_ = diagram.WriteFile(p.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(p) })
	}
}

func (p *preferences) addRecent(path string) {
	others := slices.DeleteFunc(slices.Clone(p.Recent), func(other string) bool { return other == path })
	p.Recent = append([]string{path}, others[:min(len(others), maxRecent-1)]...)
}

// rememberLayout stores the window's size and arrangement. No hook of Fyne's is sure to run on every way out, a signal
// among them, so this is for after the event loop.
func (s *shell) rememberLayout() {
	size := s.window.Canvas().Size()
	s.prefs.Width, s.prefs.Height, s.prefs.StoredArrangement = size.Width, size.Height, s.arrangement.Stored()
	s.prefs.save()
}
