// Package jit models what HotSpot's compilers did in one JVM run: compilations, their inline trees, the traps that
// fired in them and their invalidations. Values are read-only once loaded.
package jit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Unknown stands for an id, tier, size, count, bci or time that the log doesn't give.
const Unknown = -1

// Log is the JIT's work in one run.
type Log struct {
	// Compilations is sorted by ID, each id once. Trees that no header names come last, with an Unknown ID.
	Compilations []*Compilation

	// These are in order of time.
	Dependencies  []*FailedDependency
	NotCompilable []NotCompilable
	CodeCache     []CodeCacheSample
	Loads         []ClassLoad

	// VectorReasons holds those of PrintIntrinsics that no compilation is known to have printed.
	VectorReasons []Decision

	// Declared is what the readers said that the log covers. Read it through Coverage, which allows for nil.
	Declared *Coverage
}

// ByID returns the compilation with a compile id, or nil.
func (l *Log) ByID(id int) *Compilation {
	// As unsigned numbers, Unknown ids sort last.
	i, found := slices.BinarySearchFunc(l.Compilations, id, func(c *Compilation, id int) int {
		return cmp.Compare(uint(c.ID), uint(id))
	})
	if !found || id == Unknown {
		return nil
	}
	return l.Compilations[i]
}

// Sort puts Compilations in the order that ByID needs.
func (l *Log) Sort() {
	slices.SortStableFunc(l.Compilations, func(a, b *Compilation) int { return cmp.Compare(uint(a.ID), uint(b.ID)) })
}

// Compilation is everything known about one compile id.
type Compilation struct {
	ID int
	// Method is nil where nothing names it: an excerpt, or an event about a compilation that the log lacks.
	Method *jvm.Method
	Tier   int // 0 to 4, or Unknown
	// Thread names the compiler thread, where known.
	Thread   string
	EntryBCI int // where OSR code is entered

	Compiler Compiler
	OSR      bool
	Native   bool // a wrapper for a native method
	// HasHandlers says whether the method has a catch or a finally. Only text tells, and sets HandlersKnown.
	HasHandlers, HandlersKnown bool

	State State
	// StateInferred is set where no line reports the installation: in text logs, and for a task that outlasts its log.
	StateInferred bool
	// Recorded is set where only a Flight Recorder file tells of it, so that its code may have ended unseen.
	Recorded bool
	// TaskOpen is set where the log ends within the compiler's task, which can outlast the installation of its code.
	TaskOpen bool
	Failure  string // why, when State is Failed or Dropped

	BytecodeSize int
	CodeSize     int // bytes of machine code
	// Invocations and Backedges are the method's counters when it was compiled.
	Invocations, Backedges int

	// Queued, Started and Finished count from the JVM's start. Finished is when the code was installed or the
	// compiler gave up.
	Queued, Started, Finished time.Duration

	// Tree is nil where the log holds no inlining for this compilation.
	Tree *Tree
	// VectorReasons holds why -XX:+PrintIntrinsics says that operations of the Vector API failed, each wording once.
	VectorReasons []Decision
	// Invalidation is nil for code that was never invalidated.
	Invalidation *Invalidation
	// Flush is nil unless the log shows that the code left the code cache, which not every log can.
	Flush *Flush
	// Address is that of the nmethod, or 0.
	Address uint64
	// Traps holds the uncommon traps that fired in this code, one entry a firing, in order.
	Traps []FiredTrap
	// Guards holds the Guard of each of the Traps that has one, once.
	Guards []*Guard

	// Annotations reads from the log what else the compiler noted about the bytecode. It is nil except for the
	// tasks of a LogCompilation file, and safe for concurrent use.
	Annotations func() ([]Annotation, error)

	// At is the compilation's task or start line, or failing that its first mention.
	At source.Pos
}

// NewCompilation returns a compilation of which only the id is known.
func NewCompilation(id int) *Compilation {
	return &Compilation{
		ID: id, Tier: Unknown, EntryBCI: Unknown, BytecodeSize: Unknown, CodeSize: Unknown,
		Invocations: Unknown, Backedges: Unknown, Queued: Unknown, Started: Unknown, Finished: Unknown,
	}
}

// CompileTime returns the time spent in the compiler, or Unknown.
func (c *Compilation) CompileTime() time.Duration {
	if c.Started == Unknown || c.Finished < c.Started {
		return Unknown
	}
	return c.Finished - c.Started
}

// TopTier is the tier of C2 and of JVMCI compilers.
const TopTier = 4

// IsOptimized reports whether code is from an optimizing compiler. A log can give the compiler, the tier or both.
func IsOptimized(compiler Compiler, tier int) bool {
	return tier == TopTier || compiler == C2 || compiler == JVMCI
}

// Optimized reports whether the task is for an optimizing compiler. State says whether it produced code.
func (c *Compilation) Optimized() bool { return IsOptimized(c.Compiler, c.Tier) }

// Compiler says which compiler made the code.
type Compiler uint8

// The compilers. Native wrappers have NoCompiler, as has code whose compiler the log doesn't show.
const (
	NoCompiler Compiler = iota
	C1
	C2
	JVMCI
)

func (c Compiler) String() string { return [...]string{"", "C1", "C2", "JVMCI"}[c] }

// State is how far a compilation got.
type State uint8

// The states of a compilation.
const (
	StateUnknown State = iota
	Waiting            // queued, and not seen to start
	Unfinished         // started, and the log ends before it does
	Dropped            // taken off the queue unused, which is harmless
	Failed             // the compiler gave up
	Installed          // it produced code, which may have been invalidated since
)

func (s State) String() string {
	return [...]string{"unknown", "queued", "unfinished", "dropped", "failed", "installed"}[s]
}

// Invalidation is the moment at which code stopped taking new calls.
type Invalidation struct {
	Time time.Duration
	// Reason is the JVM's own wording, which logs have from JDK 25 on.
	Reason string
	// Dependency is the broken assumption that the log ties to this code, or nil.
	Dependency *FailedDependency
	// StateOnly is set where a list of the code cache or newer code shows it to be invalid by Time, and no log has the event.
	StateOnly bool
	// Implied is set in a Flight Recorder file, where it is inferred from the trap or the newer code that At leads to.
	Implied bool
	At      source.Pos
}

// FiredTrap is one firing of an uncommon trap.
type FiredTrap struct {
	Time time.Duration
	// Reason is the short name. Of one such as "null_assert_or_unreached0", it is the second part in code from a JVMCI
	// compiler, and otherwise the first.
	Reason, Action string
	// Frames is the inlining chain, innermost first.
	Frames []Frame
	// Resumed is set in code from a JVMCI compiler, where Frames is only where the interpreter resumed. The guard that
	// failed can be anywhere after that, or in a callee. If a Graal dump has its position, Frames is that instead.
	Resumed bool
	// DebugID tells such guards apart within one compilation. It is 0 if the compiler gave none.
	DebugID int
	// Guard is the node that DebugID stands for, or nil if no dump has it.
	Guard *Guard
	// Class is the class that was missing, for an "unloaded" trap.
	Class string
	At    source.Pos
}

// Frame is a bytecode in a method.
type Frame struct {
	Method *jvm.Method
	BCI    int
}
