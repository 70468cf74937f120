// Package findings picks out of a run what deserves a look, and ranks it by its likely cost.
package findings

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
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
)

// Kinds returns every kind.
func Kinds() []Kind {
	return []Kind{
		DeoptLoop, TrapStorm, HotCallNotInlined, MegamorphicCall,
		CompileFailed, CodeCacheFull, DependencyStorm, AOTExclusion,
	}
}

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
	// Method is the method that the finding is mainly about, or nil.
	Method        *jvm.Method
	Title, Advice string
	Severity      Severity
	// Evidence has the most telling first. It is never empty, and never long.
	Evidence []Evidence
	// More counts the like cases that Evidence leaves out.
	More int
}

// Evidence is a place in the log that supports a finding.
type Evidence struct {
	// Label is one short line.
	Label string
	At    source.Pos
	// Compilation may be nil.
	Compilation *jit.Compilation
	// Path leads to a call in the compilation's tree, for findings about inlining.
	Path jit.Path
	// Class is a class that was left out of an AOT cache.
	Class string
}

// Find returns a run's findings, the likely costliest first. A healthy run has none.
func Find(run *analysis.Run) []Finding {
	lives := run.JIT.Lives()
	final := finalCode(lives)
	all := slices.Concat(
		fold(codeCacheFull(run), ""),
		fold(trapStorms(run.JIT), "%s more traps keep firing"),
		fold(compileFailures(lives), "%s more methods could not be compiled"),
		fold(deoptLoops(lives), "%s more methods kept losing their optimized code"),
		fold(dependencyStorms(lives), "%s more broken assumptions each invalidated much code"),
		fold(hotCalls(final, run.VM), "%s more cases of hot calls that are not inlined"),
		fold(megamorphicCalls(final, run.VM), "%s more hot calls are megamorphic"),
		fold(aotExclusions(run.AOT), "%s more classes each keep others out of the cache"),
	)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.cost, a.cost) })
	found := make([]Finding, len(all))
	for i, c := range all {
		found[i] = c.finish()
	}
	return found
}
