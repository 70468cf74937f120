// Package compare tells what the JIT did differently in two runs, and how two AOT caches differ.
package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// Kind is the sort of a Change. The values appear in JSON.
type Kind string

// The kinds of change.
const (
	NoLongerInlined    Kind = "no-longer-inlined"
	NewlyInlined       Kind = "newly-inlined"
	ReasonChanged      Kind = "reason-changed"
	NewlyEliminated    Kind = "newly-eliminated"
	NoLongerEliminated Kind = "no-longer-eliminated"
	NewDeoptimization  Kind = "new-deoptimization"
	DeoptimizationGone Kind = "deoptimization-gone"
	TierChanged        Kind = "tier-changed"
	CodeSizeChanged    Kind = "code-size-changed"
	ClassLost          Kind = "class-lost"
	ClassGained        Kind = "class-gained"
	LinksLost          Kind = "links-lost"
	LinksGained        Kind = "links-gained"
	PackageSizeChanged Kind = "package-size-changed"
	TrainingLost       Kind = "training-lost"
	TrainingGained     Kind = "training-gained"
	TrainingChanged    Kind = "training-changed"
)

var titles = map[Kind]string{
	NoLongerInlined:    "No longer inlined",
	NewlyInlined:       "Newly inlined",
	ReasonChanged:      "Reason changed",
	NewlyEliminated:    "Allocation newly eliminated",
	NoLongerEliminated: "Allocation no longer eliminated",
	NewDeoptimization:  "New deoptimization",
	DeoptimizationGone: "Deoptimization gone",
	TierChanged:        "Final tier changed",
	CodeSizeChanged:    "Code size changed",
	ClassLost:          "Class lost",
	ClassGained:        "Class gained",
	LinksLost:          "Links lost",
	LinksGained:        "Links gained",
	PackageSizeChanged: "Package size changed",
	TrainingLost:       "Training lost",
	TrainingGained:     "Training gained",
	TrainingChanged:    "Training changed",
}

// Title returns the kind's name for people.
func (k Kind) Title() string { return titles[k] }

// Effect is the way in which a change of its kind usually moves speed. Only a benchmark can tell for sure.
type Effect uint8

// The effects.
const (
	Neutral Effect = iota
	Worse
	Better
)

// String returns the effect's name in JSON.
func (e Effect) String() string { return [...]string{"neutral", "worse", "better"}[e] }

// Change is one difference between two runs.
type Change struct {
	Kind   Kind
	Effect Effect
	// Method is the compiled or trained method, and nil for any other change of an AOT cache.
	Method *jvm.Method
	// Callee is set for a call's change.
	Callee *jvm.Method
	// Name is the class or package, for a change of an AOT cache, and the class of an allocation.
	Name string
	// Allocation is the bytecode that allocates, for an allocation's change.
	Allocation *jit.Frame
	// Before and After are short facts, such as "not inlined: hot method too big" and "inlined".
	Before, After string
	Old, New      Side
	// Delta is after less before: bytes for a size, and a count for links and deoptimizations.
	Delta int64
	// Minor is set for what seldom matters, such as C1's work and calls that hardly ever run. These come last.
	Minor bool
	// Share is the part of the CPU samples that fell in the changed code itself, in the run where that is greater. It
	// is nil unless a run has a profile. Across repeats it is the mean.
	Share *float64
	// OldRun and NewRun are the runs that Old and New are in.
	OldRun, NewRun *analysis.Run

	// weight orders the changes of one rank.
	weight float64
	// topic names the change in any two runs of the program.
	topic topic
}

// Side is where one run shows a change. It is zero where that run lacks the subject.
type Side struct {
	Compilation *jit.Compilation
	// Path leads to the call, or to the place of a trap, in the compilation's tree.
	Path jit.Path
	At   source.Pos
}

// Report is the result of a comparison.
type Report struct {
	// Changes has the most important first.
	Changes []Change
	// Compared counts the methods that both runs compiled, and Classes the classes that both caches hold.
	Compared, Classes int
	// Pools counts the classes whose links were compared.
	Pools int
	// Caveats says what could not be compared, and why.
	Caveats []string
}

// IsEmpty reports whether the runs had nothing in common to compare.
func (r Report) IsEmpty() bool { return r.Compared+r.Classes+r.Pools+len(r.Changes) == 0 }

// Runs compares the JIT's work in two runs, and their AOT caches. It says in Caveats what only one of them shows.
func Runs(before, after *analysis.Run) Report {
	r := comparePair(newJITRun(before), newJITRun(after))
	if r.Compared > 0 && (inBackground(before.VM) || inBackground(after.VM)) {
		r.caveat("Without -Xbatch, timing alone makes two runs differ. Repeats of each tell that from a change: " +
			"see \"hotlens try\" and \"hotlens diff --repeats\".")
	}
	Sort(r.Changes)
	return r
}

func comparePair(before, after *jitRun) Report {
	var r Report
	if before.Wrapped() || after.Wrapped() {
		r.caveat("A run has a file with wrapped lines, whose cut names would pass for changes, so nothing is compared. " +
			"Leave that file out, or get it as the JVM wrote it.")
		return r
	}
	if before.JIT.Coverage().Snapshot || after.JIT.Coverage().Snapshot {
		r.caveat("A crash file or a code list has too little of a run's history, so the JIT's work is not compared.")
	} else if r.bothHave("compilations", len(before.JIT.Compilations) > 0, len(after.JIT.Compilations) > 0) {
		compareJIT(&r, before, after)
	}
	if r.bothHave("an AOT cache", before.AOT != nil, after.AOT != nil) {
		compareCaches(&r, before.AOT, after.AOT)
	}
	for i := range r.Changes {
		c := &r.Changes[i]
		c.OldRun, c.NewRun = before.Run, after.Run
		c.topic.kind, c.topic.effect, c.topic.name = c.Kind, c.Effect, c.Name
		c.weigh()
	}
	return r
}

// bothHave reports whether both runs show something, and adds a caveat if only one does.
func (r *Report) bothHave(what string, before, after bool) bool {
	if before != after {
		which := "later"
		if before {
			which = "earlier"
		}
		r.caveat("Only the %s run shows %s, so that is not compared.", which, what)
	}
	return before && after
}

func (r *Report) caveat(format string, args ...any) {
	r.Caveats = append(r.Caveats, fmt.Sprintf(format, args...))
}

// ranks orders the kinds. Lost and gained inlining share a rank, so that hotness orders them.
var ranks = map[Kind]int{
	NoLongerInlined: 0, NewlyInlined: 0, NoLongerEliminated: 0, NewlyEliminated: 0, ReasonChanged: 1, NewDeoptimization: 2, TierChanged: 3, DeoptimizationGone: 4,
	CodeSizeChanged: 5, ClassLost: 6, ClassGained: 7, LinksLost: 8, LinksGained: 9, PackageSizeChanged: 10,
	TrainingLost: 11, TrainingGained: 12, TrainingChanged: 13,
}

// Sort puts the most important changes first.
func Sort(changes []Change) { slices.SortStableFunc(changes, byImportance) }

func byImportance(a, b Change) int {
	return cmp.Or(
		lists.FalseFirst(a.Minor, b.Minor),
		cmp.Compare(b.share(), a.share()),
		cmp.Compare(ranks[a.Kind], ranks[b.Kind]),
		lists.FalseFirst(a.inJDK(), b.inJDK()),
		cmp.Compare(b.weight, a.weight),
		cmp.Compare(a.Name, b.Name),
	)
}

func (c *Change) inJDK() bool {
	if c.Method != nil {
		return jvm.InJDK(c.Method.Class)
	}
	return jvm.InJDK(c.Name + ".")
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func bytesText(n int64) string { return fmt.Sprintf("%d bytes", n) }

func abs(n int64) int64 { return max(n, -n) }
