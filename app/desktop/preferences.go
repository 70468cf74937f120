package desktop

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/app/follow"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

const maxRecent = 8

// preferences is what the window remembers between starts. The keys are a stored format: add, and don't rename.
// Fyne's own store won't do: it rewrites its file in place, on a timer that can fire as the process ends.
type preferences struct {
	path string // empty if the user has no folder for it

	Appearance   widgets.Appearance `json:"appearance"`
	Recent       []string           `json:"recent"`
	Width        float32            `json:"width"`
	Height       float32            `json:"height"`
	Splits       map[string]float64 `json:"splits"`
	ExportFolder string             `json:"exportFolder"`
	ExportFormat string             `json:"exportFormat"`
	LivePort     int                `json:"livePort"`
	Record       recordForm         `json:"record"`
}

// recordForm is the Record dialog as it was last used. A folder is nil until then, since an empty one is a choice.
type recordForm struct {
	Command  string          `json:"command"`
	WorkDir  *string         `json:"workDir"`
	LogDir   *string         `json:"logDir"`
	Method   string          `json:"method"`
	Presets  []record.Preset `json:"presets"`
	Complete bool            `json:"complete"`
	Follow   bool            `json:"follow"`
}

func preferencesPath() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "hotlens", "window.json")
}

// loadPreferences reads the file at path. What is missing or damaged there keeps its default.
func loadPreferences(path string) *preferences {
	home, _ := os.UserHomeDir()
	p := &preferences{
		path:       path,
		Appearance: widgets.FollowSystem, Width: 1440, Height: 860,
		ExportFolder: home, ExportFormat: exportFormats[0], LivePort: follow.DefaultPort,
		Record: recordForm{Presets: []record.Preset{record.JIT, record.Code}},
	}
	if stored, err := os.ReadFile(p.path); err == nil {
		_ = json.Unmarshal(stored, p)
	}
	return p
}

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

// rememberLayout stores the window's size and splits. No hook of Fyne's is sure to run on every way out, a signal
// among them, so this is for after the event loop.
func (s *shell) rememberLayout() {
	size := s.window.Canvas().Size()
	s.prefs.Width, s.prefs.Height, s.prefs.Splits = size.Width, size.Height, s.splits.Offsets()
	s.prefs.save()
}
