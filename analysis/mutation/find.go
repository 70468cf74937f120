package mutation

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/recording"
)

// maxWalked bounds the search of a folder, which can be any folder that a listing happens to lie in.
const maxWalked = 100_000

// program is a side's class files.
type program struct {
	classes.Build
	// places holds the folders and jars that they are in.
	places []string
	// flaw says why they may not be all that ran, or is nil.
	flaw error
	// overlay is set if they are known to replace classes of the original, whose other classes ran as well.
	overlay bool
}

// finder finds the class files that belong to each listing.
type finder struct {
	reader classes.BuildReader
	// listingsIn counts the sides by the folder, and by the stem, of their files.
	listingsIn, listingsAt map[string]int
	// onClassPath holds the entries that were read, as most are on the class path of every side.
	onClassPath map[string]classPathEntry
}

type classPathEntry struct {
	program
	newest time.Time
}

func newFinder(sides []Side) *finder {
	f := &finder{listingsIn: map[string]int{}, listingsAt: map[string]int{}, onClassPath: map[string]classPathEntry{}}
	for _, s := range sides {
		if len(s.Listings) > 0 {
			f.listingsIn[absolute(filepath.Dir(s.Path))]++
			f.listingsAt[absolute(stemOf(s.Path))]++
		}
	}
	return f
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}

// stemOf returns a path without its extension and that of its compression.
func stemOf(path string) string {
	path = strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// find returns a side's class files, or nil. They are in a folder or jar of the listing's name, or else in the
// listing's own folder, or else on the class path that was recorded with it. Those that hold none of the listed
// classes are there by chance.
func (f *finder) find(ctx context.Context, s Side) *program {
	if s.Classes != "" && len(s.Listings) > 0 {
		return f.read(ctx, s.Classes, s.Path)
	}
	if !isFile(s.Path) || len(s.Listings) == 0 {
		return nil // a stream, or a member of an archive
	}
	folder, stem := filepath.Dir(s.Path), stemOf(s.Path)
	if f.listingsAt[absolute(stem)] == 1 {
		for _, place := range []string{stem, stem + ".jar"} {
			if p := f.read(ctx, place, s.Path); p.isOf(s) {
				return p
			}
		}
	}
	if f.listingsIn[absolute(folder)] > 1 {
		return nil
	}
	if p := f.read(ctx, folder, s.Path); p.isOf(s) || p.overlay {
		return p
	}
	if p := f.readClassPath(ctx, folder); p.isOf(s) {
		return p
	}
	return nil
}

func (p *program) isOf(s Side) bool {
	for _, l := range s.Listings {
		if l.Method != nil && p.Build[l.Method.Class] != nil {
			return true
		}
	}
	return false
}

// read reads a folder or a jar, less the parts that belong to other listings than this one.
func (f *finder) read(ctx context.Context, place, listing string) *program {
	extension := strings.TrimPrefix(listing, stemOf(listing))
	files, err := classFilesIn(ctx, place, func(path string) bool {
		stem := strings.TrimSuffix(path, ".jar")
		return stem != stemOf(listing) && (f.listingsAt[absolute(stem)] > 0 || isFile(stem+extension)) ||
			f.listingsIn[absolute(path)] > 0 || isFile(filepath.Join(path, filepath.Base(listing)))
	})
	build, unread := f.reader.Read(ctx, files)
	return &program{Build: build, places: []string{place}, flaw: cmp.Or(err, unread), overlay: len(build) == 1 && isPITMutant(place)}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isPITMutant reports whether a folder is one that PIT exported, with the one class that it changed.
func isPITMutant(folder string) bool {
	path := filepath.Join(folder, "details.txt")
	if !isFile(path) {
		return false
	}
	details, _ := os.ReadFile(path)
	return strings.HasPrefix(string(details), "MutationDetails")
}

// classFilesIn lists the class files and jars in a place.
func classFilesIn(ctx context.Context, place string, skip func(path string) bool) (files []string, failure error) {
	add := func(path string) {
		if (filepath.Ext(path) == ".class" || classes.IsJar(path)) && !strings.HasPrefix(filepath.Base(path), "._") {
			files = append(files, path)
		}
	}
	if isFile(place) {
		add(place)
		return files, nil
	}
	// The separator makes the walk follow a place that is itself a link.
	top, walked := place+string(filepath.Separator), 0
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch walked++; {
		case err != nil:
			failure = cmp.Or(failure, err)
		case walked > maxWalked:
			files, failure = nil, fmt.Errorf("%s holds more than %d files", place, maxWalked)
			return fs.SkipAll
		case path == top:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || skip(path)):
			return fs.SkipDir
		case !classes.IsJar(path) || !skip(path):
			add(path)
		}
		return ctx.Err()
	})
	return files, failure
}

// readClassPath reads the class path of a recording as the JVM does: the first entry that has a class supplies it.
func (f *finder) readClassPath(ctx context.Context, folder string) *program {
	p := &program{Build: classes.Build{}}
	var recorded time.Time
	p.places, recorded = recording.ReadClassPath(folder)
	for _, place := range slices.Backward(p.places) {
		if !recording.IsLocal(place) {
			p.flaw = fmt.Errorf("%s is no path on this machine", place)
			continue
		}
		entry := f.readEntry(ctx, place)
		if p.flaw = cmp.Or(entry.flaw, p.flaw); entry.newest.After(recorded) {
			p.flaw = fmt.Errorf("%s has been built again since the recording", place)
		}
		maps.Copy(p.Build, entry.Build)
	}
	return p
}

func (f *finder) readEntry(ctx context.Context, place string) classPathEntry {
	if entry, ok := f.onClassPath[place]; ok {
		return entry
	}
	files, err := classFilesIn(ctx, place, classes.IsJar)
	build, unread := f.reader.Read(ctx, files)
	if !isFile(place) { // the JVM looks only in the package's folder
		files = nil
		for name := range build {
			files = append(files, filepath.Join(place, strings.ReplaceAll(name, ".", "/")+".class"))
		}
		build, unread = f.reader.Read(ctx, files)
	}
	var newest time.Time
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	f.onClassPath[place] = classPathEntry{program{Build: build, flaw: cmp.Or(err, unread)}, newest}
	return f.onClassPath[place]
}
