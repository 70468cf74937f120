package analysis

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// part is what one file holds about one run.
type part struct {
	// accounts has the file's own format first.
	accounts []*account
	// unfinished is set for a LogCompilation file without its end, whose tasks may still be in sideFiles.
	unfinished bool
	sideFiles  []string
	// tasksOnly is set for such a side file.
	tasksOnly bool

	graphs []*ir.Compilation
	// printedGraphs is set if the graphs are console text, which a log and standard output both hold.
	printedGraphs bool
	listings      []*asm.Listing
}

// newUntimedPart returns a part for a file that tells of a run only through graphs or listings.
func newUntimedPart(file *source.File, vm jvm.VM) *part {
	return &part{accounts: []*account{newAccount(file, untimed, vm, new(jit.Log))}}
}

// start returns where a console first tells of the part's run.
func (p *part) start() int64 {
	start := int64(math.MaxInt64)
	for _, c := range p.accounts[0].jit.Compilations {
		start = min(start, c.At.Offset)
	}
	if len(p.listings) > 0 {
		start = min(start, p.listings[0].At.Offset)
	}
	return start
}

// place hands each thing that a console printed, in order, to the part that was printing at that point.
func place[T any](parts []*part, printed []T, at func(T) source.Pos, give func(*part, T)) {
	for i, p := range parts {
		end := int64(math.MaxInt64)
		if i+1 < len(parts) {
			end = parts[i+1].start()
		}
		for ; len(printed) > 0 && at(printed[0]).Offset <= end; printed = printed[1:] {
			give(p, printed[0])
		}
	}
}

// clock says what wrote an account's times. One event has the same time only on the same clock.
type clock uint8

const (
	stamped   clock = iota // LogCompilation's stamps
	decorated              // -Xlog's decorators
	printed                // PrintCompilation's first column
	untimed                // graphs and listings, which come with no events
)

// account is what one reader found about one run. A new model is a field here and in Run, and a line in newRun.
type account struct {
	file  *source.File
	clock clock
	vm    jvm.VM
	jit   *jit.Log

	calls       int           // in the trees that have an id
	first, last time.Duration // of all events, or jit.Unknown
	lastID      int
}

func newAccount(file *source.File, clock clock, vm jvm.VM, log *jit.Log) *account {
	a := &account{file: file, clock: clock, vm: vm, jit: log, first: jit.Unknown, last: jit.Unknown}
	for _, c := range log.Compilations {
		if c.ID != jit.Unknown {
			a.calls += c.Tree.Tally().Total()
		}
		a.lastID = max(a.lastID, c.ID)
		a.cover(c.Started)
		if c.Invalidation != nil {
			a.cover(c.Invalidation.Time)
		}
		for i := range c.Traps {
			a.cover(c.Traps[i].Time)
		}
	}
	return a
}

func (a *account) cover(t time.Duration) {
	if t == jit.Unknown {
		return
	}
	if a.first == jit.Unknown || t < a.first {
		a.first = t
	}
	a.last = max(a.last, t)
}

// headless reports whether the account has calls whose compilation it lacks.
func (a *account) headless() bool {
	all := a.jit.Compilations
	return a.lastID > 0 && all[len(all)-1].ID == jit.Unknown
}

// rotatedWith reports whether two files are named like pieces of one -Xlog output, as j.log and j.log.0 are.
func (a *account) rotatedWith(b *account) bool {
	ours, _ := splitRotated(a.file.Path)
	theirs, _ := splitRotated(b.file.Path)
	return a.clock != stamped && a.clock == b.clock && a.file.Path != b.file.Path && ours == theirs
}

// precedes reports whether later can go on where a ends.
func (a *account) precedes(later *account) bool {
	if a.first == jit.Unknown || later.first == jit.Unknown {
		return a.rotatedWith(later) && a.lastID < later.lastID
	}
	// Threads stamp their lines before they take turns to write them.
	return a.first < later.first && a.last < later.last && a.last <= later.first+timeSlack
}

// newRun joins the accounts of one run.
func newRun(accounts []*account) *Run {
	run := &Run{JIT: joinJIT(accounts)}
	slices.SortStableFunc(accounts, func(a, b *account) int { return cmp.Compare(a.clock, b.clock) })
	for _, a := range accounts {
		run.VM = joinVM(run.VM, a.vm)
	}
	return run
}

func joinVM(vm, other jvm.VM) jvm.VM {
	vm.Name, vm.Release = cmp.Or(vm.Name, other.Name), cmp.Or(vm.Release, other.Release)
	vm.Command, vm.PID = cmp.Or(vm.Command, other.Command), cmp.Or(vm.PID, other.PID)
	vm.Version = vm.Version.Narrow(other.Version)
	if vm.Args == nil {
		vm.Args = other.Args
	}
	if vm.Start.IsZero() {
		vm.Start = other.Start
	}
	return vm
}

// joinJIT takes facts from XML before text, and from fuller text before sparser.
func joinJIT(accounts []*account) *jit.Log {
	var logs []*jit.Log
	var texts []*account
	haveTrees := false
	for _, a := range accounts {
		if a.clock == stamped {
			logs, haveTrees = append(logs, a.jit), haveTrees || a.calls > 0
		} else if a.clock != untimed {
			texts = append(texts, a)
		}
	}
	for _, output := range chainPieces(texts) {
		log := output.jit
		if haveTrees {
			// A better log has these trees too, under their ids.
			log = new(*log)
			log.Compilations = slices.DeleteFunc(slices.Clone(log.Compilations),
				func(c *jit.Compilation) bool { return c.ID == jit.Unknown })
		}
		logs, haveTrees = append(logs, log), haveTrees || output.calls > 0
	}
	if len(logs) == 0 {
		return new(jit.Log)
	}
	joined := logs[0]
	for _, log := range logs[1:] {
		joined = jit.Merge(joined, log)
	}
	return joined
}

// output is one text output of a JVM, which rotation may have cut into pieces.
type output struct {
	jit    *jit.Log
	calls  int
	newest *account
}

// chainPieces puts consecutive pieces back together, and returns the outputs with the most calls first.
func chainPieces(pieces []*account) []*output {
	slices.SortStableFunc(pieces, func(a, b *account) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.lastID, b.lastID))
	})
	var outputs []*output
	for _, piece := range pieces {
		var best *output
		for _, o := range outputs {
			if o.newest.clock == piece.clock && o.newest.precedes(piece) && (best == nil || o.newest.rotatedWith(piece)) {
				best = o
			}
		}
		if best == nil {
			outputs = append(outputs, &output{piece.jit, piece.calls, piece})
		} else {
			*best = output{jit.Concat(best.jit, piece.jit), best.calls + piece.calls, piece}
		}
	}
	slices.SortStableFunc(outputs, func(a, b *output) int { return cmp.Compare(b.calls, a.calls) })
	return outputs
}
