// Package inputs finds the files that paths and streams stand for, opens and reads them, and keeps them open for as
// long as a snapshot uses them.
package inputs

import (
	"context"
	"io"
	"runtime"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/join"
)

// Input is a path or, if Reader is set, a stream and its label.
type Input struct {
	Path        string
	Reader      io.Reader
	ClassesOnly bool
}

// Read reads what the inputs stand for, and then the side files that turn out to belong to them. Even on
// an error it returns files that the caller must release. report may be nil.
func Read(ctx context.Context, inputs []Input, report func(path string, fraction float64), hotMethodsOnly bool) ([]*File, error) {
	plan := &plan{byKey: map[string]*File{}, folders: map[*File][]*File{}}
	for _, input := range inputs {
		plan.addInput(ctx, input)
	}
	meter := &meter{report: report}
	readWithRotations(ctx, plan.files, meter, hotMethodsOnly)
	readWithRotations(ctx, plan.addMembers(), meter, hotMethodsOnly)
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

func readWithRotations(ctx context.Context, files []*File, meter *meter, hotMethodsOnly bool) {
	for _, f := range files {
		f.hotMethodsOnly = hotMethodsOnly
	}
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

func readAll(ctx context.Context, files []*File, meter *meter) {
	for _, f := range files {
		if f.within.path == "" { // an archive announces its members
			meter.expect(f.weight)
		}
	}
	fault.InParallel(min(maxReaders, runtime.GOMAXPROCS(0)), len(files), func(_, i int) {
		if f := files[i]; f.Format != formats.Folder && !f.passedOver && ctx.Err() == nil {
			f.read(ctx, meter)
		}
	})
}

// Replace returns old with the fresh files added. One that old has already takes the place of the earlier
// copy, which is released. So is a member that its archive no longer has.
func Replace(old, fresh []*File) []*File {
	again := map[string]bool{}
	for _, f := range fresh {
		again[f.Key] = f.Key != ""
	}
	all := slices.DeleteFunc(slices.Clone(old), func(f *File) bool { return f.dropIf(again[f.within.key] && !again[f.Key]) })
	places := map[string]int{}
	for i, f := range all {
		places[f.Key] = i
	}
	for _, f := range fresh {
		if i, ok := places[f.Key]; ok && f.Key != "" {
			_ = all[i].Release()
			all[i] = f
		} else {
			all = append(all, f)
		}
	}
	return slices.DeleteFunc(all, func(f *File) bool { return f.dropIf(f.passedOver) })
}

func (f *File) dropIf(unwanted bool) bool {
	if unwanted {
		_ = f.Release()
	}
	return unwanted
}
