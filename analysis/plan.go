package analysis

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/analysis/source"
)

// origin says how a file came to be read, which decides how much is made of a failure.
type origin uint8

const (
	named     origin = iota // by the user
	inFolder                // found in a folder, and perhaps no log at all
	besideLog               // a compiler thread's file, next to the log of a JVM that didn't exit
)

// plan lists the files of one load, each once, in a stable order.
type plan struct {
	readings []*reading
	byKey    map[string]*reading
	folders  map[*reading][]*reading
}

func newPlan() *plan {
	return &plan{byKey: map[string]*reading{}, folders: map[*reading][]*reading{}}
}

func (p *plan) addInput(ctx context.Context, input Input) {
	if input.Reader != nil {
		r := newReading(input.Path, named)
		r.stream = input.Reader
		p.readings = append(p.readings, r)
	} else if info, err := os.Stat(input.Path); err == nil && info.IsDir() {
		p.addFolder(ctx, input.Path)
	} else {
		p.addFile(input.Path, named)
	}
}

func (p *plan) addFile(path string, from origin) *reading {
	key := canonical(path)
	if r := p.byKey[key]; r != nil {
		r.origin = min(r.origin, from)
		return r
	}
	r := newReading(path, from)
	r.key = key
	if info, err := os.Stat(path); err == nil {
		r.weight = max(1, info.Size())
	}
	p.byKey[key] = r
	p.readings = append(p.readings, r)
	return r
}

// canonical returns one name for all the ways to spell a path.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// addFolder adds the regular files below root, of which classes and sources go into the folder's own store. It
// enters neither hidden folders nor links to folders.
func (p *plan) addFolder(ctx context.Context, root string) {
	folder := p.addFile(root, named)
	if _, seen := p.folders[folder]; seen {
		return
	}
	folder.file.Format, folder.weight = FormatFolder, 0
	var found []*reading
	// The separator makes the walk follow a root that is itself a link.
	top := root + string(filepath.Separator)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			folder.notify(source.Warning, fmt.Sprintf("%s can't be listed: %s.", filepath.Clean(path), cause(err)))
		case entry.IsDir() && path != top && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case isRegular(path) && !folder.gather(path):
			found = append(found, p.addFile(path, inFolder))
		}
		return ctx.Err()
	})
	p.folders[folder] = found
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// describeFolders notes on each folder what was passed over, once its files have been read.
func (p *plan) describeFolders() {
	for folder, found := range p.folders {
		var unrelated []string
		logs := 0
		for _, r := range found {
			if r.passedOver {
				unrelated = append(unrelated, filepath.Base(r.file.Path))
				folder.file.PassedOver = append(folder.file.PassedOver, r.file.Path)
			} else if !r.empty() {
				logs++
			}
		}
		folder.describeLibrary()
		switch {
		case logs == 0 && !folder.store.Empty(): // resources and build files are to be expected there
		case logs == 0:
			folder.notify(source.Error, "No log that Hotlens reads was found in this folder. "+howToLog)
		case len(unrelated) == 1:
			folder.notify(source.Info, fmt.Sprintf("Passed over %s, which is not a log that Hotlens reads.", unrelated[0]))
		case len(unrelated) > 1:
			folder.notify(source.Info, fmt.Sprintf("Passed over %d files that are not logs that Hotlens reads: %s.",
				len(unrelated), firstFew(unrelated)))
		}
		folder.passedOver = len(folder.file.Notices) == 0 && folder.store.Empty()
	}
}

// firstFew lists names in a notice.
func firstFew(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
