package analysis

import (
	"context"
	"fmt"
	"io"
	"io/fs"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/inputs"
	"github.com/hotlens/hotlens/analysis/internal/join"
)

// Input is something to read.
type Input struct {
	// Path names a file, an archive or a folder. If Reader is set, it is only a label.
	Path   string
	Reader io.Reader
	// ClassesOnly takes only the classes and sources from a folder, as for an entry of a class path.
	ClassesOnly bool
}

// Paths returns an Input for each file or folder.
func Paths(paths ...string) []Input {
	inputs := make([]Input, len(paths))
	for i, path := range paths {
		inputs[i].Path = path
	}
	return inputs
}

// Options adjusts a load. The zero Options is ready to use.
type Options struct {
	// OnProgress, if set, is called some times a second, from any goroutine but from one at a time.
	OnProgress func(Progress)
	// HotMethodsOnly halves the time that a recording takes to load, for a caller that only wants its Methods. Its
	// inline trees are left out, and its frames are not located, except where only trees show what was inlined.
	HotMethodsOnly bool
}

// Progress says how far a load has got.
type Progress struct {
	// Path is a file that is being read.
	Path string
	// Fraction goes from 0 to 1 over all the files, and never back.
	Fraction float64
}

// Load reads files, folders and streams. It fails only when ctx is cancelled, or on a bug in joining the files: an
// input that can't be read becomes a File with an Error notice, and the others still load.
// The caller closes the Workspace.
func Load(ctx context.Context, inputs []Input, opts Options) (*Workspace, error) {
	return new(Workspace).Add(ctx, inputs, opts)
}

// Add returns a new snapshot that also holds the given inputs, and shares with w what was read before. A path that w holds
// is read afresh and takes the old one's place. Each snapshot is closed on its own, and w must still be open.
func (w *Workspace) Add(ctx context.Context, given []Input, opts Options) (*Workspace, error) {
	if w.closed.Load() {
		return nil, fmt.Errorf("adding to a workspace: %w", fs.ErrClosed)
	}
	for _, f := range w.loaded {
		f.Retain()
	}
	fresh, err := read(ctx, given, opts)
	next := &Workspace{loaded: inputs.Replace(w.loaded, fresh), onDisk: withInputs(w.onDisk, given)}
	if err == nil {
		err = next.build(ctx, w)
	}
	if err != nil {
		_ = next.Close()
		return nil, err
	}
	return next, nil
}

func read(ctx context.Context, given []Input, opts Options) ([]*inputs.File, error) {
	list := make([]inputs.Input, len(given))
	for i, input := range given {
		list[i] = inputs.Input(input)
	}
	var report func(string, float64)
	if opts.OnProgress != nil {
		report = func(path string, fraction float64) { opts.OnProgress(Progress{path, fraction}) }
	}
	return inputs.Read(ctx, list, report, opts.HotMethodsOnly)
}

// build makes the runs and the library out of the files. It reuses what it can of the snapshot before.
func (w *Workspace) build(ctx context.Context, before *Workspace) (err error) {
	defer fault.Catch(&err)
	w.Library = inputs.Library(w.loaded)
	files := make([]*join.File, len(w.loaded))
	for i, f := range w.loaded {
		files[i] = &f.File
	}
	joined := join.Files(ctx, files, before.cache)
	join.TraceOldClasses(joined.Runs, w.Library)
	join.MapInlineLines(joined.Runs, w.Library)
	w.setRuns(joined)
	return ctx.Err()
}
