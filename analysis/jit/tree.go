package jit

import (
	"iter"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Tree is what a compiler decided about the calls in one compilation.
type Tree struct {
	// Calls holds the calls in the compiled method itself.
	Calls []Call
	// Uncertain says why the lines may belong to another compilation, and which flags avoid that. It is empty
	// for a tree that is sure.
	Uncertain string
	// OmitsCalls is set for C2's trees from a Flight Recorder file, which has no event for a virtual call or an intrinsic.
	OmitsCalls bool

	// The rest comes from LogCompilation's tasks of C2.

	// Eliminated holds the allocations and locks that were optimized away.
	Eliminated []Annotation
	// EscapeBailout is the JVM's reason for giving up escape analysis, if it did.
	EscapeBailout string
}

// Call is one target of a call site, so a bimorphic site gives two with the same BCI. Siblings are sorted by BCI,
// and the targets of one site by their share of the calls.
type Call struct {
	// Callee is the final target.
	Callee *jvm.Method
	// Decisions holds everything that the compiler said about the site, in order, overturned verdicts included.
	Decisions []Decision
	// Calls holds the calls in the callee's body, if it was inlined.
	Calls []Call
	// Profile is the site's receiver profile, or nil. The targets of one site share it.
	Profile *Profile

	BCI   int32
	Size  int32 // the callee's bytes of bytecode, or Unknown
	Count int32 // how often the bytecode ran while it was profiled, in all uses of the caller, or Unknown
	// Weight is the part of Count that C2 puts down to this compilation's use of the caller, or Unknown.
	Weight int32
	// CodeID is the compile id of the C2 code that a refused callee had at the time, and CodeSize its bytes of machine
	// code. Both are 0 where there was none, or the log doesn't tell.
	CodeID, CodeSize int32

	Outcome Outcome
	Late    Lateness
	// Receiver is the index in Profile.Receivers of the class that leads to this target, or Unknown.
	Receiver int8
	// ParentInferred is set where text doesn't show which target of a bimorphic site makes this call, or a Flight
	// Recorder file which inlined copy of the caller does.
	ParentInferred bool
	// Discounted is set where the log says that C2 doesn't count this call as a level of inlining.
	Discounted bool
}

// Final returns the decision that settled the call, or the zero Decision if the log holds none.
func (c *Call) Final() Decision {
	for i := len(c.Decisions) - 1; i >= 0; i-- {
		if c.Decisions[i].Verdict != Note {
			return c.Decisions[i]
		}
	}
	if len(c.Decisions) > 0 {
		return c.Decisions[len(c.Decisions)-1]
	}
	return Decision{}
}

// Reason returns the JVM's wording for the outcome.
func (c *Call) Reason() string { return c.Final().Message }

// Remains reports whether the compiled code still makes the call.
func (c *Call) Remains() bool { return c.Outcome == NotInlined || c.Outcome == Devirtualized }

// Outcome is what finally became of a call.
type Outcome uint8

// The outcomes.
const (
	NotInlined    Outcome = iota // a real call remains
	Inlined                      // also a call that was accepted and then optimized away
	Intrinsic                    // replaced by the compiler's own code
	Devirtualized                // a virtual call that was bound late, and stayed a call
)

// String returns the outcome's name in JSON.
func (o Outcome) String() string {
	return [...]string{"failed", "inlined", "intrinsic", "devirtualized"}[o]
}

// Lateness says whether a call was settled after its caller had been parsed.
type Lateness uint8

// The kinds of Lateness. Text before JDK 25 doesn't tell.
const (
	LatenessUnknown Lateness = iota
	OnTime
	Late
)

// Decision is one statement of the compiler about a call site.
type Decision struct {
	// Callee is the method that the statement is about, which can change as a site is revisited.
	Callee *jvm.Method
	// Message is the JVM's wording, without "failed to inline: ".
	Message string
	At      source.Pos
	Verdict Verdict
}

// Verdict is what one Decision amounts to.
type Verdict uint8

// The verdicts.
const (
	Note     Verdict = iota // settles nothing, such as "late inline succeeded"
	Accepted                // to be inlined
	Replaced                // by an intrinsic
	Refused
)

func (v Verdict) String() string { return [...]string{"note", "accepted", "intrinsic", "refused"}[v] }

// Profile is what profiling saw of the receivers at a virtual call.
type Profile struct {
	// Declared is the method that the bytecode names, where known.
	Declared *jvm.Method
	Total    int
	// Receivers holds the classes that the log names, commonest first.
	Receivers []Receiver
}

// Receiver is one class in a Profile.
type Receiver struct {
	Class string
	Count int
}

// Path leads from a tree's root to one of its calls, by the index among siblings at each level.
type Path []int

// All yields every call, parents first. The Path is reused: clone it to keep it. A nil tree has no calls.
func (t *Tree) All() iter.Seq2[Path, *Call] {
	return func(yield func(Path, *Call) bool) {
		if t != nil {
			walk(make(Path, 0, 32), t.Calls, yield)
		}
	}
}

func walk(path Path, calls []Call, yield func(Path, *Call) bool) bool {
	for i := range calls {
		path = append(path, i)
		if !yield(path, &calls[i]) || !walk(path, calls[i].Calls, yield) {
			return false
		}
		path = path[:len(path)-1]
	}
	return true
}

// Chain returns the calls along a path, outermost first, as far as the path exists.
func (t *Tree) Chain(path Path) []*Call {
	if t == nil {
		return nil
	}
	var chain []*Call
	calls := t.Calls
	for _, i := range path {
		if i < 0 || i >= len(calls) {
			break
		}
		chain = append(chain, &calls[i])
		calls = calls[i].Calls
	}
	return chain
}

// Tally counts calls by outcome.
type Tally struct {
	Inlined, Intrinsic, Devirtualized, Failed int
	// Late counts across the outcomes.
	Late int
}

// Total returns the number of calls.
func (t Tally) Total() int { return t.Inlined + t.Intrinsic + t.Devirtualized + t.Failed }

// Remaining returns the number of calls that are still calls in the compiled code.
func (t Tally) Remaining() int { return t.Devirtualized + t.Failed }

// Add counts calls and everything below them.
func (t *Tally) Add(calls []Call) {
	for i := range calls {
		t.count(&calls[i])
		t.Add(calls[i].Calls)
	}
}

func (t *Tally) count(call *Call) {
	switch call.Outcome {
	case Inlined:
		t.Inlined++
	case Intrinsic:
		t.Intrinsic++
	case Devirtualized:
		t.Devirtualized++
	case NotInlined:
		t.Failed++
	}
	if call.Late == Late {
		t.Late++
	}
}

// Tally counts the tree's calls. A nil tree has none.
func (t *Tree) Tally() Tally {
	var tally Tally
	if t != nil {
		tally.Add(t.Calls)
	}
	return tally
}
