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
)

// Input is something to read.
type Input struct {
	// Path names a file or a folder. If Reader is set, it is only a label.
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
	for _, r := range w.readings {
		r.retain()
	}
	fresh, err := readInputs(ctx, inputs, opts)
	next := &Workspace{readings: replace(w.readings, fresh)}
	if err == nil {
		err = next.build(ctx, w)
	}
	if err != nil {
		_ = next.Close()
		return nil, err
	}
	return next, nil
}

// build makes the runs and the library out of the readings, with what still holds of the snapshot before.
func (w *Workspace) build(ctx context.Context, before *Workspace) (err error) {
	defer fault.Catch(&err)
	w.Library = libraryOf(w.readings)
	w.rejoin(ctx, before.rotations)
	w.assemble(ctx)
	w.assembleCaches(ctx, before.maps)
	return ctx.Err()
}

// readInputs reads what the inputs stand for, and then the side files that turn out to belong to them. Even on
// an error it returns readings that the caller must release.
func readInputs(ctx context.Context, inputs []Input, opts Options) ([]*reading, error) {
	plan := newPlan()
	for _, input := range inputs {
		plan.addInput(ctx, input)
	}
	meter := &meter{report: opts.OnProgress}
	given := len(plan.readings)
	sets := namesakes(plan.readings)
	for _, r := range slices.Concat(sets...) {
		r.hasNamesake = true
	}
	readAll(ctx, plan.readings, meter)
	for _, set := range sets {
		settleBlanks(set)
	}
	for _, r := range plan.readings[:given] {
		for _, path := range r.sideFilesBeside() {
			plan.addFile(path, besideLog)
		}
	}
	readAll(ctx, plan.readings[given:], meter)
	plan.describeFolders()
	if ctx.Err() == nil {
		meter.finish()
	}
	return plan.readings, ctx.Err()
}

// maxReaders bounds the files that are read at once, as each reader needs memory and may use several cores.
const maxReaders = 4

func readAll(ctx context.Context, readings []*reading, meter *meter) {
	for _, r := range readings {
		meter.expect(r.weight)
	}
	var group errgroup.Group
	group.SetLimit(min(maxReaders, runtime.GOMAXPROCS(0)))
	for _, r := range readings {
		if r.file.Format != FormatFolder && ctx.Err() == nil {
			group.Go(func() error {
				r.read(ctx, meter)
				return nil
			})
		}
	}
	_ = group.Wait()
}

// replace returns old with each fresh reading in the place of the one of the same file, which it releases, or
// else at the end.
func replace(old, fresh []*reading) []*reading {
	all := slices.Clone(old)
	places := map[string]int{}
	for i, r := range all {
		places[r.key] = i
	}
	for _, r := range fresh {
		if i, ok := places[r.key]; ok && r.key != "" {
			_ = all[i].release()
			all[i] = r
		} else {
			all = append(all, r)
		}
	}
	return slices.DeleteFunc(all, func(r *reading) bool { return r.passedOver })
}
