package join

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/lists"
)

// joinParts reads the files that hold parts of one recording again, together, since those can overlap, and a tree can
// lie across two. It gives all that they hold to the first of them.
func (j *joiner) joinParts(ctx context.Context) {
	for _, set := range sharingKeys(j.files) {
		found := j.Cache.recordings.get(j.known.recordings, lists.Map(set, (*entry).asRead), func() []contract.Contents {
			files := lists.Map(set, func(e *entry) *contract.File { return contract.NewFile(e.Source) })
			if found, err := formats.Named(set[0].Format).ReadTogether(ctx, files); err == nil {
				return found
			}
			return nil
		})
		for i, e := range set[:len(found)] {
			e.Runs, e.Notices = found[i].Runs, slices.Concat(e.Source.Notices, found[i].Notices)
			if i > 0 {
				set[0].absorb(e)
			}
		}
	}
}

// sharingKeys returns the sets of two or more files that their keys link, each in the order of the files.
func sharingKeys(files []*entry) [][]*entry {
	firsts, holders := make([]int, len(files)), map[string]int{}
	root := func(i int) int {
		for ; firsts[i] != i; i = firsts[i] {
			firsts[i] = firsts[firsts[i]]
		}
		return i
	}
	for i, e := range files {
		firsts[i] = i
		for _, key := range e.Keys {
			if other, ok := holders[key]; ok {
				a, b := root(i), root(other)
				firsts[max(a, b)] = min(a, b)
			}
			holders[key] = i
		}
	}
	sets := make([][]*entry, len(files))
	for i, e := range files {
		sets[root(i)] = append(sets[root(i)], e)
	}
	return slices.DeleteFunc(sets, func(set []*entry) bool { return len(set) < 2 })
}
