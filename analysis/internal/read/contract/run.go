package contract

import (
	"context"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// Run is what one file holds about one JVM run.
type Run struct {
	// Records has one entry for each reader that took part, with the file's own format first. It is never empty.
	Records []*Record
	Models

	// PrintedGraphs is set if the graphs are console text.
	PrintedGraphs bool
	// Dump is set if they are all that there is, and a JVMCI compiler wrote them.
	Dump *Dump
	// CopiesConsole is set for a log that holds a second copy of what the JVM printed, as LogCompilation does.
	CopiesConsole bool
	// SideFiles names the files in which the compiler threads of a log that is Unfinished may still have their tasks.
	SideFiles  []string
	Unfinished bool
	// IsSideFile is set for such a file.
	IsSideFile bool
	// HotMethodsOnly is set where the frames of the profile need not be located.
	HotMethodsOnly bool
	// CrashListings holds the code in a crash file, which says nothing of what the JVM printed while it ran.
	CrashListings []*asm.Listing
}

// Models is what a run holds besides its JIT log. A new model is a field here.
type Models struct {
	Graphs   []*ir.Compilation
	Listings []*asm.Listing
	Crash    *jit.Crash
	Profile  *profile.Profile
}

// NewUntimedRun returns a Run for a file that has models, and no events of the JIT.
func NewUntimedRun(file *source.File, vm jvm.VM) *Run {
	return &Run{Records: []*Record{NewRecord(file, Traits{}, vm, new(jit.Log))}}
}

// ShareCompileID reports whether two lists of graphs have a compilation in common.
func ShareCompileID(a, b []*ir.Compilation) bool {
	ids := map[int]bool{}
	for _, c := range a {
		ids[c.ID] = c.ID != ir.Unknown
	}
	return slices.ContainsFunc(b, func(c *ir.Compilation) bool { return ids[c.ID] })
}

// Traits is what a reader declares for the joining of files. What its log covers is in jit.Log.Declared.
type Traits struct {
	Rank Rank
	// Clock is nil where there are no events.
	Clock *Clock
	// Sequential is set for lines that are written as things happen. Their offsets give their order, and rotation can
	// cut them into pieces.
	Sequential bool
}

// Rank says whose facts win where the logs of a run differ: the higher.
type Rank int

// The ranks. The gaps leave room for other formats.
const (
	RankSnapshot       Rank = 5 // a report on the JVM's state at one moment
	RankRecording      Rank = 7 // its trees lack calls, and it has no invalidations
	RankText           Rank = 10
	RankLogCompilation Rank = 20
)

// Clock stands for what wrote a log's times, which its reader counts from the JVM's start. Each writer is one
// value, and is compared by address. Logs of one writer also describe an inline tree alike.
type Clock struct {
	// Exact is set if two logs of this writer give one event the very same time.
	Exact bool
	// StartError bounds the error in the log's VM.Start.
	StartError time.Duration
	// Skewed is set if its zero can lie a little after the JVM's start, so that all its times are early by as much.
	Skewed bool
	// InText is set if the times are part of a line's text, and not among its decorators.
	InText bool
}

// Record is what one reader found about one JVM and its JIT.
type Record struct {
	File *source.File
	Traits
	VM  jvm.VM
	JIT *jit.Log
	jit.Coverage

	// Calls counts the calls in the trees that have a compile id, and LastID is the highest id.
	Calls, LastID int
}

// NewRecord returns the Record of a log, which must not be nil.
func NewRecord(file *source.File, traits Traits, vm jvm.VM, log *jit.Log) *Record {
	r := &Record{File: file, Traits: traits, VM: vm, JIT: log, Coverage: log.Coverage()}
	for _, c := range log.Compilations {
		if c.ID != jit.Unknown {
			r.Calls += c.Tree.Tally().Total()
		}
		r.LastID = max(r.LastID, c.ID)
	}
	return r
}

// Dump describes the graphs that a JVMCI compiler wrote for one compilation. A run can have thousands.
type Dump struct {
	// Own is the one of the run's Graphs that has the compile id, or nil. The others are of callees and the like.
	Own *ir.Compilation
	// Truffle is set if a language's runtime asked for the compilation. The JVM's own top tier can then be C2.
	Truffle bool
	// Date is a second in which the compilation ran, or zero. Unless Zoned is set, it is local time taken for UTC.
	Date  time.Time
	Zoned bool
	// FindGuard returns the node at which a trap fired, or nil. The reason is as a JVMCI compiler means it. The
	// result is shared, its Graph indexes the Phases of Own, and it has no ResumedAt.
	FindGuard func(ctx context.Context, debugID int, reason string) *jit.Guard
}
