package analysis

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/inputs"
)

// Changed returns the paths of the files that were overwritten after they were read, as a rerun does to its log.
// What the runs hold is still right, but reading more from such a file fails with source.ErrChanged. A file that only
// grew is not among them, nor one of which Hotlens has a copy. A folder is, once one of its classes or sources has
// been found changed.
func (w *Workspace) Changed() []string {
	var paths []string
	for _, f := range w.loaded {
		if f.Changed() {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Reload returns a new snapshot in which all the files and folders that were given are read afresh. What came from
// streams stays.
func (w *Workspace) Reload(ctx context.Context, opts Options) (*Workspace, error) {
	streams := &Workspace{loaded: slices.DeleteFunc(slices.Clone(w.loaded), (*inputs.File).IsOnDisk)}
	streams.closed.Store(w.closed.Load())
	return streams.Add(ctx, w.onDisk, opts)
}

// withInputs adds the inputs that are no streams, each once.
func withInputs(before, inputs []Input) []Input {
	all, seen := slices.Clone(before), map[Input]bool{}
	for _, input := range before {
		seen[input] = true
	}
	for _, input := range inputs {
		if input.Reader == nil && !seen[input] {
			all, seen[input] = append(all, input), true
		}
	}
	return all
}

// HasFile reports whether a path leads to one of the Files, or to an archive that holds one, under any of its names.
func (w *Workspace) HasFile(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(w.Files, func(f *File) bool {
		input, err := os.Stat(cmp.Or(f.Archive, f.Path))
		return err == nil && os.SameFile(input, target)
	})
}
