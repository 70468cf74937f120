// Package join decides which files are of one JVM run or of one AOT cache, and merges what they hold. It goes by
// what the readers declare, and knows no format by name.
package join

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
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
	rotations  memo[*File, *rotation]
	recordings memo[*File, []contract.Contents]
	maps       memo[*aotmap.Piece, *decodedMap]
}

// memo holds results that were each made of some parts, by the first of those.
type memo[P comparable, R any] map[P]made[P, R]

type made[P, R any] struct {
	parts  []P
	result R
}

// get returns the result for some parts and keeps it. It calls work unless an earlier memo has the same parts.
func (m memo[P, R]) get(earlier memo[P, R], parts []P, work func() R) R {
	known := earlier[parts[0]]
	if !slices.Equal(known.parts, parts) {
		known = made[P, R]{parts, work()}
	}
	m[parts[0]] = known
	return known.result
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
	j := &joiner{known: known}
	j.Cache = Cache{memo[*File, *rotation]{}, memo[*File, []contract.Contents]{}, memo[*aotmap.Piece, *decodedMap]{}}
	for i, file := range files {
		e := &entry{File: *file, read: file, index: i}
		e.Notices = slices.Clone(e.Notices)
		j.files = append(j.files, e)
	}
	j.joinRotated(ctx)
	j.dropCopies(ctx)
	j.joinParts(ctx)
	j.joinJVMs(ctx)
	if ctx.Err() == nil {
		j.joinCaches(ctx)
	}
	for _, run := range j.Runs {
		slices.Sort(run.Files)
		run.Files = slices.Compact(run.Files)
	}
	j.Notices = lists.Map(j.files, func(e *entry) []source.Notice { return e.Notices })
	return j.Result
}

type joiner struct {
	Result
	known Cache // of the join before
	files []*entry
}

// entry is a join's own copy of a File. A file that is counted as part of another has no contents here.
type entry struct {
	File
	read  *File
	index int
	// aliases holds the indexes of the files that repeat this one, or are further pieces of it.
	aliases []int
	// folder is the Canonical path of its folder, once that is needed.
	folder string
}

func (e *entry) asRead() *File { return e.read }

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

// addFile lists a file and its aliases in the run. Files puts the list in order.
func (r *Run) addFile(file *entry) {
	r.Files = append(append(r.Files, file.index), file.aliases...)
}

// dropCopies counts a file that has the text of an earlier one as that one.
func (j *joiner) dropCopies(ctx context.Context) {
	logs := lists.Filter(j.files, func(e *entry) bool { return !e.Empty() && !e.mayBeMutant() })
	for _, files := range lists.GroupBy(logs, func(e *entry) int64 { return e.Source.Size() }) {
		// Most files differ early on, and need not be read to their ends.
		for _, alike := range sameText(ctx, files, 16<<10) {
			for _, copies := range sameText(ctx, alike, alike[0].Source.Size()) {
				for _, e := range copies[1:] {
					copies[0].absorb(e)
					e.Notices = nil
					e.notify(source.Info, "It has the same text as %s, and is counted once.", copies[0].Path)
				}
			}
		}
	}
}

// mayBeMutant reports whether the file is a console with listings. Two equivalent mutants can print the very same
// text, and each needs a verdict.
func (e *entry) mayBeMutant() bool {
	return slices.ContainsFunc(e.Runs, func(r *contract.Run) bool { return len(r.Listings) > 0 && !r.CopiesConsole })
}

// sameText returns the sets of two or more files that agree in their first n bytes.
func sameText(ctx context.Context, files []*entry, n int64) (sets [][]*entry) {
	if len(files) < 2 {
		return nil
	}
	bySum, buffer := map[string][]*entry{}, make([]byte, min(n+1, 64<<10))
	for _, e := range files {
		if ctx.Err() != nil {
			return nil
		}
		sum := sha256.New()
		if read, _ := io.CopyBuffer(sum, io.NewSectionReader(e.Source, 0, n), buffer); read == min(n, e.Source.Size()) {
			key := string(sum.Sum(nil))
			bySum[key] = append(bySum[key], e)
		}
	}
	for _, set := range bySum {
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	return sets
}
