package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// side is one side of a comparison: the listings of one run in one file.
type side struct {
	// run counts through ORIGINAL and then the others. It is asm.Unknown for a file that holds none.
	run      int
	path     string
	listings []*asm.Listing
	vm       jvm.VM
}

// sidesOf returns a side for each run, numbered from first, and one more for each copy of its file.
func sidesOf(runs []*analysis.Run, first int) []side {
	var sides []side
	for i, run := range runs {
		home := run.Files[0]
		for _, file := range run.Files {
			if len(run.Listings) > 0 && file.Path == run.Listings[0].At.File.Path {
				home = file
			}
		}
		for _, file := range run.Files {
			if file.Format == home.Format && file.Size == home.Size {
				sides = append(sides, side{first + i, file.Path, run.Listings, run.VM})
			}
		}
	}
	return sides
}

// silentSides returns a side for each file without listings, so that every mutant gets a verdict.
func silentSides(w *analysis.Workspace, known []side, named []string) []side {
	listed := listOf(sidesWhere(known, side.hasListings), func(s side) string { return s.path })
	return listOf(w.SilentFiles(listed, named), func(path string) side { return side{run: asm.Unknown, path: path} })
}

// withoutOriginal leaves out the runs that are there only because a folder of mutants also holds the original.
func withoutOriginal(runs []*analysis.Run, original string, named []string) []*analysis.Run {
	info, err := os.Stat(original)
	if err != nil {
		return runs
	}
	isOriginal := func(f *analysis.File) bool {
		other, err := os.Stat(f.Path)
		return err == nil && os.SameFile(info, other) && !slices.Contains(named, f.Path)
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run *analysis.Run) bool { return slices.ContainsFunc(run.Files, isOriginal) })
}

// pickRun narrows the originals, or else the others, to one run.
func pickRun(run int, originals, others []side) (_, _ []side, _ error) {
	inRun := func(s side) bool { return s.run == run && run != asm.Unknown }
	if picked := sidesWhere(originals, inRun); len(picked) > 0 {
		return picked, others, nil
	}
	if picked := sidesWhere(others, inRun); len(picked) > 0 {
		return originals, picked, nil
	}
	return nil, nil, fmt.Errorf("there is no run %d: runs are numbered from 0, through ORIGINAL and then the others", run)
}

func sidesWhere(sides []side, keep func(side) bool) []side {
	return slices.DeleteFunc(slices.Clone(sides), func(s side) bool { return !keep(s) })
}

func (s side) hasListings() bool { return len(s.listings) > 0 }

// withID returns the listings of one compilation, machine code first.
func (s side) withID(id int) []*asm.Listing {
	forms := slices.DeleteFunc(slices.Clone(s.listings), func(l *asm.Listing) bool { return l.ID != id })
	slices.SortStableFunc(forms, func(a, b *asm.Listing) int { return int(a.Form) - int(b.Form) })
	return forms
}

func hasID(id int) func(side) bool { return func(s side) bool { return len(s.withID(id)) > 0 } }
