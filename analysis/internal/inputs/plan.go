package inputs

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/join"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/analysis/source"
)

// origin says how a file came to be read, which decides how much is made of a failure.
type origin uint8

const (
	named     origin = iota // by the user
	inFolder                // found in a folder or an archive, and perhaps no log at all
	besideLog               // a compiler thread's file, next to the log of a JVM that didn't exit
)

// plan lists the files of one load, each once, in a stable order.
type plan struct {
	files   []*File
	byKey   map[string]*File
	folders map[*File][]*File
}

func (p *plan) addInput(ctx context.Context, input Input) {
	if input.Reader != nil {
		f := newFile(input.Path, named)
		f.stream = input.Reader
		p.files = append(p.files, f)
	} else if info, err := os.Stat(input.Path); err == nil && info.IsDir() {
		p.addFolder(ctx, input.Path, input.ClassesOnly)
	} else {
		p.addFile(input.Path, named)
	}
}

func (p *plan) addFile(path string, from origin) *File {
	key := join.Canonical(path)
	if f := p.byKey[key]; f != nil {
		f.origin = min(f.origin, from)
		return f
	}
	f := newFile(path, from)
	f.Key = key
	if info, err := os.Stat(path); err == nil {
		f.weight = max(1, info.Size())
	}
	p.byKey[key] = f
	p.files = append(p.files, f)
	return f
}

// addFolder adds the regular files below root, of which classes and sources go into the folder's own store. It
// enters neither hidden folders, nor links to folders, nor the folder with the output of an experiment's program.
func (p *plan) addFolder(ctx context.Context, root string, classesOnly bool) {
	folder := p.addFile(root, named)
	if _, seen := p.folders[folder]; seen {
		return
	}
	folder.classesOnly = classesOnly
	folder.Format, folder.weight = formats.Folder, 0
	var found []*File
	// The separator makes the walk follow a root that is itself a link.
	top := root + string(filepath.Separator)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			folder.notify(source.Warning, fmt.Sprintf("%s can't be listed: %s.", filepath.Clean(path), cause(err)))
		case entry.IsDir() && path != top && (isSkippedFolder(entry.Name()) || recording.IsOutput(path)):
			return fs.SkipDir
		case isAppleDouble(entry.Name()):
		case isRegular(path) && !folder.gather(path) && !classesOnly:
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

// addMembers puts the members of each archive that was read in its place, and returns them. An archive that the user
// named becomes a folder, and one that was found becomes part of its folder.
func (p *plan) addMembers() (added []*File) {
	homes, members := map[*File]*File{}, map[*File][]*File{}
	var files []*File
	for _, f := range p.files { // a folder comes before its files
		for _, found := range p.folders[f] {
			homes[found] = f
		}
		if files = append(files, f); f.archive == nil {
			continue
		}
		if f.origin == named {
			members[f] = f.archive.moveInto(f, f.weight)
		} else {
			members[f], f.passedOver = f.archive.moveInto(homes[f], f.weight), true
		}
		files, added, f.archive = append(files, members[f]...), append(added, members[f]...), nil
	}
	p.files = files
	for folder, found := range p.folders {
		var all []*File
		for _, f := range found {
			if inside, isArchive := members[f]; isArchive {
				all = append(all, inside...)
			} else {
				all = append(all, f)
			}
		}
		p.folders[folder] = all
	}
	for f, inside := range members {
		if f.origin == named {
			p.folders[f] = inside
		}
	}
	return added
}

// belongsBesideLogs matches a recorder's settings, and a cache and what it was made from.
var belongsBesideLogs = regexp.MustCompile(`\.(?:jfc|aot|aotconf|aot\.config|jsa|classlist)$`)

// describeFolders notes on each folder or archive what was passed over, once its files have been read.
func (p *plan) describeFolders() {
	for folder, found := range p.folders {
		var unrelated, unsearched []string
		logs := 0
		for _, f := range found {
			if f.passedOver {
				folder.Unrelated = append(folder.Unrelated, f.Path)
			}
			switch {
			case f.unsearched:
				unsearched = append(unsearched, unpack.ShortPath(f.Path))
			case f.passedOver && belongsBesideLogs.MatchString(f.Path):
			case f.passedOver:
				unrelated = append(unrelated, unpack.ShortPath(f.Path))
			case !f.Empty():
				logs++
			}
		}
		if len(unsearched) > 0 {
			folder.notify(source.Info, fmt.Sprintf("Passed over %s, having found no log in the first %d MB. To have all of such a file "+
				"read, open it by name, or unpack the archive that it is in.", contract.FirstFew(unsearched), searchSize>>20))
		}
		folder.describeLibrary()
		switch {
		case logs == 0 && (folder.classesOnly || !folder.store.Empty()): // resources and build files are to be expected there
		case logs == 0 && folder.Format == formats.Archive && len(folder.Notices) > 0: // those say why
			folder.notify(source.Error, "No log could be read from this archive.")
		case logs == 0:
			folder.notify(source.Error, "No log that Hotlens reads was found in this "+folder.Format+". "+howToLog)
		case len(unrelated) == 1:
			folder.notify(source.Info, fmt.Sprintf("Passed over %s, which is not a log that Hotlens reads.", unrelated[0]))
		case len(unrelated) > 1:
			folder.notify(source.Info, fmt.Sprintf("Passed over %d files that are not logs that Hotlens reads: %s.",
				len(unrelated), contract.FirstFew(unrelated)))
		}
		folder.passedOver = len(folder.Notices) == 0 && folder.store.Empty()
	}
}
