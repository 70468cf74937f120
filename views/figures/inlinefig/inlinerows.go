package inlinefig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// Filter picks calls. A tree shows those that pass, and the calls that lead to them.
type Filter struct {
	FailuresOnly, LateOnly bool
	// HideJDK leaves out the calls that the JDK makes to itself, below the compiled method's own.
	HideJDK bool
	// Search is matched against the callee and the reason.
	Search jvm.Pattern
	// Refusal, if set, passes only the calls that it covers.
	Refusal *jit.Refusal
}

// Narrows reports whether the filter asks for particular calls.
func (f Filter) Narrows() bool {
	return f.FailuresOnly || f.LateOnly || f.Refusal != nil || !f.Search.MatchesAll()
}

// Passes reports whether a call of a compilation is wanted. The caller is nil in the compiled method itself.
func (f Filter) Passes(c *jit.Compilation, caller *jvm.Method, call *jit.Call) bool {
	switch {
	case f.FailuresOnly && !call.Remains(),
		f.LateOnly && call.Late != jit.Late,
		f.Refusal != nil && !f.Refusal.Covers(c, call),
		f.HideJDK && caller != nil && jvm.InJDK(caller.Class) && jvm.InJDK(call.Callee.Class):
		return false
	}
	return f.Search.MatchesAll() || f.Search.Match(call.Callee.String()) || f.Search.Match(call.Reason())
}

// Options says how much of a tree to show. The zero value shows all.
type Options struct {
	// VM decides which refusals are routine.
	VM     jvm.VM
	Filter Filter
	Folded map[diagram.Key]bool
	// Depth, if above 0, folds the calls of that level. The compiled method's own are level 1.
	Depth int
	// Library, if set, turns bcis into lines of source.
	Library *classes.Library
	// Marks, from MarksOf, adds fired traps and eliminations to the boxes.
	Marks map[diagram.Key]Marks
	// Shares, if set, adds each call's share of samples, and HottestFirst then orders the calls of a method by it.
	Shares       *profile.Shares
	HottestFirst bool
}

// samples returns how many have a call on their stack.
func (o Options) samples(call *jit.Call) int64 {
	if o.Shares == nil {
		return 0
	}
	return o.Shares.Call(call).Total
}

// order returns the indexes of a method's calls, as they are shown.
func (o Options) order(calls []jit.Call) []int {
	order := make([]int, len(calls))
	for i := range order {
		order[i] = i
	}
	if o.HottestFirst {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(o.samples(&calls[b]), o.samples(&calls[a])) })
	}
	return order
}

// Row is a call that is on show, in the diagram or the outline.
type Row struct {
	Key  diagram.Key
	Call *jit.Call
	// Depth is 0 for a call in the compiled method.
	Depth int
	// Passes is false for a call that is shown only because it leads to one that passes the filter.
	Passes bool
	// Below is the number of rows under this one, whether or not it is folded.
	Below int
	Fold  diagram.Fold
	// Count is how many of the site's profiled calls went this way, or jit.Unknown.
	Count int
}

// ownCount shares a site's calls out among its targets. The virtual call that is left over gets what they don't take.
func ownCount(call *jit.Call, siblings []jit.Call) int {
	if call.Profile == nil || call.Profile.Total <= 0 {
		return words.CallCount(call)
	}
	rest, shared := call.Profile.Total, false
	for i := range siblings {
		if other := &siblings[i]; other != call && other.Profile == call.Profile {
			receiver, _ := words.OwnReceiver(other)
			rest, shared = rest-receiver.Count, true
		}
	}
	if !shared {
		return words.CallCount(call)
	}
	if receiver, ok := words.OwnReceiver(call); ok {
		return receiver.Count
	}
	return max(0, rest)
}

// CallKey returns the key of the call at a path.
func CallKey(path jit.Path) diagram.Key {
	key := []byte(figures.RootKey)
	for _, index := range path {
		key = strconv.AppendInt(append(key, '.'), int64(index), 10)
	}
	return diagram.Key(key)
}

// CallPath is the reverse of CallKey.
func CallPath(key diagram.Key) jit.Path {
	var path jit.Path
	for _, step := range strings.Split(string(key), ".")[1:] {
		index, _ := strconv.Atoi(step)
		path = append(path, index)
	}
	return path
}

// Rows returns the calls on show, parents first.
func Rows(c *jit.Compilation, opts Options) []Row {
	if c.Tree == nil {
		return nil
	}
	var rows []Row
	var visit func(path jit.Path, caller *jvm.Method, calls []jit.Call) int
	visit = func(path jit.Path, caller *jvm.Method, calls []jit.Call) (count int) {
		for _, i := range opts.order(calls) {
			call, here, at := &calls[i], append(slices.Clip(path), i), len(rows)
			rows = append(rows, Row{Key: CallKey(here), Call: call, Depth: len(path), Passes: opts.Filter.Passes(c, caller, call), Count: ownCount(call, calls)})
			below := visit(here, call.Callee, call.Calls)
			row := &rows[at]
			switch row.Below = below; {
			case below == 0 && !row.Passes:
				rows = rows[:at]
				continue
			case below > 0 && (opts.Folded[row.Key] || len(here) == opts.Depth):
				row.Fold, rows = diagram.Folded, rows[:at+1]
			case below > 0:
				row.Fold = diagram.Unfolded
			}
			count += 1 + below
		}
		return count
	}
	visit(nil, nil, c.Tree.Calls)
	return rows
}

// FoldToFit returns the folds that leave about limit calls on show. Where the compilation's calls have samples, it
// opens those, hottest first. Otherwise it opens shallow calls first, and among them those with few children, so that
// one crowded callee doesn't use up the room, unless half of it would stay empty.
func FoldToFit(c *jit.Compilation, opts Options, limit int) map[diagram.Key]bool {
	rows := Rows(c, Options{Filter: opts.Filter})
	children := func(from, to int) (indexes []int) {
		for i := from; i < to; i += 1 + rows[i].Below {
			indexes = append(indexes, i)
		}
		return indexes
	}
	folded := map[diagram.Key]bool{}
	for _, row := range rows {
		if row.Below > 0 {
			folded[row.Key] = true
		}
	}
	level := children(0, len(rows))
	shown := len(level)
	// unfold opens a row if there is room, and returns the rows that this shows.
	unfold := func(i int) []int {
		below := children(i+1, i+1+rows[i].Below)
		if shown+len(below) > limit && shown >= limit/2 {
			return nil
		}
		delete(folded, rows[i].Key)
		shown += len(below)
		return below
	}
	heat := func(a, b int) int { return cmp.Compare(opts.samples(rows[a].Call), opts.samples(rows[b].Call)) }
	for len(level) > 0 && limit > 0 {
		i := slices.MaxFunc(level, heat)
		if opts.samples(rows[i].Call) == 0 {
			break
		}
		level = slices.DeleteFunc(level, func(other int) bool { return other == i })
		level = append(level, unfold(i)...)
	}
	if len(rows) > limit/3 && slices.ContainsFunc(rows, func(row Row) bool { return opts.samples(row.Call) > 0 }) && !opts.Filter.Narrows() {
		return folded // cold calls would push the hot ones off the screen
	}
	for len(level) > 0 {
		slices.SortStableFunc(level, func(a, b int) int { return rows[a].Below - rows[b].Below })
		var next []int
		for _, i := range level {
			next = append(next, unfold(i)...)
		}
		level = next
	}
	return folded
}
