package profile

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Locate returns a copy of the profile whose frames have their Code. The log's times count from start, as will those
// of the copy. A zero start leaves them as they are. Loading does this for a run's profile.
func (p *Profile) Locate(log *jit.Log, start time.Time) *Profile {
	l := &locator{from: p, code: codeByMethod(log), complete: log.Coverage().Compilations == jit.Complete,
		latest: make([]placement, len(p.Stacks)), choices: map[string][]choice{}, candidates: map[*jvm.Method][]version{}}
	l.Profile = *p
	if p.Timed() && !start.IsZero() {
		l.Start, l.shift = start, p.Start.Sub(start)
	}
	if len(l.code) == 0 && l.shift == 0 {
		return &l.Profile
	}
	l.Frames, l.Stacks = slices.Clone(p.Frames), make([]Stack, 0, len(p.Stacks))
	l.CPU, l.Allocations = l.series(p.CPU), l.series(p.Allocations)
	return &l.Profile
}

type locator struct {
	Profile
	from  *Profile
	shift time.Duration
	// complete is set if the log has every compilation, so that the newest is known even without its tree.
	complete   bool
	code       map[jvm.Method][]*jit.Compilation
	candidates map[*jvm.Method][]version
	// choices holds the code that fits some frames, by their indexes.
	choices map[string][]choice
	// latest holds what each stack was last turned into. Samples come roughly in order of time, so it seldom changes.
	latest []placement

	key    []byte
	frames []int32
}

// placement is a located stack, and the time in which it holds.
type placement struct {
	from, until time.Duration
	stack       int32
}

// narrow ends the placement at a moment when the choice of code can change.
func (p *placement) narrow(now, change time.Duration) {
	if change <= now {
		p.from = max(p.from, change)
	} else {
		p.until = min(p.until, change)
	}
}

func (l *locator) series(from Series) Series {
	to := Series{Samples: slices.Clone(from.Samples), Weights: from.Weights}
	for i := range to.Samples {
		sample, now := &to.Samples[i], never-1
		if l.Timed() {
			sample.Time = max(sample.Time+l.shift, 0)
			now = sample.Time
		}
		latest := &l.latest[sample.Stack]
		if now < latest.from || now >= latest.until {
			*latest = l.place(l.from.Stacks[sample.Stack], now, *latest)
		}
		sample.Stack = latest.stack
	}
	return to
}

const never = time.Duration(math.MaxInt64)

// place locates a stack's frames, from the outermost.
func (l *locator) place(stack Stack, now time.Duration, before placement) placement {
	placed := placement{until: never}
	l.frames = append(l.frames[:0], stack.Frames...)
	for root := len(stack.Frames) - 1; root >= 0; root-- {
		if mode := l.Frames[stack.Frames[root]].Mode; mode != Compiled && mode != CompiledByC1 {
			continue
		}
		if best := l.choose(stack.Frames[:root+1], now, &placed); best != nil {
			root -= len(best) - 1
			copy(l.frames[root:], best)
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

// choose returns the located frames of the compiled method that is the last of frames, and of those inlined in it.
func (l *locator) choose(frames []int32, now time.Duration, placed *placement) []int32 {
	choices := l.choicesFor(frames)
	var best *choice
	valid := 0
	for i := range choices {
		c := &choices[i]
		placed.narrow(now, c.installed)
		placed.narrow(now, c.ended)
		if c.installed > now {
			continue
		}
		if c.ended > now && c.fit == exact {
			valid++
		}
		if best == nil || c.compare(best, now) > 0 {
			best = c
		}
	}
	if best == nil {
		return nil
	}
	return l.located(best, frames, valid > 1)
}

// version is installed code, and the time in which it took new calls.
type version struct {
	*jit.Compilation
	installed, ended time.Duration
}

// choice is a version that some frames can have run in.
type choice struct {
	version
	fit fit
	// path leads to the innermost of the inlined frames, of which there are depth.
	path  jit.Path
	depth int
	// frames holds the located frames once they are needed: as the only fit, and as one of several.
	frames [2][]int32
}

// fit says how well a tree agrees with a stack.
type fit uint8

const (
	noTree      fit = iota
	inlinesMore     // it also inlines the next frame, which the stack shows as a real call
	exact
)

// compare prefers the better fit, and then code that is valid. Of valid code, a loop spends its time in the optimized
// version even if that is only for OSR. Of code that is not, the newest is likeliest to be still on a stack.
func (c *choice) compare(d *choice, now time.Duration) int {
	valid := c.ended > now
	return cmp.Or(cmp.Compare(c.fit, d.fit), compareBools(valid, d.ended > now),
		compareBools(valid && c.Optimized(), valid && d.Optimized()), compareBools(valid && !c.OSR, valid && !d.OSR),
		cmp.Compare(c.installed, d.installed))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// maxUnmarkedDepth bounds how far inwards frames that don't say so are taken to be inlined.
const maxUnmarkedDepth = 48

// choicesFor returns the code that the last of frames can have run in.
func (l *locator) choicesFor(frames []int32) []choice {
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
	choices, known := l.choices[string(l.key)]
	if !known {
		for _, v := range versions {
			if c, ok := l.match(v, frames, depth); ok && (root.Mode != CompiledByC1 || !v.Optimized()) {
				choices = append(choices, c)
			}
		}
		l.choices[string(l.key)] = choices
	}
	return choices
}

// match follows frames inwards through a version's tree. Of those after the last, depth are inlined or, if the
// profile doesn't mark that, may be.
func (l *locator) match(v version, frames []int32, depth int) (choice, bool) {
	if v.Tree == nil {
		if !l.MarksInlining {
			depth = 0
		}
		return choice{version: v, depth: depth}, l.complete
	}
	c, calls := choice{version: v, fit: exact}, v.Tree.Calls
	for at := len(frames) - 1; at > 0; at-- {
		caller, callee := &l.Frames[frames[at]], &l.Frames[frames[at-1]]
		i := slices.IndexFunc(calls, func(call jit.Call) bool {
			return (call.BCI == caller.BCI || caller.BCI == jit.Unknown) && call.Outcome == jit.Inlined && sameMethod(call.Callee, callee.Method)
		})
		if i < 0 {
			break
		}
		if c.depth == depth {
			c.fit = inlinesMore
			break
		}
		c.path, c.depth, calls = append(c.path, i), c.depth+1, calls[i].Calls
	}
	return c, c.depth == depth || !l.MarksInlining
}

// located returns the frames of a choice, innermost first, and adds them to the profile the first time.
func (l *locator) located(c *choice, frames []int32, ambiguous bool) []int32 {
	made := &c.frames[max(compareBools(ambiguous, false), 0)]
	if *made != nil {
		return *made
	}
	for level := c.depth; level >= 0; level-- {
		frame := l.Frames[frames[len(frames)-1-level]]
		frame.Code, frame.Ambiguous = c.Compilation, ambiguous
		if c.fit != noTree {
			frame.Located, frame.Body = true, c.path[:level:level]
		}
		if level > 0 && frame.Mode != Inlined {
			frame.Mode, frame.ModeInferred = Inlined, true
		}
		*made, l.Frames = append(*made, int32(len(l.Frames))), append(l.Frames, frame)
	}
	return *made
}

// versions returns the code of a method, in the order of installation.
func (l *locator) versions(m *jvm.Method) []version {
	versions, known := l.candidates[m]
	if known {
		return versions
	}
	for _, c := range l.code[methodKey(m)] {
		if !sameMethod(c.Method, m) {
			continue
		}
		// A stamp is cut to milliseconds, and is taken a little after the code could first run.
		v := version{c, max(max(c.Finished, c.Started)-2*time.Millisecond, 0), never}
		if c.Invalidation != nil && c.Invalidation.Time != jit.Unknown {
			v.ended = c.Invalidation.Time
		}
		for i, older := range versions {
			if !c.OSR && !older.OSR && *older.Method == *c.Method && v.installed > 0 { // a method has one entry
				versions[i].ended = min(older.ended, v.installed)
			}
		}
		versions = append(versions, v)
	}
	l.candidates[m] = versions
	return versions
}

func codeByMethod(log *jit.Log) map[jvm.Method][]*jit.Compilation {
	code := map[jvm.Method][]*jit.Compilation{}
	for _, c := range log.Compilations {
		if c.Method != nil && c.State == jit.Installed && !c.Native {
			code[methodKey(c.Method)] = append(code[methodKey(c.Method)], c)
		}
	}
	for _, versions := range code {
		slices.SortStableFunc(versions, func(a, b *jit.Compilation) int { return cmp.Compare(a.Finished, b.Finished) })
	}
	return code
}

// methodKey is what a method's names in a profile and in a log always share.
func methodKey(m *jvm.Method) jvm.Method {
	class, _, _ := strings.Cut(m.Class, "/")
	return jvm.Method{Class: class, Name: m.Name}
}

// sameMethod compares a name from a log with one from a profile. A hidden class's suffix counts only where both are
// addresses: the recorder of JDK 8 and 11 writes a hash code there.
func sameMethod(a, b *jvm.Method) bool {
	if a == nil || a.Name != b.Name || a.Descriptor != b.Descriptor && a.Descriptor != "" && b.Descriptor != "" {
		return false
	}
	return a.Class == b.Class ||
		methodKey(a) == methodKey(b) && (!strings.Contains(a.Class, "/0x") || !strings.Contains(b.Class, "/0x"))
}
