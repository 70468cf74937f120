package analysis

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/join"
)

// Input is something to read.
type Input struct {
	// Path names a file, an archive or a folder. If Reader is set, it is only a label.
	Path   string
	Reader io.Reader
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
}

// Load reads files, folders and streams. It fails only when ctx is cancelled, or on a bug in joining the files: an
// input that can't be read becomes a File with an Error notice, and the others still load.
// The caller closes the Workspace.
func Load(ctx context.Context, inputs []Input, opts Options) (*Workspace, error) {
	return new(Workspace).Add(ctx, inputs, opts)
}

// Add returns a new snapshot that also holds inputs, and shares with w what was read before. A path that w holds
// is read afresh and takes the old one's place. Each snapshot is closed on its own, and w must still be open.
func (w *Workspace) Add(ctx context.Context, inputs []Input, opts Options) (*Workspace, error) {
	if w.closed.Load() {
		return nil, fmt.Errorf("adding to a workspace: %w", fs.ErrClosed)
	}
	for _, f := range w.loaded {
		f.retain()
	}
	fresh, err := readInputs(ctx, inputs, opts)
	next := &Workspace{loaded: replace(w.loaded, fresh), paths: withPaths(w.paths, inputs)}
	if err == nil {
		err = next.build(ctx, w)
	}
	if err != nil {
		_ = next.Close()
		return nil, err
	}
	return next, nil
}

// build makes the runs and the library out of the files. It reuses what it can of the snapshot before.
func (w *Workspace) build(ctx context.Context, before *Workspace) (err error) {
	defer fault.Catch(&err)
	w.Library = libraryOf(w.loaded)
	files := make([]*join.File, len(w.loaded))
	for i, f := range w.loaded {
		files[i] = &f.File
	}
	w.setRuns(join.Files(ctx, files, before.cache))
	return ctx.Err()
}

// readInputs reads what the inputs stand for, and then the side files that turn out to belong to them. Even on
// an error it returns files that the caller must release.
func readInputs(ctx context.Context, inputs []Input, opts Options) ([]*loadedFile, error) {
	plan := newPlan()
	for _, input := range inputs {
		plan.addInput(ctx, input)
	}
	meter := &meter{report: opts.OnProgress}
	readWithRotations(ctx, plan.files, meter)
	readWithRotations(ctx, plan.addMembers(), meter)
	given := len(plan.files)
	sideFiles := join.SideFiles{}
	for _, f := range plan.files[:given] {
		for _, path := range sideFiles.Beside(&f.File) {
			if isRegular(path) {
				plan.addFile(path, besideLog)
			}
		}
	}
	readAll(ctx, plan.files[given:], meter)
	plan.describeFolders()
	if ctx.Err() == nil {
		meter.finish()
	}
	return plan.files, ctx.Err()
}

func readWithRotations(ctx context.Context, files []*loadedFile, meter *meter) {
	sets := join.RotationSets(files)
	for _, f := range slices.Concat(sets...) {
		f.inRotationSet = true
	}
	readAll(ctx, files, meter)
	for _, set := range sets {
		resolveBlanks(set)
	}
}

// maxReaders bounds the files that are read at once, as each reader needs memory and may use several cores.
const maxReaders = 4

func readAll(ctx context.Context, files []*loadedFile, meter *meter) {
	for _, f := range files {
		if f.within.path == "" { // an archive announces its members
			meter.expect(f.weight)
		}
	}
	var group errgroup.Group
	group.SetLimit(min(maxReaders, runtime.GOMAXPROCS(0)))
	for _, f := range files {
		if f.Format != string(FormatFolder) && !f.passedOver && ctx.Err() == nil {
			group.Go(func() error {
				f.read(ctx, meter)
				return nil
			})
		}
	}
	_ = group.Wait()
}

// replace returns old with the fresh files added. One that old has already takes the place of the earlier
// copy, which is released. So is a member that its archive no longer has.
func replace(old, fresh []*loadedFile) []*loadedFile {
	again := map[string]bool{}
	for _, f := range fresh {
		again[f.Key] = f.Key != ""
	}
	all := slices.DeleteFunc(slices.Clone(old), func(f *loadedFile) bool { return f.dropIf(again[f.within.key] && !again[f.Key]) })
	places := map[string]int{}
	for i, f := range all {
		places[f.Key] = i
	}
	for _, f := range fresh {
		if i, ok := places[f.Key]; ok && f.Key != "" {
			_ = all[i].release()
			all[i] = f
		} else {
			all = append(all, f)
		}
	}
	return slices.DeleteFunc(all, func(f *loadedFile) bool { return f.dropIf(f.passedOver) })
}

func (f *loadedFile) dropIf(unwanted bool) bool {
	if unwanted {
		_ = f.release()
	}
	return unwanted
}
