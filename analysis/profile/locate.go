package profile

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Locate returns a copy of the profile whose frames have their Code. The log's times count from start, as will those
// of the copy. A zero start leaves them as they are. Loading does this for a run's profile. If ctx is
// cancelled, samples are missing.
func (p *Profile) Locate(ctx context.Context, log *jit.Log, start time.Time) *Profile {
	l := &locator{from: p, code: codeByMethod(log), complete: log.Coverage().Compilations == jit.Complete,
		latest: make([]placement, len(p.Stacks)), chains: map[string]*chain{}, made: map[chainInCode][]int32{}, candidates: map[*jvm.Method][]version{}}
	l.Profile = *p
	if p.Timed() && !start.IsZero() {
		l.Start, l.shift = start, p.Start.Sub(start)
	}
	if len(l.code) == 0 && l.shift == 0 {
		return new(l.Profile)
	}
	l.Frames, l.Stacks = slices.Clone(p.Frames), make([]Stack, 0, len(p.Stacks))
	l.CPU, l.Allocations = l.series(ctx, p.CPU), l.series(ctx, p.Allocations)
	return new(l.Profile) // a copy, which lets the caches go
}

type locator struct {
	Profile
	from  *Profile
	shift time.Duration
	// complete is set if the log has every compilation, so that the newest is known even without its tree.
	complete   bool
	code       map[jvm.Method][]*jit.Compilation
	candidates map[*jvm.Method][]version
	// chains goes by the indexes of the frames.
	chains map[string]*chain
	// made holds the located frames of a chain.
	made map[chainInCode][]int32
	// latest holds what each stack was last turned into. Samples come roughly in order of time, so it seldom changes.
	latest []placement

	key    []byte
	frames []int32
	path   jit.Path
}

type chainInCode struct {
	*chain
	code      *jit.Compilation
	ambiguous bool
}

// placement is a located stack, and the time in which it holds.
type placement struct {
	period
	stack int32
}

// period is a time in which the choice of code stays the same. The zero period holds no moment.
type period struct{ from, until time.Duration }

func (p period) holds(now time.Duration) bool { return p.from <= now && now < p.until }

// narrow ends the period at a moment when the choice can change.
func (p *period) narrow(now, change time.Duration) {
	if change <= now {
		p.from = max(p.from, change)
	} else {
		p.until = min(p.until, change)
	}
}

func (l *locator) series(ctx context.Context, from Series) Series {
	to := Series{Samples: slices.Clone(from.Samples), Weights: from.Weights}
	for i := range to.Samples {
		if i%1024 == 0 && ctx.Err() != nil {
			return Series{}
		}
		sample, now := &to.Samples[i], never-1
		if l.Timed() {
			sample.Time = max(sample.Time+l.shift, 0)
			now = sample.Time
		}
		latest := &l.latest[sample.Stack]
		if !latest.holds(now) {
			*latest = l.place(l.from.Stacks[sample.Stack], now, *latest)
		}
		sample.Stack = latest.stack
	}
	return to
}

const never = time.Duration(math.MaxInt64)

// place locates a stack's frames, from the outermost.
func (l *locator) place(stack Stack, now time.Duration, before placement) placement {
	placed := placement{period: period{until: never}}
	l.frames = append(l.frames[:0], stack.Frames...)
	for root := len(stack.Frames) - 1; root >= 0; root-- {
		if mode := l.Frames[stack.Frames[root]].Mode; mode != Compiled && mode != CompiledByC1 {
			continue
		}
		c := l.chainAt(stack.Frames[:root+1])
		if c == nil {
			continue
		}
		if !c.holds(now) {
			l.choose(c, now)
		}
		placed.from, placed.until = max(placed.from, c.from), min(placed.until, c.until)
		if c.chosen != nil {
			root -= len(c.chosen) - 1
			copy(l.frames[root:], c.chosen)
		}
	}
	if before.until > 0 && slices.Equal(l.Stacks[before.stack].Frames, l.frames) {
		placed.stack = before.stack
		return placed
	}
	if !slices.Equal(stack.Frames, l.frames) {
		stack.Frames = slices.Clone(l.frames)
	}
	placed.stack, l.Stacks = int32(len(l.Stacks)), append(l.Stacks, stack)
	return placed
}

// chain is a compiled frame, those that are inlined in it, and the one that they call.
type chain struct {
	// frames is innermost first. Of those before the last, depth are inlined or, if the profile doesn't mark that, may be.
	frames   []int32
	depth    int
	versions []version
	// chosen holds the located frames for the period, or nil.
	chosen []int32
	period
}

// choose picks the code that a chain ran in at a moment.
func (l *locator) choose(c *chain, now time.Duration) {
	var best choice
	valid := 0
	c.period, c.chosen = period{until: never}, nil
	for i := range candidatesAt(c.versions, now, &c.period) {
		if valid > 0 && c.versions[i].ended <= now {
			continue
		}
		fitting := l.match(&c.versions[i], c)
		if fitting.ended > now && fitting.fit == exact {
			valid++
		}
		if fitting.compare(&best, now) > 0 {
			best = fitting
		}
	}
	if best.fit != ruledOut {
		c.chosen = l.located(best, c, valid > 1)
	}
}

// choice is a version that some frames can have run in.
type choice struct {
	version
	fit fit
	// depth counts the inlined frames.
	depth int
}

// fit says how well a tree agrees with a stack.
type fit uint8

const (
	ruledOut fit = iota
	noTree
	inlinesMore // it also inlines the next frame, which the stack shows as a real call
	exact
)

// compare prefers the better fit, and then code that is valid. Of valid code, a loop spends its time in the optimized
// version even if that is only for OSR. Of code that is not, the newest is likeliest to be still on a stack.
func (c *choice) compare(d *choice, now time.Duration) int {
	if c.fit != d.fit || c.fit == ruledOut {
		return cmp.Compare(c.fit, d.fit)
	}
	return cmp.Or(cmp.Compare(c.rank(now), d.rank(now)), cmp.Compare(c.installed, d.installed))
}

func (c *choice) rank(now time.Duration) int {
	switch {
	case c.ended <= now:
		return 0
	case !c.Optimized() && c.OSR:
		return 1
	case !c.Optimized():
		return 2
	case c.OSR:
		return 3
	}
	return 4
}

// maxUnmarkedDepth bounds how far inwards frames that don't say so are taken to be inlined.
const maxUnmarkedDepth = 48

// chainAt returns the chain whose compiled frame is the last of frames, or nil if the log has no code for that.
func (l *locator) chainAt(frames []int32) *chain {
	root := &l.Frames[frames[len(frames)-1]]
	versions := l.versions(root.Method)
	if len(versions) == 0 {
		return nil
	}
	depth := 0
	for depth < len(frames)-1 {
		mode := l.Frames[frames[len(frames)-2-depth]].Mode
		if mode != Inlined && (l.MarksInlining || mode != Compiled || depth == maxUnmarkedDepth) {
			break
		}
		depth++
	}
	frames = frames[max(len(frames)-2-depth, 0):] // with the one that is really called
	l.key = l.key[:0]
	for _, frame := range frames {
		l.key = binary.LittleEndian.AppendUint32(l.key, uint32(frame))
	}
	c := l.chains[string(l.key)]
	if c == nil {
		c = &chain{frames: frames, depth: depth, versions: versions}
		l.chains[string(l.key)] = c
	}
	return c
}

// match follows a chain inwards through a version's tree. It leaves the way to the innermost inlined frame in l.path.
func (l *locator) match(v *version, of *chain) choice {
	frames, depth := of.frames, of.depth
	l.path = l.path[:0]
	if l.Frames[frames[len(frames)-1]].Mode == CompiledByC1 && v.Optimized() {
		return choice{}
	}
	if v.Tree == nil {
		return l.withoutTree(v, depth)
	}
	c, calls := choice{version: *v, fit: exact}, v.Tree.Calls
	for at := len(frames) - 1; at > 0; at-- {
		caller, callee := &l.Frames[frames[at]], &l.Frames[frames[at-1]]
		i := slices.IndexFunc(calls, func(call jit.Call) bool {
			return call.Outcome == jit.Inlined && caller.mayCall(&call, callee.Method)
		})
		if i < 0 {
			break
		}
		if c.depth == depth {
			c.fit = inlinesMore
			break
		}
		l.path, c.depth, calls = append(l.path, i), c.depth+1, calls[i].Calls
	}
	switch {
	case c.depth == depth || !l.MarksInlining:
		return c
	case v.Recorded || v.Tree.Uncertain != "": // a call may be under the wrong caller
		return l.withoutTree(v, depth)
	}
	return choice{}
}

// withoutTree returns a choice that rests on time alone, if the log has all the other code that it could be.
func (l *locator) withoutTree(v *version, depth int) choice {
	if !l.complete {
		return choice{}
	}
	if !l.MarksInlining {
		depth = 0
	}
	return choice{version: *v, fit: noTree, depth: depth}
}

// located returns the frames of a choice, innermost first, and adds them to the profile the first time.
func (l *locator) located(c choice, of *chain, ambiguous bool) []int32 {
	key := chainInCode{of, c.Compilation, ambiguous}
	made, known := l.made[key]
	if known {
		return made
	}
	l.match(&c.version, of)
	frames, path := of.frames, slices.Clone(l.path)
	for level := c.depth; level >= 0; level-- {
		frame := l.Frames[frames[len(frames)-1-level]]
		frame.Code, frame.Ambiguous = c.Compilation, ambiguous
		if c.fit != noTree {
			frame.Located, frame.Body = true, path[:level:level]
		}
		if level > 0 && frame.Mode != Inlined {
			frame.Mode, frame.ModeInferred = Inlined, true
		}
		made, l.Frames = append(made, int32(len(l.Frames))), append(l.Frames, frame)
	}
	l.made[key] = made
	return made
}
