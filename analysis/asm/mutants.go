package asm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Result is the comparison of one method of another run with the original's.
type Result struct {
	// Other is an index into the other runs.
	Other int
	// Method is nil where nothing names it.
	Method *jvm.Method
	// Original and Listing are nil where that side lacks the method.
	Original, Listing *Listing
	Comparison
	// Group is shared by the results of one method whose normalised code matches. It is 0 for the original's code,
	// and Unknown where Listing is missing, empty, cut or out of step.
	Group int
}

// CompareAll compares each method that matches a pattern, in each of the other runs, with the original's. The results
// are ordered by run and then by method.
func CompareAll(ctx context.Context, original []*Listing, others [][]*Listing, method jvm.Pattern) ([]Result, error) {
	jobs := planJobs(original, others, method)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	originals := make(normals, len(original))
	for _, l := range original {
		originals[l] = sync.OnceValues(func() (*Normal, error) { return loadNormal(ctx, l) })
	}
	for i := range jobs {
		group.Go(func() error { return jobs[i].run(ctx, originals) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return grouped(jobs), nil
}

// normals normalises each of the original's listings once, when it is first needed.
type normals map[*Listing]func() (*Normal, error)

// job computes one Result.
type job struct {
	Result
	pair
	// digest is a hash of the other's normalised code, which is too big to keep for each run, or zero if it is unusable.
	digest [sha256.Size]byte
}

func planJobs(original []*Listing, others [][]*Listing, method jvm.Pattern) []job {
	originals := groupByMethod(original)
	var jobs []job
	for run, listings := range others {
		first := len(jobs)
		for _, p := range pairUp(originals, groupByMethod(listings)) {
			j := job{Result: Result{Other: run, Method: cmp.Or(p.original.method, p.other.method)}, pair: p}
			if method.MatchesAll() || j.Method != nil && method.Match(j.Method.String()) {
				j.Original, j.Listing = p.listings()
				jobs = append(jobs, j)
			}
		}
		slices.SortStableFunc(jobs[first:], func(a, b job) int {
			x, y := cmp.Or(a.Method, &jvm.Method{}), cmp.Or(b.Method, &jvm.Method{})
			return cmp.Or(cmp.Compare(x.Class, y.Class), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Descriptor, y.Descriptor))
		})
	}
	return jobs
}

func loadNormal(ctx context.Context, l *Listing) (*Normal, error) {
	if err := ctx.Err(); err != nil || l == nil {
		return nil, err
	}
	code, err := l.Load(ctx)
	if err != nil {
		return nil, err
	}
	return Normalize(code), nil
}

// load returns the normalised code of one of the original's listings and of another, either of which may be nil.
func (n normals) load(ctx context.Context, original, other *Listing) (a, b *Normal, err error) {
	if original != nil {
		if a, err = n[original](); err != nil {
			return nil, nil, err
		}
	}
	b, err = loadNormal(ctx, other)
	return a, b, err
}

func (j *job) run(ctx context.Context, originals normals) (err error) {
	defer fault.Catch(&err)
	a, b, err := originals.load(ctx, j.Original, j.Listing)
	if err != nil {
		return err
	}
	j.Comparison = Compare(a, b)
	if !j.CodeMatches && b.whyUnusable() == "" {
		j.digest = b.digest()
	}
	if j.Verdict != Same {
		return nil
	}
	agree, err := j.overloadsAgree(ctx, originals)
	if !agree {
		j.Comparison = matching([]Doubt{{
			Kind:        "overload",
			Text:        "other listings of this name aren't shown to be the same, and without signatures they can be overloads",
			Remedy:      "print one overload at a time, with its signature in -XX:CompileCommand=print",
			Instruction: Unknown,
		}})
	}
	return err
}

// overloadsAgree reports whether the compilations that can be overloads of the method are the same as well.
func (j *job) overloadsAgree(ctx context.Context, originals normals) (bool, error) {
	if len(j.original.possibleOverloads) != len(j.other.possibleOverloads) {
		return false, nil
	}
	for i, overload := range j.original.possibleOverloads {
		a, b, err := originals.load(ctx, overload, j.other.possibleOverloads[i])
		if err != nil || Compare(a, b).Verdict != Same {
			return false, err
		}
	}
	return true, nil
}

func (n *Normal) digest() [sha256.Size]byte {
	text := []byte(n.notation())
	for _, line := range n.Lines {
		text = fmt.Appendf(text, "\n%s", line.Text)
	}
	return sha256.Sum256(text)
}

// grouped returns the results, with each method's groups numbered in the order in which they first occur.
func grouped(jobs []job) []Result {
	type identity struct {
		ordinal    int
		name       jvm.Method
		descriptor string
	}
	groups := map[identity]map[[sha256.Size]byte]int{}
	results := make([]Result, len(jobs))
	for i, j := range jobs {
		switch {
		case j.CodeMatches:
		case j.digest == [sha256.Size]byte{}:
			j.Group = Unknown
		default:
			id := identity{ordinal: j.ordinal}
			if j.ordinal == Unknown {
				id.name, id.descriptor = j.other.stableName(), j.other.descriptor()
			}
			if groups[id] == nil {
				groups[id] = map[[sha256.Size]byte]int{}
			}
			j.Group = cmp.Or(groups[id][j.digest], len(groups[id])+1)
			groups[id][j.digest] = j.Group
		}
		results[i] = j.Result
	}
	return results
}
