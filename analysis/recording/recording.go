// Package recording names and reads the files that Hotlens keeps beside the logs of a recording. Anyone can have
// written them.
package recording

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Folder holds what is no log. It is hidden, so that opening the recording passes over it.
const Folder = ".hotlens"

// File is a file in Folder.
type File string

// The files.
const (
	// Commands has the commands that were run, for people to read.
	Commands File = "commands.txt"
	// ClassPath has the program's class path, as an absolute path on each line.
	ClassPath File = "classpath.txt"
	// Forks has JMH's forks, as a JSON object of analysis.Fork by process id.
	Forks File = "forks.json"
	// Note has an experiment.Note.
	Note File = "run.json"
)

const maxBytes = 16 << 20

// In returns the file's path in a recording's folder.
func (f File) In(dir string) string { return filepath.Join(dir, Folder, string(f)) }

// read returns the file of a recording, or nil if it is no plain file of a likely size.
func (f File) read(dir string) ([]byte, fs.FileInfo) {
	info, err := os.Stat(f.In(dir))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, nil
	}
	data, err := os.ReadFile(f.In(dir))
	if err != nil {
		return nil, nil
	}
	return data, info
}

// ReadJSON reports whether the file could be read into value.
func (f File) ReadJSON(dir string, value any) bool {
	data, _ := f.read(dir)
	return json.Unmarshal(data, value) == nil
}

// InExperiment reports whether a folder is one of the recordings of an experiment.
func InExperiment(dir string) bool {
	var note struct{ Experiment string }
	return Note.ReadJSON(dir, &note) && note.Experiment != ""
}

// The folders of an experiment. Each side has a recording for each run, or is itself the one. Output has what the program printed.
const (
	Before = "before"
	After  = "after"
	Output = "output"
)

// IsOutput reports whether a folder is an experiment's Output.
func IsOutput(dir string) bool {
	return filepath.Base(dir) == Output && InExperiment(FirstRun(filepath.Dir(dir)))
}

// FirstRun returns the first recording in an experiment's folder. Given any other folder, it returns that.
func FirstRun(dir string) string {
	side := filepath.Join(dir, Before)
	if InExperiment(side) {
		return side
	}
	runs, _ := os.ReadDir(side)
	for _, run := range runs {
		if path := filepath.Join(side, run.Name()); InExperiment(path) {
			return path
		}
	}
	return dir
}

// ReadClassPath returns the entries of a recording's class path, and when they were noted.
func ReadClassPath(dir string) (entries []string, noted time.Time) {
	text, info := ClassPath.read(dir)
	if info == nil {
		return nil, noted
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), info.ModTime()
}

// IsLocal reports whether an entry of a class path is an absolute path on this machine. A recording can come from
// someone else, and a share of Windows is on the network.
func IsLocal(entry string) bool {
	return filepath.IsAbs(entry) && len(filepath.VolumeName(entry)) <= len("C:")
}

// WriteLines stores the file in a recording, whose Folder exists.
func (f File) WriteLines(dir string, lines ...string) error {
	var data []byte
	for _, line := range lines {
		data = append(append(data, line...), '\n')
	}
	return os.WriteFile(f.In(dir), data, 0o600)
}

// WriteJSON is WriteLines for a value.
func (f File) WriteJSON(dir string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return f.WriteLines(dir, string(data))
}
