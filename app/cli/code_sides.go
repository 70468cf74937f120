package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// side is one side of a comparison: the listings of one run in one file.
type side struct {
	// run counts through ORIGINAL and then the others. It is asm.Unknown for a file that holds none.
	run      int
	path     string
	listings []*asm.Listing
	vm       jvm.VM
	// classes is the folder or jar that was named after the file, if any.
	classes string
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
				sides = append(sides, side{run: first + i, path: file.Path, listings: run.Listings, vm: run.VM})
			}
		}
	}
	return sides
}

// silentSides returns a side for each file without listings, so that every mutant gets a verdict.
func silentSides(w *analysis.Workspace, known []side, named []string) []side {
	listed := lists.Map(lists.Filter(known, side.hasListings), func(s side) string { return s.path })
	return lists.Map(w.SilentFiles(listed, named), func(path string) side { return side{run: asm.Unknown, path: path} })
}

// withoutOriginal leaves out the runs that are there only because a folder of mutants also holds the original.
func withoutOriginal(runs []*analysis.Run, originals []side, named []string) []*analysis.Run {
	isOriginal := func(f *analysis.File) bool {
		return !slices.Contains(named, f.Path) && slices.ContainsFunc(originals, func(s side) bool { return sameFile(s.path, f.Path) })
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run *analysis.Run) bool { return slices.ContainsFunc(run.Files, isOriginal) })
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// classPlaces returns the folders and jars among the paths that hold no side.
func classPlaces(paths []string, sides []side) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() && !classes.IsJar(path) || slices.ContainsFunc(sides, func(s side) bool {
			inside, err := filepath.Rel(path, strings.Replace(s.path, "!/", "/", 1))
			return err == nil && filepath.IsLocal(inside)
		})
	})
}

// pairClasses gives each side the place that is named after its file. It reports whether all the paths are such pairs:
// anything less can be a mutant's folder that lacks its listing.
func pairClasses(paths, places []string, originals, others []side) bool {
	if len(paths) != 2*len(places) {
		return false
	}
	for i, place := range places {
		if paths[2*i+1] != place {
			return false
		}
	}
	for _, sides := range [][]side{originals, others} {
		for i, s := range sides {
			if at := slices.IndexFunc(paths, func(path string) bool { return sameFile(path, s.path) }); at >= 0 && at%2 == 0 {
				sides[i].classes = paths[at+1]
			}
		}
	}
	return true
}

// pickRun narrows the originals, or else the others, to one run.
func pickRun(run int, originals, others []side) (_, _ []side, _ error) {
	inRun := func(s side) bool { return s.run == run && run != asm.Unknown }
	if picked := lists.Filter(originals, inRun); len(picked) > 0 {
		return picked, others, nil
	}
	if picked := lists.Filter(others, inRun); len(picked) > 0 {
		return originals, picked, nil
	}
	return nil, nil, fmt.Errorf("there is no run %d: runs are numbered from 0, through ORIGINAL and then the others", run)
}

func (s side) hasListings() bool { return len(s.listings) > 0 }

// withID returns the listings of one compilation, machine code first.
func (s side) withID(id int) []*asm.Listing {
	forms := lists.Filter(s.listings, func(l *asm.Listing) bool { return l.ID == id })
	slices.SortStableFunc(forms, func(a, b *asm.Listing) int { return int(a.Form) - int(b.Form) })
	return forms
}

func hasID(id int) func(side) bool { return func(s side) bool { return len(s.withID(id)) > 0 } }
