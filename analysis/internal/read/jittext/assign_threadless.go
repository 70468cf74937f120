package jittext

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

const (
	// startsToAssumeOneThread is how many compilations a compiler must start without any overlap before it is taken
	// to have one thread.
	startsToAssumeOneThread = 25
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

// lineAssigner works out which compilation printed each line of a log without thread ids. A line goes to the one
// open compilation that can have printed it; if there are several, all their trees are marked uncertain.
type lineAssigner struct {
	*runBuilder
	// oneThread is set for a compiler that is assumed to have one thread, and sequential if, as under -Xbatch, each
	// compilation is assumed to end before the next starts. overlapped and notSequential record proof of the opposite.
	oneThread, overlapped     [jit.C2 + 1]bool
	sequential, notSequential bool

	open       [jit.C2 + 1][]*task
	now        time.Duration
	previous   *task // owns the line before, if that was an inlining line
	lastC2     *task
	orphans    []int32
	candidates []*task
}

// assignWithoutThreads assigns lines that have no thread id. It assumes as few compiler threads as the log allows,
// and starts again with more whenever a line shows that two compilations overlapped.
func (rb *runBuilder) assignWithoutThreads() {
	o := lineAssigner{runBuilder: rb, sequential: true}
	var starts [jit.JVMCI + 1]int
	for _, t := range rb.tasks {
		starts[t.Compiler]++
		o.sequential = o.sequential && t.blocking
	}
	o.overlapped[jit.C2] = rb.c2Overlaps()
	if !rb.streamed {
		rb.findWhenC2Prints(!o.overlapped[jit.C2] && rb.c2PrintsEarly())
	}
	if !rb.streamed && len(rb.tasks) > 0 {
		rb.markC2Trees()
	}
	batch := o.sequential
	for {
		// The JVM never has more threads for C1 than for C2.
		c1, c2 := !o.overlapped[jit.C1], !o.overlapped[jit.C1] && !o.overlapped[jit.C2]
		alone := [...]bool{jit.C1: c1 && (batch || starts[jit.C1] >= startsToAssumeOneThread), jit.C2: c2 && (batch || starts[jit.C2] >= startsToAssumeOneThread)}
		o = lineAssigner{runBuilder: rb, oneThread: alone, overlapped: o.overlapped, sequential: batch && c2 && !o.notSequential, notSequential: o.notSequential}
		if o.assignAll() {
			break
		}
		for _, t := range rb.tasks {
			t.lines, t.uncertain, t.lastActive = t.lines[:0], "", t.Started
		}
	}
	rb.addOrphanLines(o.orphans)
}

// assignAll assigns every line. It returns false as soon as a line contradicts oneThread or sequential, and the
// caller must then reset the tasks and try again.
func (o *lineAssigner) assignAll() bool {
	for i := range o.events {
		e, at := &o.events[i], int32(i)
		switch e.kind {
		case headerLine:
			o.readHeader(at)
		case callLine:
			o.assignCall(at)
		case profileLine:
			if o.lastC2 == nil {
				o.orphans = append(o.orphans, at)
			} else {
				o.lastC2.lines = append(o.lastC2.lines, at)
				o.previous = o.lastC2
			}
		case damagedLine:
			o.markOpenUncertain(at, linesLost)
		case c1Collision:
			o.overlapped[jit.C1] = true
		default:
		}
		if o.oneThread[jit.C1] && o.overlapped[jit.C1] || o.oneThread[jit.C2] && (o.overlapped[jit.C1] || o.overlapped[jit.C2]) || o.sequential && o.notSequential {
			return false
		}
	}
	return true
}

func (o *lineAssigner) readHeader(at int32) {
	o.previous = nil
	h := &o.headers[o.events[at].detail]
	o.now = max(h.time, 0)
	if h.kind != headerStart {
		for _, t := range o.open[jit.C2] {
			if t.installedAt == at {
				t.lastActive = o.now
			}
		}
		return
	}
	t := o.taskAt(at)
	if t == nil || t.startedAt != at || t.Compiler != jit.C1 && t.Compiler != jit.C2 {
		return
	}
	if t.callerSizes == nil {
		t.callerSizes = o.sizeLists.take(usualDepth)
	}
	t.callerSizes = append(t.callerSizes[:0], int32(t.BytecodeSize))
	open := o.open[t.Compiler]
	if o.oneThread[t.Compiler] {
		open = open[:0]
	}
	open = slices.DeleteFunc(open, func(t *task) bool { return o.donePrinting(t, at) })
	if len(open) == maxOpen {
		open[0].markUncertain(severalOwners)
		open = slices.Delete(open, 0, 1)
	}
	o.open[t.Compiler] = append(open, t)
}

// donePrinting reports whether a task can have printed nothing from an event on.
func (o *lineAssigner) donePrinting(t *task, at int32) bool {
	installed := t.installedAt != 0 && t.installedAt < at
	switch {
	case t.closedAt != 0 && t.closedAt < at, installed && o.streamed:
		return true
	case t.Compiler == jit.C2 && !o.streamed && len(t.lines) > 0 && t.uncertain == "" && t != o.previous:
		return true
	case o.oneThread[t.Compiler] || t.lastActive == jit.Unknown:
		return false
	case t.Compiler == jit.C1 || installed:
		return o.now-t.lastActive > printingTime
	}
	return t.installedAt == 0 && o.now-t.lastActive > workingTime
}

func (o *lineAssigner) assignCall(at int32) {
	e := &o.events[at]
	o.candidates = o.candidates[:0]
	// After an uncertain line, other tasks matter only if this one would make them uncertain. That skips most in a busy log.
	continues := o.continuesUncertain(at)
	if continues {
		o.candidates = append(o.candidates, o.previous)
	}
	for _, compiler := range [...]jit.Compiler{jit.C1, jit.C2} {
		if !compilersDiffer(e.compiler, compiler) {
			for _, t := range o.open[compiler] {
				if (!continues || t.uncertain == "") && o.canHavePrinted(t, at) {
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
		owner = o.fallbackOwner(at)
	case 1:
		owner = o.candidates[0]
	default:
		owner = o.likeliest()
		for _, t := range o.candidates {
			t.markUncertain(severalOwners)
		}
	}
	if o.previous = owner; owner == nil {
		o.orphans = append(o.orphans, at)
		return
	}
	o.accept(owner, at)
}

// continuesUncertain reports whether the previous line's owner is already uncertain and can own this line too, in
// which case it gets the line.
func (o *lineAssigner) continuesUncertain(at int32) bool {
	t, compiler := o.previous, o.events[at].compiler
	if t == nil || t.uncertain == "" {
		return false
	}
	if compiler == jit.NoCompiler {
		compiler = o.compilerBelow(at)
	}
	return !compilersDiffer(compiler, t.Compiler) && slices.Contains(o.open[t.Compiler], t) && o.canHavePrinted(t, at)
}

func (o *lineAssigner) newestOpen() *task {
	var latest *task
	for _, open := range o.open {
		if n := len(open); n > 0 && (latest == nil || open[n-1].startedAt > latest.startedAt) {
			latest = open[n-1]
		}
	}
	return latest
}

func (o *lineAssigner) canHavePrinted(t *task, at int32) bool {
	e := &o.events[at]
	depth := o.depth(e)
	if depth < 0 || o.donePrinting(t, at) || o.sequential && e.compiler == jit.NoCompiler && !t.runsDuring(o.newestOpen()) {
		return false
	}
	if t.Compiler == jit.C2 && !o.streamed && t != o.previous {
		// The line would be the first of the tree, which follows the installation. JDK 8 can begin with a nested one.
		if t.installedAt > at && (!o.oneThread[jit.C2] || e.compiler != jit.C2) || depth > 0 && e.compiler != jit.C2 && !o.sequential {
			return false
		}
		if e.compiler != jit.C2 && o.oneThread[jit.C2] && !o.sequential && o.c2TreeComesLater(at) {
			return false
		}
	}
	if t.Compiler == jit.C2 && depth > 0 {
		return len(t.lines) > 0 || !o.streamed // late inlines are out of place, so nesting proves nothing
	}
	return t.canCallAt(depth, e.bci) || t.uncertain != "" && depth > 0
}

// runsDuring reports whether a task is the latest one or is still active after that started, as happens under
// -Xbatch when two threads of the program each wait for a compilation.
func (t *task) runsDuring(latest *task) bool {
	return t == latest || t.installedAt > latest.startedAt || len(t.lines) > 0 && t.lines[len(t.lines)-1] > latest.startedAt
}

// canCallAt reports whether the method that the task is parsing at a depth is long enough to have a call at a bci.
func (t *task) canCallAt(depth int, bci int32) bool {
	return depth >= 0 && depth < len(t.callerSizes) && (t.callerSizes[depth] == jit.Unknown || bci+invokeSize <= t.callerSizes[depth])
}

// c2TreeComesLater reports whether a header or a C1 line lies between a line and the current C2 compilation's tree.
// C2 prints a tree in one piece, so the line is then not part of it.
func (o *lineAssigner) c2TreeComesLater(at int32) bool {
	const reach = 2000
	parted := false
	for i := at + 1; i < min(int32(len(o.events)), at+reach); i++ {
		switch e := &o.events[i]; {
		case e.compiler == jit.C2:
			return parted
		case e.kind == headerLine:
			if h := &o.headers[e.detail]; h.kind == headerStart && h.compiler == jit.C2 {
				return false
			}
			parted = true
		case e.compiler == jit.C1:
			parted = true
		}
	}
	return false
}

// narrowByChild narrows the candidates for a line whose message both compilers use. If a line nested below it is one
// compiler's, and has no other possible parent, only that compiler's tasks remain.
func (o *lineAssigner) narrowByChild(at int32) {
	compiler, depth := o.compilerBelow(at), o.depth(&o.events[at])
	ofCompiler := func(t *task) bool { return t.Compiler == compiler }
	hasParent := func(t *task) bool { return len(t.callerSizes) > depth+1 }
	if slices.ContainsFunc(o.candidates, ofCompiler) && !slices.ContainsFunc(o.open[compiler], hasParent) {
		o.candidates = slices.DeleteFunc(o.candidates, func(t *task) bool { return !ofCompiler(t) })
	}
}

// compilerBelow returns the compiler of the first line nested below a line whose message only one compiler uses, or
// NoCompiler.
func (o *lineAssigner) compilerBelow(at int32) jit.Compiler {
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
func (o *lineAssigner) likeliest() *task {
	if slices.Contains(o.candidates, o.previous) {
		return o.previous
	}
	recency := func(t *task) int32 {
		switch {
		case len(t.lines) > 0 && t.Compiler == jit.C2 && !o.streamed:
			return -1
		case len(t.lines) > 0:
			return t.lines[len(t.lines)-1]
		case o.streamed:
			return t.startedAt
		}
		return max(t.startedAt, t.installedAt)
	}
	return slices.MaxFunc(o.candidates, func(a, b *task) int { return int(recency(a) - recency(b)) })
}

// fallbackOwner returns an owner for a line that no open compilation can have printed, or nil if its header is not
// in the log. It records the overlap that such a line shows.
func (o *lineAssigner) fallbackOwner(at int32) *task {
	e := &o.events[at]
	owner := o.newestOpen()
	if owner == nil {
		return nil
	}
	if e.compiler != jit.NoCompiler && len(o.open[e.compiler]) == 0 {
		if o.previous != nil && o.previous.canCallAt(o.depth(e), e.bci) && o.depth(e) > 0 {
			return o.previous
		}
		return nil
	}
	if o.previous == nil && len(o.orphans) > 0 && o.orphans[len(o.orphans)-1] == at-1 {
		return nil
	}
	if o.sequential {
		o.notSequential = true
	} else if e.compiler != jit.NoCompiler && o.depth(e) >= 0 && !o.newestIsUncertain(e.compiler) {
		o.overlapped[e.compiler] = true
	}
	o.markOpenUncertain(at, severalOwners)
	if e.compiler != jit.NoCompiler {
		owner = o.open[e.compiler][len(o.open[e.compiler])-1]
	} else if o.previous != nil {
		owner = o.previous
	}
	owner.markUncertain(severalOwners)
	return owner
}

// newestIsUncertain reports whether a compiler's latest tree is uncertain already, so that a line which doesn't fit
// it is no sign of overlap.
func (o *lineAssigner) newestIsUncertain(compiler jit.Compiler) bool {
	return o.open[compiler][len(o.open[compiler])-1].uncertain != ""
}

func (o *lineAssigner) markOpenUncertain(at int32, why string) {
	for _, open := range o.open {
		for _, t := range open {
			if !o.donePrinting(t, at) && (!o.sequential || t.runsDuring(o.newestOpen())) {
				t.markUncertain(why)
			}
		}
	}
}

func (t *task) markUncertain(why string) { t.uncertain = cmp.Or(t.uncertain, why) }

func (o *lineAssigner) accept(t *task, at int32) {
	e := &o.events[at]
	t.lines = append(t.lines, at)
	if t.lastActive != jit.Unknown {
		t.lastActive = o.now
	}
	if t.Compiler == jit.C2 {
		o.lastC2 = t
	}
	if depth := o.depth(e); depth >= 0 && depth < len(t.callerSizes) {
		t.callerSizes = t.callerSizes[:depth+1]
		if m := &o.messages[e.detail]; m.Verdict == jit.Accepted || !m.known {
			t.callerSizes = append(t.callerSizes, o.callees[e.callee].size)
		}
	}
}
