package experiment

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/hotlens/hotlens/analysis"
)

// Note is what a recording's folder says of how it was made. Anyone can have written it, so its command is to be
// shown to the user before it is run.
type Note struct {
	Version int `json:"version"`
	// Command is java and its arguments, without Flags and without the flags that log.
	Command []string `json:"command"`
	WorkDir string   `json:"workDir"`
	// Experiment is shared by the recordings of one. Those of its second side have Flags.
	Experiment string   `json:"experiment,omitempty"`
	Flags      []string `json:"flags,omitempty"`
	// Seconds is the time from the start of the process to its end, or 0 if it failed or was stopped.
	Seconds float64 `json:"seconds"`
	Scores  []Score `json:"scores,omitempty"`
}

// Score is what JMH measured for one benchmark.
type Score struct {
	analysis.Benchmark
	// Unit is such as "ns/op" or "ops/s".
	Unit           string `json:"unit"`
	HigherIsBetter bool   `json:"higherIsBetter"`
	// Forks holds the mean of each fork's measured iterations. Warm-up forks are left out.
	Forks []float64 `json:"forks"`
}

const (
	noteVersion  = 1
	maxNoteBytes = 16 << 20
)

func notePath(dir string) string { return filepath.Join(dir, ".hotlens", "run.json") }

// Write stores the note in a recording's folder.
func (n Note) Write(dir string) error {
	n.Version = noteVersion
	data, err := json.MarshalIndent(n, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(notePath(dir), append(data, '\n'), 0o600)
}

// NoteOf returns the note of the recording that a run is from, or nil if there is none that can be read.
func NoteOf(run *analysis.Run) *Note { return readNote(folderOf(run)) }

// folderOf returns the recording's folder that a run has a file in, or "".
func folderOf(run *analysis.Run) string {
	for _, f := range run.Files {
		// A stream's path is only a label.
		if dir := filepath.Dir(f.Path); isFile(notePath(dir)) && isFile(f.Path) {
			return dir
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func readNote(dir string) *Note {
	if dir == "" {
		return nil
	}
	file, err := os.Open(notePath(dir))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var note Note
	if json.NewDecoder(io.LimitReader(file, maxNoteBytes)).Decode(&note) != nil || note.Version != noteVersion {
		return nil
	}
	if !isMeasure(note.Seconds) {
		note.Seconds = 0
	}
	return &note
}

// isMeasure reports whether a value can be a time or a score, so that the ratio of two is a number.
func isMeasure(value float64) bool { return value > 1e-30 && value < 1e30 }
