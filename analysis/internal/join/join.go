// Package join decides which files are of one JVM run or of one AOT cache, and merges what they hold. It goes by
// what the readers declare, and knows no format by name.
package join

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// File is an input as it was read. Joining doesn't change it, so snapshots share it.
type File struct {
	// Path is as the user gave it. Key is the Canonical path, or empty for a stream.
	Path, Key string
	// Source is nil if nothing points into the file.
	Source *source.File
	contract.Contents
	// Blank is set for text with nothing to show, which may still be a piece of a rotated log.
	Blank bool
}

// Canonical returns one name for all the ways to spell a path.
func Canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// Run is all that the files say about one JVM run or one cache.
type Run struct {
	// Files holds indexes of the files, in ascending order.
	Files []int
	VM    jvm.VM
	JIT   *jit.Log
	AOT   *aot.Cache
	contract.Models
	// Unconfirmed counts the tasks in side files that succeeded after the log itself stops.
	Unconfirmed int
}

// Cache holds the costly results of one join, which the next reuses where their files are the same.
type Cache struct {
	rotations []*rotation
	maps      []*decodedMap
}

// Result is the outcome of Files.
type Result struct {
	Runs []*Run
	// Notices holds all the notices of each file, those from reading included.
	Notices [][]source.Notice
	Cache   Cache
}

// Files makes runs of files. If ctx is cancelled, the result is incomplete.
func Files(ctx context.Context, files []*File, known Cache) Result {
	j := new(joiner)
	for i, file := range files {
		e := &entry{File: *file, read: file, index: i}
		e.Notices = slices.Clone(e.Notices)
		j.files = append(j.files, e)
	}
	j.joinRotated(ctx, known.rotations)
	j.dropCopies()
	j.joinJVMs(ctx)
	j.joinCaches(ctx, known.maps)
	for _, e := range j.files {
		j.Notices = append(j.Notices, e.Notices)
	}
	return j.Result
}

type joiner struct {
	Result
	files []*entry
}

// entry is a join's own copy of a File. A file that is counted as part of another has no contents here.
type entry struct {
	File
	read  *File
	index int
	// aliases holds the indexes of the files that repeat this one, or are further pieces of it.
	aliases []int
}

// absorb makes e stand for another file.
func (e *entry) absorb(other *entry) {
	e.aliases = append(append(e.aliases, other.index), other.aliases...)
	other.Contents = contract.Contents{Notices: other.Notices}
}

// notify adds a notice, once.
func (e *entry) notify(severity source.Severity, format string, args ...any) {
	e.add(source.Notice{Severity: severity, Text: fmt.Sprintf(format, args...)})
}

func (e *entry) add(notice source.Notice) {
	if !slices.ContainsFunc(e.Notices, func(n source.Notice) bool { return n.Text == notice.Text }) {
		e.Notices = append(e.Notices, notice)
	}
}

// addFile lists a file and its aliases in the run.
func (r *Run) addFile(file *entry) {
	r.Files = append(append(r.Files, file.index), file.aliases...)
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
}

// dropCopies counts a file that has the text of an earlier one as that one.
func (j *joiner) dropCopies() {
	bySize := map[int64][]*entry{}
	for _, e := range j.files {
		if e.Empty() {
			continue
		}
		alike := bySize[e.Source.Size()]
		if i := slices.IndexFunc(alike, e.repeats); i >= 0 {
			alike[i].absorb(e)
			e.Notices = nil
			e.notify(source.Info, "It has the same text as %s, and is counted once.", alike[i].Path)
		} else if !e.mayBeMutant() {
			bySize[e.Source.Size()] = append(alike, e)
		}
	}
}

// mayBeMutant reports whether the file is a console with listings. Two equivalent mutants can print the very same
// text, and each needs a verdict.
func (e *entry) mayBeMutant() bool {
	return slices.ContainsFunc(e.Runs, func(r *contract.Run) bool { return len(r.Listings) > 0 && !r.CopiesConsole })
}

// repeats reports whether e has the text of another file of its size.
func (e *entry) repeats(other *entry) bool {
	const chunk = 16 << 10
	ours, theirs := make([]byte, chunk), make([]byte, chunk)
	for at := int64(0); at < e.Source.Size(); at += chunk {
		n, _ := e.Source.ReadAt(ours, at)
		m, _ := other.Source.ReadAt(theirs, at)
		if n == 0 || !bytes.Equal(ours[:n], theirs[:m]) {
			return false
		}
	}
	return true
}
