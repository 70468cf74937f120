package jittext

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

const (
	// enoughStarts is how many compilations a compiler must get through without any sign of overlap before it is
	// taken to have one thread.
	enoughStarts = 25
	// maxOpen bounds the compilations of one compiler that are weighed as the owner of a line.
	maxOpen = 24
	// A compilation is taken to be over after this long without a sign of life: C1 prints as it starts, and C2 on
	// installing, but C2 may work for long before that.
	printingTime = 2 * time.Second
	workingTime  = time.Minute
	// invokeSize is the length of the shortest call instruction.
	invokeSize = 3
	// usualDepth is enough for most trees.
	usualDepth = 8
)

// owners works out who printed each line of a log that doesn't name threads. A line goes to the one open
// compilation that can have printed it; if there are several, all are marked.
type owners struct {
	*run
	// alone is set for a compiler that is taken to have one thread, and lockstep if, as under -Xbatch, one
	// compilation is taken to be over when the next starts. overlap and crossed record what refutes them.
	alone, overlap    [jit.C2 + 1]bool
	lockstep, crossed bool

	open       [jit.C2 + 1][]*task
	now        time.Duration
	previous   *task // owns the line before, if that was an inlining line
	lastC2     *task
	orphans    []int32
	candidates []*task
}

// attributeByWording starts from the simplest account of the threads, and tries again whenever the log refutes it.
func (n *run) attributeByWording() {
	o := owners{run: n, lockstep: true}
	var starts [jit.JVMCI + 1]int
	for _, t := range n.tasks {
		starts[t.Compiler]++
		o.lockstep = o.lockstep && t.blocking
	}
	o.overlap[jit.C2] = n.c2Overlaps()
	if !n.streamed {
		n.findWhenC2Prints(!o.overlap[jit.C2] && n.c2PrintsEarly())
	}
	if !n.streamed && len(n.tasks) > 0 {
		n.markC2Trees()
	}
	batch := o.lockstep
	for {
		// The JVM never has more threads for C1 than for C2.
		c1, c2 := !o.overlap[jit.C1], !o.overlap[jit.C1] && !o.overlap[jit.C2]
		alone := [...]bool{jit.C1: c1 && (batch || starts[jit.C1] >= enoughStarts), jit.C2: c2 && (batch || starts[jit.C2] >= enoughStarts)}
		o = owners{run: n, alone: alone, overlap: o.overlap, lockstep: batch && c2 && !o.crossed, crossed: o.crossed}
		if o.pass() {
			break
		}
		n.claims = n.claims[:0]
		for _, t := range n.tasks {
			t.claimed, t.uncertain, t.active = 0, "", t.Started
		}
	}
	n.adopt(o.orphans)
}

// pass attributes every line, and reports false as soon as the log refutes the account of the threads.
func (o *owners) pass() bool {
	for i := range o.events {
		e, at := &o.events[i], int32(i)
		switch e.kind {
		case headerLine:
			o.header(at)
		case callLine:
			o.call(at)
		case profileLine:
			if o.lastC2 == nil {
				o.orphans = append(o.orphans, at)
			} else {
				o.claim(o.lastC2, at)
				o.previous = o.lastC2
			}
		case damagedLine:
			o.doubtAll(at, linesLost)
		case collision:
			o.overlap[jit.C1] = true
		default:
		}
		if o.alone[jit.C1] && o.overlap[jit.C1] || o.alone[jit.C2] && (o.overlap[jit.C1] || o.overlap[jit.C2]) || o.lockstep && o.crossed {
			return false
		}
	}
	return true
}

func (o *owners) header(at int32) {
	o.previous = nil
	h := &o.headers[o.events[at].detail]
	o.now = max(h.time, 0)
	if h.meaning != starts {
		for _, t := range o.open[jit.C2] {
			if t.installedAt == at {
				t.active = o.now
			}
		}
		return
	}
	t := o.taskAt(at)
	if t == nil || t.startedAt != at || t.Compiler != jit.C1 && t.Compiler != jit.C2 {
		return
	}
	if t.room == nil {
		t.room = o.rooms.take(usualDepth)
	}
	t.room = append(t.room[:0], int32(t.BytecodeSize))
	open := o.open[t.Compiler]
	if o.alone[t.Compiler] {
		open = open[:0]
	}
	open = slices.DeleteFunc(open, func(t *task) bool { return o.over(t, at) })
	if len(open) == maxOpen {
		open[0].doubt(severalOwners)
		open = slices.Delete(open, 0, 1)
	}
	o.open[t.Compiler] = append(open, t)
}

// over reports whether a task can print no more.
func (o *owners) over(t *task, at int32) bool {
	installed := t.installedAt != 0 && t.installedAt < at
	switch {
	case t.closedAt != 0 && t.closedAt < at, installed && o.streamed:
		return true
	case t.Compiler == jit.C2 && !o.streamed && t.claimed > 0 && t.uncertain == "" && t != o.previous:
		return true
	case o.alone[t.Compiler] || t.active == jit.Unknown:
		return false
	case t.Compiler == jit.C1 || installed:
		return o.now-t.active > printingTime
	}
	return t.installedAt == 0 && o.now-t.active > workingTime
}

func (o *owners) call(at int32) {
	e := &o.events[at]
	o.candidates = o.candidates[:0]
	// Rivals then matter only if the line would put them in doubt, and in a busy log few are left that it could.
	goesOn := o.goesOnInDoubt(at)
	if goesOn {
		o.candidates = append(o.candidates, o.previous)
	}
	for _, compiler := range [...]jit.Compiler{jit.C1, jit.C2} {
		if !differ(e.compiler, compiler) {
			for _, t := range o.open[compiler] {
				if (!goesOn || t.uncertain == "") && o.canOwn(t, at) {
					o.candidates = append(o.candidates, t)
				}
			}
		}
	}
	if len(o.candidates) > 1 && e.compiler == jit.NoCompiler {
		o.narrowByChild(at)
	}
	var owner *task
	switch len(o.candidates) {
	case 0:
		owner = o.misfit(at)
	case 1:
		owner = o.candidates[0]
	default:
		owner = o.likeliest()
		for _, t := range o.candidates {
			t.doubt(severalOwners)
		}
	}
	if o.previous = owner; owner == nil {
		o.orphans = append(o.orphans, at)
		return
	}
	o.take(owner, at)
}

// goesOnInDoubt reports whether the owner of the line before is in doubt, and gets this line whatever its rivals.
func (o *owners) goesOnInDoubt(at int32) bool {
	t, compiler := o.previous, o.events[at].compiler
	if t == nil || t.uncertain == "" {
		return false
	}
	if compiler == jit.NoCompiler {
		compiler = o.compilerBelow(at)
	}
	return !differ(compiler, t.Compiler) && slices.Contains(o.open[t.Compiler], t) && o.canOwn(t, at)
}

func (o *owners) latest() *task {
	var latest *task
	for _, open := range o.open {
		if n := len(open); n > 0 && (latest == nil || open[n-1].startedAt > latest.startedAt) {
			latest = open[n-1]
		}
	}
	return latest
}

func (o *owners) canOwn(t *task, at int32) bool {
	e := &o.events[at]
	depth := o.depth(e)
	if depth < 0 || o.over(t, at) || o.lockstep && e.compiler == jit.NoCompiler && !t.outlasts(o.latest()) {
		return false
	}
	if t.Compiler == jit.C2 && !o.streamed && t != o.previous {
		// The line would be the first of the tree, which follows the installation. JDK 8 can begin with a nested one.
		if t.installedAt > at && (!o.alone[jit.C2] || e.compiler != jit.C2) || depth > 0 && e.compiler != jit.C2 && !o.lockstep {
			return false
		}
		if e.compiler != jit.C2 && o.alone[jit.C2] && !o.lockstep && o.treeComesLater(at) {
			return false
		}
	}
	if t.Compiler == jit.C2 && depth > 0 {
		return t.claimed > 0 || !o.streamed // late inlines are out of place, so nesting proves nothing
	}
	return t.hasRoom(depth, e.bci) || t.uncertain != "" && depth > 0
}

// outlasts reports whether a task is the latest or is seen to run beside it, as happens under -Xbatch when two
// threads of the program each wait for a compilation.
func (t *task) outlasts(latest *task) bool {
	return t == latest || t.installedAt > latest.startedAt || t.claimed > 0 && t.lastLine > latest.startedAt
}

func (t *task) hasRoom(depth int, bci int32) bool {
	return depth >= 0 && depth < len(t.room) && (t.room[depth] == jit.Unknown || bci+invokeSize <= t.room[depth])
}

// treeComesLater reports whether the one C2 thread prints its tree after something has parted it from this line.
func (o *owners) treeComesLater(at int32) bool {
	const reach = 2000
	parted := false
	for i := at + 1; i < min(int32(len(o.events)), at+reach); i++ {
		switch e := &o.events[i]; {
		case e.compiler == jit.C2:
			return parted
		case e.kind == headerLine:
			if h := &o.headers[e.detail]; h.meaning == starts && h.compiler == jit.C2 {
				return false
			}
			parted = true
		case e.compiler == jit.C1:
			parted = true
		}
	}
	return false
}

// narrowByChild settles a line in words that both compilers use, by a line just below it that only one uses and
// that would have no other parent.
func (o *owners) narrowByChild(at int32) {
	compiler, depth := o.compilerBelow(at), o.depth(&o.events[at])
	needy := func(t *task) bool { return t.Compiler == compiler }
	provided := func(t *task) bool { return len(t.room) > depth+1 }
	if slices.ContainsFunc(o.candidates, needy) && !slices.ContainsFunc(o.open[compiler], provided) {
		o.candidates = slices.DeleteFunc(o.candidates, func(t *task) bool { return !needy(t) })
	}
}

// compilerBelow returns the first compiler to show itself in the lines nested below a line, or NoCompiler.
func (o *owners) compilerBelow(at int32) jit.Compiler {
	const reach = 64
	column := o.events[at].column
	for i := at + 1; i < min(int32(len(o.events)), at+reach); i++ {
		switch e := &o.events[i]; {
		case e.kind.continues():
		case e.kind != callLine || e.column <= column:
			return jit.NoCompiler
		case e.compiler != jit.NoCompiler:
			return e.compiler
		}
	}
	return jit.NoCompiler
}

// likeliest picks among several candidates the one that printed, started or was installed last.
func (o *owners) likeliest() *task {
	if slices.Contains(o.candidates, o.previous) {
		return o.previous
	}
	recency := func(t *task) int32 {
		switch {
		case t.claimed > 0 && t.Compiler == jit.C2 && !o.streamed:
			return -1
		case t.claimed > 0:
			return t.lastLine
		case o.streamed:
			return t.startedAt
		}
		return max(t.startedAt, t.installedAt)
	}
	return slices.MaxFunc(o.candidates, func(a, b *task) int { return int(recency(a) - recency(b)) })
}

// misfit finds an owner for a line that no open compilation can have printed, or nil if its header is not in the log.
func (o *owners) misfit(at int32) *task {
	e := &o.events[at]
	owner := o.latest()
	if owner == nil {
		return nil
	}
	if e.compiler != jit.NoCompiler && len(o.open[e.compiler]) == 0 {
		if o.previous != nil && o.previous.hasRoom(o.depth(e), e.bci) && o.depth(e) > 0 {
			return o.previous
		}
		return nil
	}
	if o.previous == nil && len(o.orphans) > 0 && o.orphans[len(o.orphans)-1] == at-1 {
		return nil
	}
	if o.lockstep {
		o.crossed = true
	} else if e.compiler != jit.NoCompiler && o.depth(e) >= 0 && !o.damaged(e.compiler) {
		o.overlap[e.compiler] = true
	}
	o.doubtAll(at, severalOwners)
	if e.compiler != jit.NoCompiler {
		owner = o.open[e.compiler][len(o.open[e.compiler])-1]
	} else if o.previous != nil {
		owner = o.previous
	}
	owner.doubt(severalOwners)
	return owner
}

// damaged reports whether a compiler's latest tree is in doubt already, so that a misfit in it proves nothing.
func (o *owners) damaged(compiler jit.Compiler) bool {
	return o.open[compiler][len(o.open[compiler])-1].uncertain != ""
}

func (o *owners) doubtAll(at int32, why string) {
	for _, open := range o.open {
		for _, t := range open {
			if !o.over(t, at) && (!o.lockstep || t.outlasts(o.latest())) {
				t.doubt(why)
			}
		}
	}
}

func (t *task) doubt(why string) {
	if t.uncertain == "" {
		t.uncertain = why
	}
}

func (o *owners) take(t *task, at int32) {
	e := &o.events[at]
	o.claim(t, at)
	if t.active != jit.Unknown {
		t.active = o.now
	}
	if t.Compiler == jit.C2 {
		o.lastC2 = t
	}
	if depth := o.depth(e); depth >= 0 && depth < len(t.room) {
		t.room = t.room[:depth+1]
		if m := &o.messages[e.detail]; m.Verdict == jit.Accepted || !m.known {
			t.room = append(t.room, o.callees[e.callee].size)
		}
	}
}
