package experiment

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/recording"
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
	// Startup is set if the logged run is not the one to time. Unlogged then has the seconds of the runs that are,
	// once the experiment has ended well.
	Startup  bool      `json:"startup,omitempty"`
	Unlogged []float64 `json:"unlogged,omitempty"`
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

const noteVersion = 1

// Write stores the note in a recording's folder.
func (n Note) Write(dir string) error {
	n.Version = noteVersion
	return recording.Note.WriteJSON(dir, n)
}

// NoteOf returns the note of the recording that a run is from, or nil if there is none that can be read.
func NoteOf(run *analysis.Run) *Note { return noteCache{}.of(run) }

// noteCache holds the notes that were read, by folder.
type noteCache map[string]*Note

func (read noteCache) of(run *analysis.Run) *Note {
	for _, f := range run.Files {
		if info, err := os.Stat(f.Path); err != nil || !info.Mode().IsRegular() {
			continue // a stream's path is only a label
		}
		dir := filepath.Dir(f.Path)
		if _, ok := read[dir]; !ok {
			read[dir] = readNote(dir)
		}
		if read[dir] != nil {
			return read[dir]
		}
	}
	return nil
}

func readNote(dir string) *Note {
	var note Note
	if !recording.Note.ReadJSON(dir, &note) || note.Version != noteVersion {
		return nil
	}
	if !isMeasure(note.Seconds) {
		note.Seconds = 0
	}
	if slices.ContainsFunc(note.Unlogged, func(seconds float64) bool { return !isMeasure(seconds) }) {
		note.Unlogged = nil
	}
	return &note
}

// isMeasure reports whether a value can be a time or a score, so that the ratio of two is a number.
func isMeasure(value float64) bool { return value > 1e-30 && value < 1e30 }
