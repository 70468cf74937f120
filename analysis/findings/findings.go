// Package findings picks out of a run what deserves a look, and ranks it by its samples or else its likely cost.
package findings

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// Kind names a rule. The values appear in JSON and on the command line.
type Kind string

// The kinds of finding.
const (
	DeoptLoop         Kind = "deopt-loop"
	TrapStorm         Kind = "trap-storm"
	HotCallNotInlined Kind = "hot-call-not-inlined"
	MegamorphicCall   Kind = "megamorphic-call"
	CompileFailed     Kind = "compile-failed"
	CodeCacheFull     Kind = "code-cache-full"
	DependencyStorm   Kind = "dependency-storm"
	AOTExclusion      Kind = "aot-exclusion"
	HugeMethod        Kind = "huge-method"
	CodeCachePressure Kind = "code-cache-pressure"
	CompilerBacklog   Kind = "compiler-backlog"
	CacheNotUsed      Kind = "cache-not-used"
	AOTNotLinked      Kind = "aot-not-linked"
	AOTMisses         Kind = "aot-misses"
	JVMCrash          Kind = "jvm-crash"
	VectorFallback    Kind = "vector-fallback"

	// These need a profile.
	EscapingAllocation Kind = "escaping-allocation"
	NotOptimized       Kind = "not-optimized"
)

// Kinds returns every kind.
func Kinds() []Kind { return lists.Map(rules, func(r rule) Kind { return r.kind }) }

// Severity is a coarse grade of a finding's likely cost.
type Severity uint8

// The severities, in rising order.
const (
	Minor Severity = iota
	Notable
	Serious
)

func (s Severity) String() string { return [...]string{"minor", "notable", "serious"}[s] }

// Finding is one thing to look at.
type Finding struct {
	Kind Kind
	// Includes holds the other kinds that the finding stands for, because they have the same cause.
	Includes []Kind
	// Method is the method that the finding is mainly about, or nil.
	Method *jvm.Method
	// Callee is the method that is called, in a finding about calls of one method, or nil.
	Callee        *jvm.Method
	Title, Advice string
	// Summary is Title for a place beside the name of Method, which it leaves out where that reads well.
	Summary string
	// Folded is the number of lesser cases that the finding stands for, or 0 if it is one case.
	Folded int
	// Try holds the JVM flags that should remove the finding, one argument each, to be added after the run's own.
	// It is empty where no flag can.
	Try      []string
	Severity Severity
	// Share is nil without CPU samples, for a kind that they can't weigh, and where Folded is set.
	Share *Share
	// Evidence has the most telling first. It is never empty, and is short unless Options.All is set.
	Evidence []Evidence
	// More counts the like cases that Evidence leaves out.
	More int
}

// Is reports whether a finding is of a kind, or includes it.
func (f Finding) Is(kind Kind) bool { return f.Kind == kind || slices.Contains(f.Includes, kind) }

// Evidence is a place in a log or a class file that supports a finding.
type Evidence struct {
	// Label is one short line.
	Label string
	At    source.Pos
	// Compilation may be nil.
	Compilation *jit.Compilation
	// Path leads to a call in the compilation's tree, for findings about inlining.
	Path jit.Path
	// Listing is the code in which the JVM died, or nil.
	Listing *asm.Listing
	// Class is a class that was left out of an AOT cache.
	Class string
	// Missed is a class that a run loaded from elsewhere than its cache.
	Missed string
	// ClassFile is set in place of At for evidence in a class file, as "app.jar!/a/B.class", and Method says where in it.
	ClassFile string
	Method    *jvm.Method
}

// Options chooses what to report. The zero Options gives a short list for the whole run.
type Options struct {
	// All lists each case as a finding of its own, with all its evidence.
	All bool
	// Own leaves out the cases that lie wholly in the JDK's code, or in the standard library of Clojure, Kotlin or Scala.
	Own bool
	// From and To narrow the run to a time, counted from the JVM's start. A To of 0 leaves the end open. What has
	// no time in the log is kept.
	From, To time.Duration
	// Library holds the program's class files, or is nil.
	Library *classes.Library
	// LostInput is the workspace's HasLostInput. It keeps the verdict from being Clear.
	LostInput bool
}

// Narrows reports whether the options can leave out a case.
func (o Options) Narrows() bool { return o.Own || o.From > 0 || o.To > 0 }

// Result is what the rules made of a run.
type Result struct {
	// Findings has the likely costliest first.
	Findings []Finding
	// Verdict is about the whole run, so Options can hide its problems but not clear it of them.
	Verdict Verdict
	// Cache says whether the run's AOT cache or CDS archive is working. It is nil if the files are about none.
	Cache *CacheVerdict
	// Checked holds the rules for which the logs have all that is needed.
	Checked []Kind
	// Unchecked says what the logs can't show, what to record for that, and why not to trust the samples. It may be empty.
	Unchecked string
	// Ranking says which samples put the findings in order. It is empty where estimates did.
	Ranking string
}

// Check applies every rule to a run or, if that is nil, to the class files of opts.Library alone.
func Check(run *analysis.Run, opts Options) Result {
	if run == nil {
		return CheckClasses(nil, opts)
	}
	lives := run.JIT.Lives()
	whole := newScope(run, lives, Options{Library: opts.Library, LostInput: opts.LostInput})
	asked := whole
	if opts.Narrows() {
		asked = newScope(run, lives, opts)
	}
	asked.All = opts.All
	result := Result{Findings: asked.find(), Ranking: asked.samples.ranking(), Cache: judgeCache(whole)}
	result.judge(whole, len(result.Findings) > 0 || opts.Narrows() && len(whole.find()) > 0)
	result.Unchecked = sentences(result.Unchecked, sampleGap(asked))
	return result
}

// CheckClasses applies the rules to the class files of opts.Library, for runs that were each checked without it. It
// leaves out what those runs report themselves.
func CheckClasses(runs []*analysis.Run, opts Options) Result {
	s := newScope(&analysis.Run{JIT: new(jit.Log)}, nil, opts)
	s.reported = runs
	result := Result{Findings: s.find(), Verdict: Unknown}
	scan := opts.Library.Scan()
	if len(hugeMethods(s)) > 0 {
		result.Verdict = Problems
	}
	if isWhole(scan) {
		result.Checked = []Kind{HugeMethod}
	}
	result.Unchecked = classGap(scan)
	if len(runs) == 0 {
		result.Unchecked = sentences(result.Unchecked, noLogGap(scan))
	}
	return result
}

// Find returns a run's findings, the likely costliest first. A run with none need not be healthy: Check says if it is.
func Find(run *analysis.Run) []Finding { return newScope(run, run.JIT.Lives(), Options{}).find() }

// Unchecked returns the Unchecked of a run's Result.
func Unchecked(run *analysis.Run) string { return Check(run, Options{}).Unchecked }
