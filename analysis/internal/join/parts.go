package join

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
)

// whole is what was read again from files that hold parts of one recording, since those can overlap, and a tree can
// lie across two.
type whole struct {
	parts []*File
	found []contract.Contents
}

// joinParts gives all that such files hold to the first of them. known is the wholes of the join before.
func (j *joiner) joinParts(ctx context.Context, known map[*File]*whole) {
	for _, set := range sharingKeys(j.files) {
		w, files := new(whole), []*contract.File{}
		for _, e := range set {
			w.parts, files = append(w.parts, e.read), append(files, contract.NewFile(e.Source))
		}
		var err error
		if before := known[w.parts[0]]; before != nil && slices.Equal(before.parts, w.parts) {
			w = before
		} else if w.found, err = formats.Named(set[0].Format).ReadTogether(ctx, files); err != nil {
			return
		}
		j.Cache.wholes[w.parts[0]] = w
		for i, e := range set {
			e.Runs, e.Notices = w.found[i].Runs, slices.Concat(e.Source.Notices, w.found[i].Notices)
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
