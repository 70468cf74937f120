// Package analysis reads HotSpot logs: files go in, and a Workspace of JVM runs comes out. Content decides each
// file's format, and the files of one run are joined. The models are in the packages below this one.
package analysis

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/inputs"
	"github.com/hotlens/hotlens/analysis/internal/join"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// Workspace is an immutable snapshot of what was read, which goroutines can share without locks. The zero
// Workspace is empty.
type Workspace struct {
	// Files is in the order given. A folder or an archive stands for the logs in it, and has an entry of its own
	// only if there is something to say about it, or for all the classes and sources in it.
	Files []*File
	// Runs is in order of first appearance, except that a finished cache comes before its training map.
	Runs []*Run
	// Library holds the class files and sources among the files. It is nil if there are none.
	Library *classes.Library

	loaded []*inputs.File
	onDisk []Input // all the inputs but streams
	cache  join.Cache
	// lostInput is worked out once, since each run asks.
	lostInput bool
	closed    atomic.Bool
}

// Close releases the files that no other snapshot uses. Positions in them can no longer be read. Closing twice,
// or closing nil, does nothing.
func (w *Workspace) Close() error {
	if w == nil || w.closed.Swap(true) {
		return nil
	}
	var errs []error
	for _, f := range w.loaded {
		errs = append(errs, f.Release())
	}
	return errors.Join(errs...)
}

// File is one input, and what there is to say about it.
type File struct {
	// Path is, for a member of an archive, the archive's path, "!/" and the member's name.
	Path string
	// Archive is, for a member, the path of the outermost archive.
	Archive string
	Format  Format
	// Size is the length of the text, after decompression.
	Size    int64
	Notices []source.Notice
	// PassedOver holds, for a folder or an archive, the paths of the files in it that are no logs.
	PassedOver []string
	// Wrapped is set if a tool seems to have broken its long lines, so that any name in it can be cut.
	Wrapped bool
}

// Failed reports whether nothing could be read from the file. One of its notices says why.
func (f *File) Failed() bool {
	return slices.ContainsFunc(f.Notices, func(n source.Notice) bool { return n.Severity == source.Error })
}

// HasLostInput reports whether there is a warning or an error about a file that is part of no run, such as one that
// was refused. Any run may then lack what that file holds.
func (w *Workspace) HasLostInput() bool { return w.lostInput }

// Run is what the files say about one JVM process, or about one AOT cache.
type Run struct {
	// Index is the run's place in Workspace.Runs.
	Index int
	Files []*File
	VM    jvm.VM
	// JIT is never nil. Its Coverage says what the files are able to show.
	JIT *jit.Log
	// AOT is nil if the run has no cache map and no log about a cache.
	AOT *aot.Cache
	// Graphs holds C2's and Graal's graphs, in the order of the files.
	Graphs []*ir.Compilation
	// Listings holds the printed code, in the order of the files. A compilation can have one of each form.
	Listings []*asm.Listing
	// Crash is nil unless the files say that the JVM died.
	Crash *jit.Crash
	// Profile is nil unless the files have samples.
	Profile *profile.Profile
	// Fork is nil unless the JVM is known to have run one JMH benchmark.
	Fork *Fork

	// unconfirmed counts the tasks in side files that succeeded after the log itself stops.
	unconfirmed int
	shares      func() *profile.Shares
}

// Shares returns where the CPU samples of the whole run fall, or nil if it has none. It is worked out on the first call.
func (r *Run) Shares() *profile.Shares {
	if r.shares == nil {
		return r.countShares()
	}
	return r.shares()
}

func (r *Run) countShares() *profile.Shares {
	if r.Profile == nil || len(r.Profile.CPU.Samples) == 0 {
		return nil
	}
	return r.Profile.Select(profile.Scope{}).Shares()
}

// Wrapped reports whether one of the run's files is.
func (r *Run) Wrapped() bool {
	return slices.ContainsFunc(r.Files, func(f *File) bool { return f.Wrapped })
}

// setRuns fills in Files and Runs from the outcome of joining the loaded files.
func (w *Workspace) setRuns(joined join.Result) {
	w.cache = joined.Cache
	for i, f := range w.loaded {
		w.Files = append(w.Files, &File{Path: f.Path, Archive: f.Archive(), Format: Format(f.Format), Size: f.Size, Notices: joined.Notices[i], PassedOver: f.Unrelated,
			Wrapped: f.Source != nil && f.Source.Wrapped})
	}
	inRun := make([]bool, len(w.Files))
	for i, r := range joined.Runs {
		run := &Run{Index: i, VM: r.VM, JIT: r.JIT, AOT: r.AOT, Graphs: r.Graphs, Listings: r.Listings, Crash: r.Crash, Profile: r.Profile, unconfirmed: r.Unconfirmed}
		run.shares = sync.OnceValue(run.countShares)
		for _, file := range r.Files {
			run.Files, inRun[file] = append(run.Files, w.Files[file]), true
		}
		w.Runs = append(w.Runs, run)
	}
	nameForks(w.Runs)
	for i, file := range w.Files {
		w.lostInput = w.lostInput || !inRun[i] && slices.ContainsFunc(file.Notices, func(n source.Notice) bool { return n.Severity > source.Info })
	}
}

// Counts says how much a run or a workspace holds.
type Counts struct {
	// Compilations is the number of distinct compile ids, native wrappers included.
	Compilations int `json:"compilations"`
	// Installed is the number of those that produced code. For a killed JVM it leaves out the tasks that ended
	// after its log does.
	Installed int `json:"installed"`
	// CallSites counts the calls in all inline trees, one for each target.
	CallSites     int `json:"callSites"`
	Invalidations int `json:"invalidations"`
	TrapsFired    int `json:"trapsFired"`
	// Assets counts the "@@" lines of cache maps, and Links the archived constant-pool entries.
	Assets int `json:"assets"`
	Links  int `json:"links"`
	// Graphs counts the phases of all compilations.
	Graphs   int `json:"graphs"`
	Listings int `json:"listings"`
	// Samples counts the CPU samples.
	Samples int `json:"samples"`
}

// Counts counts what the run holds. It walks every inline tree.
func (r *Run) Counts() Counts {
	var counts Counts
	counts.add(r)
	return counts
}

// Counts counts what all the runs hold.
func (w *Workspace) Counts() Counts {
	var counts Counts
	for _, run := range w.Runs {
		counts.add(run)
	}
	return counts
}

func (n *Counts) add(run *Run) {
	if run.AOT != nil {
		n.Links += run.AOT.Links()
		if run.AOT.Map != nil {
			n.Assets += len(run.AOT.Map.Assets)
		}
	}
	for _, c := range run.Graphs {
		n.Graphs += len(c.Phases)
	}
	n.Listings += len(run.Listings)
	if run.Profile != nil {
		n.Samples += int(run.Profile.CPU.Total())
	}
	n.Installed -= run.unconfirmed
	for _, c := range run.JIT.Compilations {
		if c.ID != jit.Unknown {
			n.Compilations++
			if c.State == jit.Installed {
				n.Installed++
			}
		}
		if c.Invalidation != nil {
			n.Invalidations++
		}
		n.CallSites += c.Tree.Tally().Total()
		n.TrapsFired += len(c.Traps)
	}
}
