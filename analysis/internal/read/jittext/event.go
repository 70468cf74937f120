package jittext

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// event is one thing that a line said. Who owns a line depends on the lines after it, so a file is first turned
// into events. They hold no pointers, which spares the garbage collector a walk over millions of them.
type event struct {
	offset int64
	// thread indexes Reader.threads.
	thread int32
	// column is that of a call's "@".
	column int32
	bci    int32
	// callee indexes the nameTable.
	callee int32
	// detail indexes the Reader's messages, headers, receivers, traps or deferred, according to kind.
	detail int32
	kind   eventKind
	// fromXlog is set for a line of -Xlog, as against one of the Print flags.
	fromXlog bool
	// startsTask is set on a header once it is known to start a task.
	startsTask bool
	// compiler is set if only one compiler prints the inlining line's messages.
	compiler jit.Compiler
}

type eventKind uint8

const (
	headerLine   eventKind = iota // any line that has a compile id, but for a trap
	trapLine                      // an uncommon trap fired
	otherLine                     // a failed dependency, a method given up on, a full code cache, a flush
	callLine                      // the first decision on an inlining line
	moreDecision                  // a further decision on the same line
	profileLine                   // a TypeProfile on a line of its own
	moreProfile                   // a TypeProfile at the end of an inlining line
	damagedLine                   // an inlining line that could not be read
	c1Collision                   // two C1 threads wrote at once
	ignored                       // a second copy of a line
)

// continues reports whether the event is part of the line before it.
func (k eventKind) continues() bool { return k == moreDecision || k == moreProfile }

// header is a line of PrintCompilation or its like. Like an event, it holds no pointers.
type header struct {
	time, spentTime time.Duration
	id              int32
	entryBCI        int32
	codeSize        int32
	// callee and reason index the nameTable.
	callee, reason int32
	// task indexes runBuffers.allTasks, once the header has been applied.
	task          int32
	tier          int8
	compiler      jit.Compiler
	kind          headerKind
	osr           bool
	native        bool
	handlers      bool
	blocking      bool
	namesCompiler bool
	hasTimeColumn bool // the line has a time column, which -Xlog's lack
}

// headerKind is what a header says of its compilation.
type headerKind uint8

const (
	headerStart headerKind = iota
	headerFinish
	headerNotEntrant
	headerSkipped
	headerBlocked
	headerZombie
	headerOther
)

// receiver is a TypeProfile.
type receiver struct {
	class        string
	count, total int
}

// trap is a line of -Xlog:deoptimization.
type trap struct {
	id, tier int
	entryBCI int
	fired    jit.FiredTrap
}

// threads numbers the thread ids of a file, which can take 64 bits, so that an event stays 32 bytes. That saves 5% of
// the memory. Number 0 stands for none.
type threads struct {
	ids     []int
	indexOf map[int]int32
}

func newThreads() threads { return threads{ids: []int{0}, indexOf: map[int]int32{}} }

func (t *threads) index(id int) int32 {
	if id == 0 {
		return 0
	}
	if t.indexOf[id] == 0 {
		t.indexOf[id] = int32(len(t.ids))
		t.ids = append(t.ids, id)
	}
	return t.indexOf[id]
}
